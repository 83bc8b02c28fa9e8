// Backward passes that meet Python objects.

#include "compiled_engine/tests/explained.h"

namespace lockstep::compiled {
namespace {

using testing::HasSubstr;

const std::string kTwoTensor = R"(import torch
from torch.testing._internal.two_tensor import TwoTensor
def two(value): return TwoTensor(torch.full((2,), value), torch.full((2,), value + 1))
)";

const std::string kDTensor = R"(import torch
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, init_device_mesh
mesh = init_device_mesh(DEVICE, (2,))
rank = torch.distributed.get_rank()
def spread(local, placement): return DTensor.from_local(local, mesh, [placement])
)";

/// The number of backward graphs that were captured. No node may run eagerly.
int backward_graphs(const std::string& text) {
  EXPECT_EQ(count_of("runs eagerly", text), 0) << text;
  return count_of("\npasses on ", text);
}

TEST(Backward, ThroughASubclassIsOneGraphOfInnerTensorsThatLaterCallsReuse) {
  const std::string text = explained(kTwoTensor + R"(
f = torch.compile(lambda t: (t * 3).sin())
leaves = [two(value).requires_grad_() for value in (1.0, 2.0, 3.0)]
for leaf in leaves: f(leaf).backward(two(5.0)))");
  EXPECT_EQ(backward_graphs(text), 1);
  EXPECT_THAT(text, HasSubstr("backward of sin_backward, mul_backward\nguards:\n  grad0 is a Two"));
  EXPECT_THAT(text, HasSubstr("= cos("));
}

TEST(Backward, AGradientOfAnotherClassGetsAGraphOfItsOwn) {
  const std::string uses = R"(
f = torch.compile(lambda t: t.sin())
grads = [two(5.0), torch.ones(2), TwoTensor(two(1.0), two(3.0)), two(7.0)]
leaves = [make().requires_grad_() for grad in grads]
for leaf, grad in zip(leaves, grads): f(leaf).backward(grad))";
  EXPECT_EQ(backward_graphs(explained(kTwoTensor + "make = lambda: two(1.0)" + uses)), 3);
  // The graph for a plain gradient was compiled with the forward graph.
  EXPECT_EQ(backward_graphs(explained(kTwoTensor + "make = lambda: torch.ones(2)" + uses)), 2);
}

TEST(Backward, AGradientWithAnotherPlacementGetsAGraphWithItsCollectives) {
  const std::string text = explained(kDTensor + R"(
f = torch.compile(lambda t: spread(t, Replicate()) * 2)
leaves = []
for placement, rows in ((Replicate(), 2), (Shard(0), 1), (Partial(), 2), (Shard(0), 1)):
    leaves.append(torch.ones(2, 2, requires_grad=True))
    f(leaves[-1]).backward(spread(torch.full((rows, 2), rank + 1.0), placement))
assert [leaf.grad[1, 0].item() for leaf in leaves[1:]] == [4, 6, 4])",
                                     2);
  EXPECT_EQ(backward_graphs(text), 3);
  EXPECT_THAT(text, HasSubstr("= all_gather("));
  EXPECT_THAT(text, HasSubstr("= all_reduce("));
}

TEST(Backward, ACustomFunctionIsCapturedWithItsEffectsAndGuards) {
  const std::string text = explained(R"(import torch
seen, gain = [], 2
class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t):
        ctx.save_for_backward(t)
        ctx.shift = t + 1
        return t * t
    @staticmethod
    def backward(ctx, grad):
        seen.append(grad)
        return grad * ctx.saved_tensors[0] * gain + ctx.shift
f = torch.compile(lambda t: Scale.apply(t))
leaves = [torch.full((2,), value, requires_grad=True) for value in (1.0, 2.0, 3.0)]
for leaf, gain in zip(leaves, (2, 2, 5)): f(leaf).sum().backward()
assert leaves[2].grad[0].item() == 19)");
  EXPECT_EQ(backward_graphs(text), 2);
  EXPECT_THAT(text, HasSubstr("  gain is 5\n"));
  EXPECT_THAT(text, HasSubstr("  seen gains ["));
}

