#include <gtest/gtest.h>

#include <cstdlib>

#include "core/judge.h"
#include "harness/torch/torch_target.h"
#include "reference_engine/operators/table.h"
#include "reference_engine/target.h"
#include "reference_engine/tests/call_generator.h"

// Every entry of the operator table, forward and backward, against PyTorch.
// LOCKSTEP_OPERATOR_SEED gives other calls.
namespace lockstep::reference {
namespace {

constexpr std::size_t kValidCalls = 16;
constexpr std::size_t kInvalidCalls = 4;
constexpr int kMostAttempts = 1500;

core::Target& torch_target() {
  static const auto kTarget = [] {
    const char* python = std::getenv("LOCKSTEP_PYTHON");
    return harness::start_torch(
        {.python = python != nullptr ? python : "python3", .reuse_processes = true});
  }();
  return *kTarget;
}

core::Target& reference_target() {
  static const auto kTarget = make_target();
  return *kTarget;
}

std::string program_of(const std::vector<std::string>& calls) {
  std::string text = std::string(CallGenerator::prelude()) + "results = [\n";
  for (const std::string& call : calls) text += "    " + call + ",\n";
  return text + "]\n";
}

core::Result judge(const std::vector<std::string>& calls) {
  core::Case test_case;
  test_case.program.text = program_of(calls);
  return core::judge(test_case, torch_target(), reference_target(),
                     {.strict = true, .confirm = false});
}

/// Calls that the engine answers, with a result or with an error.
std::vector<std::string> draw_calls(const Operator& op, std::uint32_t seed) {
  CallGenerator generator(op, seed);
  std::vector<std::string> valid;
  std::vector<std::string> invalid;
  for (int i = 0; i < kMostAttempts && valid.size() < kValidCalls; ++i) {
    const std::string call = generator.next();
    const core::Observation run = reference_target()
                                      .run({.source = program_of({call}),
                                            .expect = {"results[0][0] == 'returned'"},
                                            .watch = core::Watch::end_only()})
                                      .front();
    if (run.ending != core::Ending::kCompleted) continue;
    if (run.expects.front().holds) {
      valid.push_back(call);
    } else if (invalid.size() < kInvalidCalls) {
      invalid.push_back(call);
    }
  }
  EXPECT_FALSE(valid.empty()) << op.name << " was never called with success";
  valid.insert(valid.end(), invalid.begin(), invalid.end());
  return valid;
}

std::string describe(const core::Result& result) {
  if (result.divergences.empty()) return result.reason;
  const core::Divergence& first = result.divergences.front();
  return first.path + ": PyTorch " + first.baseline + ", reference " + first.target;
}

TEST(OperatorsAgainstTorch, EveryOperatorAgrees) {
  const char* chosen_seed = std::getenv("LOCKSTEP_OPERATOR_SEED");
  auto seed =
      static_cast<std::uint32_t>(chosen_seed != nullptr ? std::stoul(chosen_seed) * 10000 : 0);
  std::size_t total = 0;
  std::size_t entries = 0;
  for (const Operator& op : all_operators()) {
    if (op.exposure == kInternal) continue;  // The entries that use it test it.
    ++entries;
    const std::vector<std::string> calls = draw_calls(op, ++seed);
    total += calls.size();
    const core::Result together = judge(calls);
    if (together.verdict == core::Verdict::kConforms) continue;

    std::string report;
    for (const std::string& call : calls) {
      const core::Result alone = judge({call});
      if (alone.verdict != core::Verdict::kConforms)
        report += "\n  " + describe(alone) + " <- " + call;
    }
    ADD_FAILURE() << op.name << (report.empty() ? ": " + describe(together) : report);
  }
  std::printf("%zu calls of %zu table entries\n", total, entries);
}

}  // namespace
}  // namespace lockstep::reference
