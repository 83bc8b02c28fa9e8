#include <gtest/gtest.h>

#include "compiled_engine/engine.h"
#include "core/judge.h"
#include "reference_engine/operators/table.h"
#include "reference_engine/target.h"
#include "reference_engine/tests/call_generator.h"

namespace lockstep::compiled {
namespace {

constexpr int kCallsPerOperator = 4;

TEST(CompiledOperators, EveryOperatorAgreesWithTheReference) {
  const auto eager = reference::make_target();
  const auto compiled = make_target(Fault::kNone);
  std::uint32_t seed = 0;
  std::size_t graphs = 0;
  for (const reference::Operator& op : reference::all_operators()) {
    if (op.exposure == reference::kInternal) continue;
    reference::CallGenerator generator(op, ++seed);
    for (int i = 0; i < kCallsPerOperator; ++i) {
      const std::string call = generator.next();
      core::Case test_case;
      test_case.program.text = reference::CallGenerator::prelude() + ("result = " + call + "\n");
      const core::Result result =
          core::judge(test_case, *eager, *compiled, {.strict = true, .confirm = false});
      EXPECT_NE(result.verdict, core::Verdict::kDiverges) << call << "\n"
                                                          << result.divergences.front().message;
      graphs += result.counts.graphs;
    }
  }
  EXPECT_GT(graphs, reference::all_operators().size() * kCallsPerOperator / 3);
}

}  // namespace
}  // namespace lockstep::compiled
