#include "reference_engine/target.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "core/case_file.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/session.h"

namespace lockstep::reference {
namespace {

using core::Ending;

core::Observation observe(const core::Request& request) { return make_target()->run(request)[0]; }

TEST(ReferenceTarget, SampleProgramsComplete) {
  for (const auto& file : std::filesystem::directory_iterator("reference_engine/tests/programs")) {
    const core::Observation run = observe({.source = core::load_cases(file.path())[0].source()});
    EXPECT_EQ(run.ending, Ending::kCompleted)
        << file.path() << run.failure.line << run.failure.message;
  }
}

TEST(ReferenceTarget, ARefusalNamesItsLineAndConstruct) {
  const core::Observation run =
      observe({.source = "import torch\ndef f():\n  torch.ones(1).svd()\nf()"});
  EXPECT_EQ(run.ending, Ending::kUnsupported);
  EXPECT_EQ(run.failure.line, 3);
  EXPECT_EQ(run.failure.message, "Tensor.svd");
}

TEST(ReferenceTarget, ARefusedProgramIsNotTakenForTheOneBeforeIt) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(observe({.source = "x = 1"}).ending, Ending::kCompleted);
    EXPECT_EQ(observe({.source = "x = 1\nx = ("}).ending, Ending::kUnsupported);
    EXPECT_EQ(observe({.source = "x = 1\nx = ("}).ending, Ending::kUnsupported);
    EXPECT_EQ(observe({.source = "x = y"}).ending, Ending::kRaised);
  }
}

TEST(ReferenceTarget, RefusesWherePyTorchStopsHalfway) {
  const auto refusal_of = [](const std::string& source) {
    return observe({.source = "import torch\n" + source}).failure.message;
  };
  EXPECT_EQ(
      refusal_of("t = torch.ones(2, requires_grad=True) * 2\nt.retain_grad()\nt.t_().mul_(2)"),
      "a write after retain_grad and an in-place view, where PyTorch fails an assertion");
  EXPECT_EQ(
      refusal_of("torch.aminmax(torch.ones(2), out=(torch.ones(3), torch.ones(()).double()))"),
      "aminmax.out resizing one tensor, with another of the wrong dtype");
}

