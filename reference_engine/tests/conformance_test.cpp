// Holds whole programs on the reference engine against PyTorch eager.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "core/case_file.h"
#include "core/judge.h"
#include "harness/suite/discovery.h"
#include "harness/torch/torch_target.h"
#include "reference_engine/observe/native_kinds.h"
#include "reference_engine/operators/table.h"
#include "reference_engine/session.h"
#include "reference_engine/target.h"

namespace lockstep::reference {
namespace {

core::Target& torch_target() {
  static const auto torch = harness::start_torch({.python = std::getenv("LOCKSTEP_PYTHON"),
                                                  .preload_distributed = true,
                                                  .reuse_processes = true});
  return *torch;
}

core::Result judge(const core::Case& test_case) {
  return core::judge(test_case, torch_target(), *make_target());
}

std::string explain(const core::Result& result) {
  std::string text = result.reason;
  for (const core::Divergence& found : result.divergences) {
    text += "\n" + found.path + ": " + found.baseline + " against " + found.target;
  }
  return text;
}

TEST(Conformance, SampleProgramsConform) {
  for (const auto& file : std::filesystem::directory_iterator("reference_engine/tests/programs")) {
    const core::Result result = judge(core::load_cases(file.path())[0]);
    EXPECT_EQ(result.verdict, core::Verdict::kConforms) << file.path() << explain(result);
  }
}

TEST(Conformance, NoCaseDivergesAndNearlyAllAreSupported) {
  int judged = 0;
  int conforming = 0;
  for (const core::Case& test_case : harness::discover({"cases"}).cases) {
    if (!test_case.needs.empty()) {
      continue;
    }
    const core::Result result = judge(test_case);
    EXPECT_THAT(result.verdict,
                testing::AnyOf(core::Verdict::kConforms, core::Verdict::kUnsupported))
        << test_case.name << explain(result);
    if (test_case.ranks > 0) {
      EXPECT_EQ(result.verdict, core::Verdict::kConforms) << test_case.name << explain(result);
    }
    // These are about operators that the engines do without.
    const auto has_tag = [&](const char* tag) {
      return std::ranges::count(test_case.tags, tag) > 0;
    };
    if ((has_tag("inductor") || has_tag("exported")) &&
        result.verdict == core::Verdict::kUnsupported) {
      continue;
    }
    ++judged;
    conforming += result.verdict == core::Verdict::kConforms ? 1 : 0;
  }
  EXPECT_GT(conforming, judged * 95 / 100);
}

/// Whether the observer would record the value, or refuse it.
bool is_observable(language::Value value) {
  try {
    const auto* native = value.as<language::NativeFunction>();
    return native != nullptr ? !native_kind(*native).type.empty()
                             : !has_type(value, language::types().lacking);
  } catch (const language::Unsupported&) {
    return false;
  }
}

// It also shows that every name we offer exists in PyTorch.
TEST(Conformance, EveryLibraryMemberIsObservedAsPyTorchsIs) {
  std::string imports;
  std::string members;
  for (const auto& module : library().modules()) {
    const std::string& path = module.key.as<language::Str>()->text();
    if (path.starts_with("torch.ops")) {
      continue;  // The operators have a test of their own.
    }
    imports += "import " + path + "\n";
    for (const auto& member : language::Shared::members(*module.value.object())) {
      const std::string name = path + "." + member.key.as<language::Str>()->text();
      if (is_observable(member.value) && !has_type(member.value, language::types().module) &&
          !name.ends_with("__")) {
        members += "'" + name + "': " + name + ",\n";
      }
    }
  }
  const core::Result result =
      judge({.name = "members", .program = {imports + "members = {" + members + "}"}});
  EXPECT_EQ(result.verdict, core::Verdict::kConforms) << explain(result);
}

// A subclass is handed internal operators too, and sees their names.
TEST(Conformance, EveryOperatorHasANameOfATen) {
  std::string program = "import torch\n";
  for (const Operator& op : all_operators()) {
    program += "torch.ops.aten." + op.name + (op.schema.overload.empty() ? ".default\n" : "\n");
  }
  const core::Observation run = torch_target().run({.source = program}).front();
  EXPECT_EQ(run.ending, core::Ending::kCompleted) << run.failure.message;
}

}  // namespace
}  // namespace lockstep::reference
