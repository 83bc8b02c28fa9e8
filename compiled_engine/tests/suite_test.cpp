#include <gtest/gtest.h>

#include <algorithm>

#include "compiled_engine/engine.h"
#include "core/judge.h"
#include "harness/suite/discovery.h"
#include "language/runtime/run.h"
#include "reference_engine/target.h"

namespace lockstep::compiled {
namespace {

using reference::Device;

core::Verdict verdict_of(const core::Case& test_case, Fault fault, Device device = Device::kCpu) {
  return core::judge(test_case, *reference::make_target(), *make_target(fault, {device}),
                     {.strict = true, .confirm = false})
      .verdict;
}

std::vector<core::Case> supported_cases() {
  std::vector<core::Case> cases = harness::discover({"cases"}).cases;
  std::erase_if(cases, [](const core::Case& test_case) {
    const core::Request request{
        .source = test_case.source(), .ranks = test_case.ranks, .watch = core::Watch::end_only()};
    return !test_case.needs.empty() ||
           reference::make_target()->run(request)[0].ending == core::Ending::kUnsupported;
  });
  return cases;
}

TEST(Suite, EveryCaseThatTheReferenceSupportsConformsStrictly) {
  const std::vector<core::Case> cases = supported_cases();
  ASSERT_GT(cases.size(), 300);
  for (const core::Case& test_case : cases) {
    EXPECT_EQ(verdict_of(test_case, Fault::kNone), core::Verdict::kConforms) << test_case.name;
  }
}

TEST(Suite, ConformsOnTheLazyDevice) {
  for (const core::Case& test_case : supported_cases()) {
    EXPECT_EQ(verdict_of(test_case, Fault::kNone, Device::kLazy), core::Verdict::kConforms)
        << test_case.name;
  }
}

// Hooks, properties and subclass methods then reach capture too, in whatever state they are called.
TEST(Suite, ConformsWithEveryFunctionCompiled) {
  const auto target =
      reference::make_target("compiled", [](language::Run& run, const core::Request&) {
        std::unique_ptr<reference::Compiler> compiler = make_compiler(run);
        run.frame_runner = dynamic_cast<language::FrameRunner*>(compiler.get());
        return compiler;
      });
  std::vector<core::Case> cases = supported_cases();
  for (const core::Case& sample : harness::discover({"reference_engine/tests/programs"}).cases)
    cases.push_back(sample);
  for (const core::Case& test_case : cases) {
    const core::Result result =
        core::judge(test_case, *reference::make_target(), *target, {.strict = true});
    EXPECT_EQ(result.verdict, core::Verdict::kConforms)
        << test_case.name << ": " << result.reason
        << (result.divergences.empty()
                ? ""
                : result.divergences[0].path + " " + result.divergences[0].target);
  }
}

TEST(Suite, CatchesEveryPlantedFault) {
  const std::vector<core::Case> cases = supported_cases();
  for (const FaultInfo& info : all_faults()) {
    EXPECT_TRUE(std::any_of(cases.begin(), cases.end(), [&](const core::Case& test_case) {
      const Device device = needs_lazy_device(info.fault) ? Device::kLazy : Device::kCpu;
      return verdict_of(test_case, info.fault, device) == core::Verdict::kDiverges;
    })) << info.name;
  }
}

}  // namespace
}  // namespace lockstep::compiled