TEST(ReferenceTarget, APlainTensorIsNotSetToAWrappersEmptyStorage) {
  const core::Observation run = observe({.source = R"(import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
class Wrapper(torch.Tensor):
  @classmethod
  def __torch_dispatch__(cls, func, types, args, kwargs=None):
    return return_and_correct_aliasing(func, args, {}, func(args[0], torch.zeros(2)))
torch.ones(2).set_(torch.Tensor._make_wrapper_subclass(Wrapper, (2,)))
)"});
  EXPECT_EQ(run.ending, Ending::kUnsupported);
  EXPECT_EQ(run.failure.message, "set_ to the storage of a wrapper subclass, which holds no data");
}

TEST(ReferenceTarget, AFunctionIsRefusedIfTheViewOfItsInputIsNoTensor) {
  const core::Observation run = observe({.source = R"(import torch
class Viewless(torch.Tensor):
  def view_as(self, other):
    pass
class Same(torch.autograd.Function):
  @staticmethod
  def forward(ctx, value):
    return value
Same.apply(torch.ones(2, requires_grad=True).as_subclass(Viewless))
)"});
  EXPECT_EQ(run.ending, Ending::kUnsupported);
  EXPECT_EQ(run.failure.line, 9);
}

TEST(ReferenceTarget, WhatFailsAnAssertionInPyTorchIsRefused) {
  const std::string start = R"(import torch
from torch.testing._internal.two_tensor import TwoTensor
pair = TwoTensor(torch.ones(2), torch.ones(2))
derived = torch.ones(2, 2, requires_grad=True) * 2
)";
  for (const char* lines :
       {"view = pair.requires_grad_()[:]\npair.requires_grad_(False).mul_(2)\nview.grad_fn",
        "derived.retain_grad()\nderived.t_().mul_(2)"}) {
    const core::Observation run = observe({.source = start + lines});
    EXPECT_EQ(run.ending, Ending::kUnsupported) << lines;
    EXPECT_THAT(run.failure.message, testing::EndsWith("PyTorch fails an assertion")) << lines;
  }
}

TEST(ReferenceTarget, AnInstanceShadowsALackingMethodButNotALackingProperty) {
  const std::string start = "import torch\nt = torch.ones(1)\n";
  EXPECT_EQ(observe({.source = start + "t.inner = 1\nassert t.inner == 1"}).ending,
            Ending::kCompleted);
  EXPECT_EQ(observe({.source = start + "t.imag = 1"}).ending, Ending::kUnsupported);
}

TEST(ReferenceTarget, AHugeTensorMeetsABudget) {
  for (const char* tensor : {"torch.ones(10**6, 10**6)", "torch.ones(1).expand(10**6, 10**6)"}) {
    const core::Observation run = observe({.source = std::string("import torch\nt = ") + tensor});
    EXPECT_EQ(run.ending, Ending::kUnsupported);
    EXPECT_THAT(run.failure.message, testing::HasSubstr("budget")) << tensor;
  }
}

TEST(ReferenceTarget, CallsThatItCannotAnswerAreRefused) {
  const std::string start = R"(import torch
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
aten, x, leaf = torch.ops.aten, torch.ones(6), torch.zeros(2, requires_grad=True)
class DirtiesNone(torch.autograd.Function):
  @staticmethod
  def forward(ctx, number):
    ctx.mark_dirty(None)
class Shortens(TorchDispatchMode):
  def __torch_dispatch__(self, func, types, args, kwargs):
    if 'softmax' in str(func):
      args = (args[0], args[1][:0], *args[2:])
    return func(*args, **kwargs)
total = leaf.softmax(0).sum()
)";
  for (const char* line :
       {"torch.reshape(x, 2, 3)", "torch.flip(x, 0)", "aten.view(x, 2, 3)", "x.add(1, out=x)",
        "torch.max(x, 0, out=(None, torch.tensor(0)))", "torch.no_grad()()", "DirtiesNone.apply(1)",
        "with Shortens(): total.backward()", "leaf.prod().backward(create_graph=True)",
        "return_and_correct_aliasing(aten.unbind.int, (x,), {}, [None])",
        "return_and_correct_aliasing(aten.t.default, (), {}, x)"}) {
    const core::Observation run = observe({.source = start + line});
    EXPECT_EQ(run.ending, Ending::kUnsupported) << line;
    EXPECT_GT(run.failure.line, 6) << line;
  }
}

TEST(ReferenceTarget, ARaiseIsFollowedByASnapshotAndTheExpectLines) {
  const core::Observation run =
      observe({.source = "a = 1\n{}[0]\na = 2", .expect = {"a == 1", "b"}});
  EXPECT_EQ(run.failure.type, "KeyError");
  EXPECT_THAT(run.failure.bases, testing::Contains("LookupError"));
  EXPECT_EQ(run.snapshots.back().line, 2);
  EXPECT_TRUE(run.expects[0].holds);
  EXPECT_THAT(run.expects[1].detail, testing::StartsWith("raises NameError"));
}

TEST(ReferenceTarget, ThePathTellsWhetherWideningChangedABranch) {
  const auto paths_agree = [](const std::string& test) {
    const std::string source = "import torch\nif " + test + ":\n  a = 1";
    return observe({.source = source}).path ==
           observe({.source = source, .widening = core::Widening::kEverything}).path;
  };
  EXPECT_TRUE(paths_agree("torch.ones(1) + 1 > 1"));
  EXPECT_FALSE(paths_agree("torch.ones(1) + 1e-10 > 1"));
}

TEST(Session, RunsStatementByStatementAndOutlivesAnError) {
  const auto code = compile("import torch\nt = torch.ones(2, 3).t()");
  for (int i = 0; i < 2; ++i) {
    Session session;
    session.execute(code);
    EXPECT_THROW(session.execute("t.view(6)"), language::Raised);
    EXPECT_THAT(tensor_of(session.variable("t")).strides(), testing::ElementsAre(1, 3));
    EXPECT_EQ(session.evaluate("t.sum().item()").as_float(), 6);
  }
}

}  // namespace
}  // namespace lockstep::reference
