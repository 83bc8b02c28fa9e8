#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "compiled_engine/engine.h"
#include "core/files.h"
#include "core/judge.h"
#include "reference_engine/session.h"
#include "reference_engine/target.h"

namespace lockstep::compiled {
namespace {

using reference::Session;
using testing::HasSubstr;

constexpr const char* kPrelude = "import torch\nx = torch.ones(2)\n";

/// "graphs breaks hits" of a program, which must conform.
std::string counts_of(const std::string& program) {
  const core::Case test_case{.program = {kPrelude + program}};
  const core::Result result =
      core::judge(test_case, *reference::make_target(), *make_target(), {.strict = true});
  EXPECT_EQ(result.verdict, core::Verdict::kConforms)
      << result.reason
      << (result.divergences.empty()
              ? ""
              : result.divergences[0].path + " " + result.divergences[0].target);
  const core::CompileCounts counts = make_target()->run({.source = test_case.source()})[0].counts;
  return std::to_string(counts.graphs) + " " + std::to_string(counts.breaks) + " " +
         std::to_string(counts.cache_hits);
}

TEST(Capture, ACacheHitExecutesNoInstructionOfTheFunction) {
  Session session;
  reference::compiler_of(session.run()) = make_compiler(session.run());
  session.execute(std::string(kPrelude) + R"(
@torch.compile
def f(t):
    for i in range(3): pass
    return t + 1 if t.dim() else t
f(x))");
  const std::uint64_t branches = session.run().path;
  EXPECT_EQ(session.evaluate("f(x * 2).sum().item()").as_float(), 6);
  EXPECT_EQ(session.run().path, branches);
}

TEST(Capture, OtherObjectsOfTheSameShapeHitTheCache) {
  EXPECT_EQ(counts_of(R"(
class Box:
    def __init__(self): self.held, self.log = x * 2, []
@torch.compile
def f(box):
    box.log.append(box.held + 1)
    del box.held
    return [box, lambda: box]
a, b = Box(), Box()
b.log.append(0)
first, second = f(a), f(b))"),
            "1 0 1");
}

TEST(Capture, AChangedReadRecompilesAndTheOldVersionStays) {
  EXPECT_EQ(counts_of(R"(
f = torch.compile(lambda t: t * scale)
results = []
for scale in (2, 3, 2, 3): results.append(f(x)))"),
            "2 0 2");
}

TEST(Capture, AModuleWithHooksIsOneGraph) {
  EXPECT_EQ(counts_of(R"(
net = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.ReLU())
net.register_forward_pre_hook(lambda module, args: args[0] + 1)
run = torch.compile(net, fullgraph=True)
outer = torch.nn.Sequential(run)
a, b, size, keys = run(x), outer(x), len(run), list(outer.state_dict()))"),
            "1 0 1");
}

TEST(Capture, ABreakInsideACallResumesInBothFunctions) {
  EXPECT_EQ(counts_of(R"(
def inner(t):
    t = t + 1
    return t * t.sum().item()
@torch.compile
def f(t):
    with torch.no_grad():
        return t * 2 + inner(t - 3)
a, b = f(x), f(x))"),
            "4 1 4");
}

TEST(Capture, EffectsBeforeAnErrorAreKept) {
  EXPECT_EQ(counts_of(R"(
log = []
@torch.compile(fullgraph=True)
def f(t, index):
    log.append(t.add_(1))
    return t[index].view(7)
for index in (0, 5):
    try: f(x, torch.tensor([index]))
    except (RuntimeError, IndexError) as error: log.append(type(error)))")
                .substr(0, 3),
            "1 0");
}

TEST(Capture, CyclesClassesAndGeneratorsAreRebuiltOnEachCall) {
  EXPECT_EQ(counts_of(R"(
@torch.compile
def f(t):
    class Node:
        def me(self): return Node
    node = Node()
    node.loop = (node, t + 1)
    return vars(node), node, (item * 2 for item in node.loop[1:])
a, b = f(x), f(x)
rest = list(a[2]), a[0] is vars(a[1]), a[1].me() is type(a[1]))"),
            "1 0 1");
}

TEST(Capture, AClassAssignedLaterIsSeen) {
  EXPECT_EQ(counts_of(R"(
class A: scale = 2
class B: scale = 3
f = torch.compile(lambda t, o: t * o.scale)
o = A()
a = f(x, o)
o.__class__ = B
b = f(x, o))"),
            "2 0 0");
}

TEST(Capture, AnOptimizerStepReadsAndClearsGradientsInOneGraph) {
  EXPECT_EQ(counts_of(R"(
net = torch.nn.Linear(2, 2)
optimizer = torch.optim.SGD(net.parameters(), lr=0.5)
@torch.compile(fullgraph=True)
def update():
    optimizer.step()
    optimizer.zero_grad()
for _ in range(3):
    net(x).sum().backward()
    update())"),
            "1 0 2");
}

TEST(Capture, EachCallGetsItsOwnTensorHooks) {
  EXPECT_EQ(counts_of(R"(
@torch.compile(fullgraph=True)
def f(t):
    seen, inner, leaf = [], t * 2, torch.ones(2, requires_grad=True)
    inner.register_hook(lambda grad: seen.append(grad * inner))
    leaf.register_hook(lambda grad: grad * 5)
    removed = inner.register_hook(lambda grad: grad * 3)
    return (inner * leaf).sin() + inner, leaf, seen, removed
x.requires_grad_()
a, b = f(x), f(x)
b[3].remove()
(a[0] + b[0] * 2).sum().backward())")
                .substr(2, 1),
            "0");
}

TEST(Capture, AHookOnAnInputJoinsThoseThatItHas) {
  EXPECT_EQ(counts_of(R"(
@torch.compile(fullgraph=True)
def f(t):
    t.register_hook(lambda grad: grad * 3 + 1)
    return t * 2
derived = x.requires_grad_() * 5
(f(x) + f(x) + f(derived) + derived).sum().backward())")
                .substr(2, 1),
            "0");
}

TEST(Capture, ACustomFunctionAndAModulesBackwardHookDoNotBreak) {
  EXPECT_EQ(counts_of(R"(
log = []
class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, value):
        value.label, ctx.calls = "saved", [value + 1]
        ctx.save_for_backward(value, None)
        return value * 2
    @staticmethod
    def backward(ctx, grad):
        ctx.calls.append(ctx.saved_tensors[0].label)
        log.append(ctx.calls)
        return grad * ctx.saved_tensors[0] * 7
net = torch.nn.Linear(2, 2)
net.register_full_backward_hook(lambda module, into, out: log.append(out))
f = torch.compile(lambda t: net(Scale.apply(t.exp())).sin(), fullgraph=True)
x.requires_grad_()
f(x).sum().backward()
f(x).mean().backward())"),
            "1 0 1");
}

