// What each stage leaves in the graphs of whole programs.

#include <gmock/gmock.h>

#include <regex>

#include "compiled_engine/engine.h"
#include "core/text.h"
#include "harness/suite/discovery.h"
#include "reference_engine/session.h"

namespace lockstep::compiled {
namespace {

/// The graphs that a run has after this stage, forward and backward, without their headings.
std::string graphs_after(const std::string& stage, const core::Observation& run) {
  std::string text;
  for (const std::string& description : run.graphs) {
    bool is_inside = false;
    for (const std::string_view line : core::split_lines(description)) {
      if (is_inside) text.append(line).push_back('\n');
      is_inside = is_inside ? !line.starts_with("  return") : line.ends_with(stage + ":");
    }
  }
  return text;
}

constexpr const char* kNestedSubclass = R"(
import torch
from torch.testing._internal.two_tensor import TwoTensor
class Doubling(torch.Tensor):
    def __new__(cls, inner): return torch.Tensor._make_wrapper_subclass(cls, inner.shape)
    def __init__(self, inner): self.inner = inner
    @classmethod
    def __torch_dispatch__(cls, func, types, args, kwargs=None):
        return Doubling(func(args[0].inner) * 2) if args else None
def nested(value):
    return Doubling(TwoTensor(torch.full((2,), value), torch.full((2,), value + 1)))
f = torch.compile(lambda t: t.neg())
first = f(nested(1.0))
)";

TEST(Stages, ALoweredGraphHoldsTheInnermostTensorsAndNoSubclass) {
  const core::Observation run =
      make_target()->run({.source = kNestedSubclass, .keep_graphs = true})[0];
  EXPECT_EQ(graphs_after("functionalized", run),
            "graph(%0, %1):\n"
            "  %2:float32[2] = neg(%0:float32[2])\n"
            "  %3:float32[2] = neg(%1:float32[2])\n"
            "  %4:float32[2] = mul.Tensor(%2:float32[2], 2)\n"
            "  %5:float32[2] = mul.Tensor(%3:float32[2], 2)\n"
            "  return (%5, %4)\n");
}

TEST(Stages, ACacheHitDoesNotDispatchToASubclass) {
  reference::Session session;
  reference::compiler_of(session.run()) = make_compiler(session.run());
  session.execute(std::string(kNestedSubclass) + "other = nested(3.0)");
  const std::uint64_t branches = session.run().path;
  EXPECT_EQ(session.evaluate("f(other).inner.b.sum().item()").as_float(), -16);
  EXPECT_EQ(session.run().path, branches);
  session.execute("other.neg()");
  EXPECT_NE(session.run().path, branches);
}

TEST(Stages, NoFunctionalizedGraphOfTheSuiteHoldsAMutation) {
  const std::regex mutation(R"(= \w+(_(\.\w+)?|\.\w*out)\()");
  int mutating = 0;
  for (const core::Case& test_case : harness::discover({"cases"}).cases) {
    const core::Observation run = make_target()->run(
        {.source = test_case.source(), .ranks = test_case.ranks, .keep_graphs = true})[0];
    mutating += std::regex_search(graphs_after("traced", run), mutation) ? 1 : 0;
    const std::string functionalized = graphs_after("functionalized", run);
    EXPECT_FALSE(std::regex_search(functionalized, mutation)) << test_case.name << functionalized;
  }
  EXPECT_GT(mutating, 100);
}

}  // namespace
}  // namespace lockstep::compiled