TEST(Backward, AModulesHookIsCapturedOnce) {
  EXPECT_EQ(backward_graphs(explained(R"(import torch
net = torch.nn.Tanh()
net.register_full_backward_hook(lambda module, inputs, outputs: (inputs[0] * 2,))
f = torch.compile(net)
leaf = torch.ones(2, requires_grad=True)
for step in range(12): f(leaf).sum().backward())")),
            2);
}

TEST(Backward, WhatCannotBeCapturedRunsEagerlyAndSaysSo) {
  for (const std::string body :
       {"return grad * grad.sum().item()", "ctx.saved_tensors[0].add_(1); ctx.saved_tensors"}) {
    EXPECT_THAT(explained(R"(import torch
class Odd(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t):
        ctx.save_for_backward(t + 1)
        return t * 2
    @staticmethod
    def backward(ctx, grad): )" +
                          body + R"(
leaf = torch.ones(2, requires_grad=True)
try: torch.compile(lambda t: Odd.apply(t))(leaf).sum().backward()
except RuntimeError: failed = True)"),
                HasSubstr("backward of CustomFunctionBackward runs eagerly"));
  }
  EXPECT_THAT(explained(R"(import torch
apart = torch.compiler.disable(lambda t: t.sin())
torch.compile(lambda t: apart(t) * 2)(torch.ones(2, requires_grad=True)).sum().backward())"),
              HasSubstr("backward of sin_backward runs eagerly: no graph holds it"));
}

TEST(Backward, ASubclassSeesItsOperatorsInEagerOrder) {
  EXPECT_GT(backward_graphs(explained(R"(import torch
from torch.utils._pytree import tree_map_only
log = []
class Logged(torch.Tensor):
    def __new__(cls, body): return torch.Tensor._make_wrapper_subclass(cls, body.shape)
    def __init__(self, body): self.body = body
    @classmethod
    def __torch_dispatch__(cls, func, types, args, kwargs=None):
        log.append(str(func))
        return Logged(func(*tree_map_only(cls, lambda t: t.body, args), **(kwargs or {})))
a, b = Logged(torch.ones(2)).requires_grad_(), Logged(torch.ones(2)).requires_grad_()
torch.compile(lambda: (a.sin() * b).cos() * b)().sum().backward())")),
            1);
}

TEST(Backward, ACachedGraphStillRaisesForWhatIsSpoilt) {
  for (const char* spoil : {"kept.add_(1)", "out.sum().backward()"}) {
    explained(kTwoTensor + R"(
f = torch.compile(lambda t, u: t * u)
leaf, kept = two(1.0).requires_grad_(), two(3.0)
f(leaf, kept).sum().backward()
out = f(leaf, kept)
)" + spoil + R"(
try: out.sum().backward()
except RuntimeError: failed = True
assert failed)");
  }
}

TEST(Backward, APassThatSelectsItsInputsIsCompiledToo) {
  EXPECT_EQ(backward_graphs(explained(kTwoTensor + R"(
a, b = two(1.0).requires_grad_(), two(3.0).requires_grad_()
out = torch.compile(lambda: (a * b).sin())()
grads = torch.autograd.grad(out, a, two(1.0))
assert b.grad is None)")),
            1);
}

TEST(Backward, OutlivesAResetOfTheCompiler) {
  explained(R"(import torch
leaf = torch.ones(2, requires_grad=True)
out = torch.compile(lambda t: t.sin() * t)(leaf)
torch.compiler.reset()
other = torch.compile(lambda t: t.cos() + t)(leaf)
out.sum().backward())");
}

// Only the first rank's index is bad, so a second all-reduce would find no partner.
TEST(Collectives, AnOperatorThatFailsAfterOneDoesNotRepeatIt) {
  const std::string lookup = R"(
def lookup(t):
    whole = spread(t, Partial()).full_tensor()
    try: return whole.index_select(0, index)
    except IndexError: return whole[:1] * 10
index = torch.tensor([5 if rank == 0 else 1])
)";
  explained(kDTensor + lookup + R"(
out = torch.compile(lambda t: lookup(t * 2))(torch.ones(2))
after = spread(out, Partial()).full_tensor()
assert after.item() == 44)",
            2);
  explained(kDTensor + lookup + R"(
class Lookup(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t): return t * 2
    @staticmethod
    def backward(ctx, grad): return lookup(grad)
leaf = torch.ones(1, requires_grad=True)
torch.compile(lambda t: Lookup.apply(t))(leaf).sum().backward()
after = spread(leaf.grad, Partial()).full_tensor()
assert after.item() == 40)",
            2);
}

}  // namespace
}  // namespace lockstep::compiled