TEST(Capture, ADetachedTensorGoesOnRetainingItsGradient) {
  counts_of(R"(
@torch.compile
def f(t):
    t.mul_(2)
    out = t * 3
    t.detach_()
    return out
plain, retaining = [torch.ones(2, requires_grad=True).clone() for _ in range(2)]
retaining.retain_grad()
for t in plain, retaining:
    f(t).sum().backward()
assert plain.grad is None and retaining.grad.tolist() == [3, 3])");
}

TEST(Capture, AViewUsedTwiceAfterAWriteGetsBothGradients) {
  counts_of(R"(
@torch.compile
def f(t):
    row = t[1]
    t.add_(1)
    return row * 2 + row.sum()
x.requires_grad_()
f(x * 10).backward()
assert x.grad.tolist() == [0, 30])");
}

TEST(Capture, AWrappedGradientMeetsTheSubclassOfASavedTensor) {
  counts_of(R"(
from torch.testing._internal.two_tensor import TwoTensor
class Tagged(torch.Tensor): pass
@torch.compile
def f(weight):
    return (x.as_subclass(Tagged) * weight).as_subclass(torch.Tensor)
weight = torch.ones(2, requires_grad=True)
f(weight).backward(TwoTensor(torch.ones(2), torch.ones(2)))
assert type(weight.grad.a) is Tagged)");
}

TEST(Capture, ASubclassMayAnswerAViewWithAPlainTensor) {
  counts_of(R"(
class Unpacking(torch.Tensor):
    def __new__(cls): return torch.Tensor._make_wrapper_subclass(cls, (2,))
    @classmethod
    def __torch_dispatch__(cls, func, types, args, kwargs=None):
        return func(torch.full((2,), 3.0), *args[1:])
x.requires_grad_()
torch.compile(lambda t, packed: (t * packed[:]).sum())(x, Unpacking()).backward()
assert x.grad.tolist() == [3, 3])");
}

TEST(Capture, AMissingGradientPassesAFreedGraphThatSavedNothing) {
  counts_of(R"(
class Blocked(torch.autograd.Function):
    forward = staticmethod(lambda ctx, t: t.clone())
    backward = staticmethod(lambda ctx, grad: None)
x.requires_grad_()
out = torch.compile(lambda t: -(-t))(x)
out.sum().backward()
Blocked.apply(out).sum().backward()
assert x.grad.tolist() == [1, 1])");
}

TEST(Capture, AssigningThroughAScalarMaskDoesNotBreak) {
  EXPECT_EQ(counts_of(R"(
@torch.compile(fullgraph=True)
def f(t):
    t[t > 2] = 4
low, high = torch.tensor(1.0), torch.tensor(3.0)
f(low)
f(high)
assert (low.item(), high.item()) == (1, 4))"),
            "1 0 1");
}

TEST(Capture, ALeafCopiesAGradientThatAnotherNodeStillNeeds) {
  counts_of(R"(
@torch.compile
def f(a, b, bias):
    return torch.stack([a, b * 2 + bias]) * 2
a, b, bias = [torch.ones(2, requires_grad=True) for _ in range(3)]
f(a, b, bias).sum().backward()
assert bias.grad.storage_offset() == 0)");
}

TEST(Capture, FullGraphRefusesABreak) {
  const core::Observation run =
      make_target()->run({.source = std::string(kPrelude) +
                                    "torch.compile(lambda t: print(1), fullgraph=True)(x)"})[0];
  EXPECT_TRUE(run.failure.refusal);
  EXPECT_THAT(run.failure.message, HasSubstr("print (line 3)"));
}

TEST(Capture, DescribesGuardsAndJournal) {
  const core::Observation run = make_target()->run(
      {.source = std::string(kPrelude) +
                 "scale, log = 2, []\ntorch.compile(lambda t: log.append(t * scale))(x)",
       .keep_graphs = true})[0];
  ASSERT_EQ(run.graphs.size(), 1);
  EXPECT_THAT(run.graphs[0],
              testing::AllOf(HasSubstr("scale is 2"), HasSubstr("log gains [output 0 (Tensor)]")));
}

TEST(Capture, CompilingEveryFunctionOfTheLanguageSamplesChangesNoOutput) {
  for (const auto& file : std::filesystem::directory_iterator("language/tests/programs")) {
    const auto code = reference::compile(core::read_text(file.path(), 1 << 20));
    Session eager;
    eager.execute(code);
    Session compiled;
    auto& compiler = reference::compiler_of(compiled.run()) = make_compiler(compiled.run());
    compiled.run().frame_runner = dynamic_cast<language::FrameRunner*>(compiler.get());
    compiled.execute(code);
    EXPECT_EQ(compiled.run().output, eager.run().output) << file.path();
  }
}

}  // namespace
}  // namespace lockstep::compiled
