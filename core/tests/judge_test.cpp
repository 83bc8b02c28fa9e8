#include "core/judge.h"

#include <gmock/gmock.h>

#include <functional>

#include "core/files.h"
#include "core/tests/observations.h"

namespace lockstep::core {
namespace {

using testing::HasSubstr;
using Script = std::function<Observation(const Request&)>;

class ScriptedTarget final : public Target {
 public:
  ScriptedTarget(Script script, bool compiles)
      : info_{.compiles = compiles}, script_(std::move(script)) {}
  [[nodiscard]] const TargetInfo& info() const override { return info_; }
  std::vector<Observation> run(const Request& request) override { return {script_(request)}; }

 private:
  TargetInfo info_;
  Script script_;
};

Script always(const Observation& run) {
  return [run](const Request&) { return run; };
}

Script gives(float value) { return always(holding_x(floats({value}))); }

Script ends(Ending ending, const std::string& type, const std::string& message = "boom") {
  Observation run = holding_x(floats({1}));
  run.ending = ending;
  run.failure = {
      .line = 1, .end_line = 1, .type = type, .bases = {"Exception"}, .message = message};
  return always(run);
}

Result verdict(Script baseline, Script target, Case test_case = {}) {
  if (test_case.program.text.empty()) test_case.program.text = "x = f()\n";
  test_case.program.start = {"c.yaml", 5};
  ScriptedTarget eager(std::move(baseline), false);
  ScriptedTarget compiled(std::move(target), true);
  return judge(test_case, eager, compiled);
}

TEST(Judge, PlacesADivergenceInTheCaseFile) {
  const Result result = verdict(gives(1), gives(2));
  EXPECT_EQ(result.verdict, Verdict::kDiverges);
  EXPECT_EQ(result.severity, Severity::kSilent);
  EXPECT_EQ(to_string(result.divergences.at(0).where), "c.yaml:5");
  EXPECT_EQ(result.divergences[0].statement, "x = f()");
}

TEST(Judge, FlagsARunThatCompiledNothing) {
  EXPECT_TRUE(verdict(gives(1), gives(1)).compiled_nothing());
}

TEST(Judge, CallsWhatDoesNotRepeatFlaky) {
  const Script once = [](const Request& request) {
    return gives(request.confirming ? 1 : 2)(request);
  };
  EXPECT_THAT(verdict(gives(1), once).reason, HasSubstr("did not repeat"));
}

TEST(Judge, ATargetThatDiesInOneRunAndIsWrongInTheNextDiverges) {
  for (const bool dies_first : {true, false}) {
    const Script target = [=](const Request& request) {
      return (request.confirming == dies_first ? gives(2) : ends(Ending::kCrashed, ""))(request);
    };
    EXPECT_EQ(verdict(gives(1), target).verdict, Verdict::kDiverges);
  }
}

TEST(Judge, ReportsWhatAFreshProcessShowsWhereAUsedOneShowedSomethingElse) {
  const Script target = [](const Request& request) {
    return (request.confirming ? gives(2) : ends(Ending::kRaised, "KeyError"))(request);
  };
  const Result result = verdict(gives(1), target);
  EXPECT_EQ(result.severity, Severity::kSilent);
  EXPECT_EQ(result.divergences.at(0).path, "x");
}

Observation holding(float x, float y) {
  Observation run = holding_x(floats({x}));
  std::vector<Node>& nodes = run.snapshots[0].nodes;
  nodes[0].edges.push_back({Slot::kVariable, "y", 2});
  nodes.push_back(tensor_node(2, "float32", std::vector{y}));
  return run;
}

TEST(Judge, SetsNoiseAsideByPathAndJudgesTheRest) {
  const Script clock = [](const Request& request) { return holding(request.is_varied ? 9 : 1, 5); };
  const Result calm = verdict(clock, always(holding(3, 5)));
  EXPECT_EQ(calm.verdict, Verdict::kConforms);
  EXPECT_EQ(calm.tolerated.at(0).rule + " " + calm.tolerated[0].path, "noise x");
  EXPECT_EQ(verdict(clock, always(holding(3, 6))).divergences.at(0).path, "y");
}

TEST(Judge, NoiseInTheLastPlaceExcusesNoWrongValue) {
  const Script atomics = [](const Request& request) {
    return gives(request.is_varied ? 1.0000001F : 1)(request);
  };
  EXPECT_EQ(verdict(atomics, gives(1.01F)).verdict, Verdict::kDiverges);
}

TEST(Judge, BlamesTheCaseForWhatTheBaselineDoes) {
  EXPECT_EQ(verdict(ends(Ending::kRaised, "KeyError"), gives(1)).reason,
            "c.yaml:5: the baseline raises KeyError: boom");
  EXPECT_EQ(verdict(ends(Ending::kCrashed, ""), gives(1)).verdict, Verdict::kInvalid);
  EXPECT_EQ(verdict(ends(Ending::kTimedOut, ""), gives(1)).verdict, Verdict::kInvalid);
  EXPECT_EQ(verdict(gives(1), gives(1), {.raises = "KeyError"}).verdict, Verdict::kInvalid);
  EXPECT_EQ(verdict(gives(1), ends(Ending::kMisconfigured, "")).verdict, Verdict::kInvalid);
  EXPECT_EQ(verdict(gives(1), ends(Ending::kUnsupported, "")).verdict, Verdict::kUnsupported);
  EXPECT_THROW(verdict(ends(Ending::kSyntaxError, ""), gives(1)), InputError);
}

TEST(Judge, JudgesAProgramWithoutStatements) {
  const Case comment{.program = {"# nothing\n"}, .expect = {{"DEVICE == 'cpu'"}}};
  const Result result = verdict(always({.expects = {{.holds = true}}}),
                                always({.expects = {{.holds = false}}}), comment);
  EXPECT_EQ(result.verdict, Verdict::kDiverges);
  EXPECT_EQ(result.divergences.at(0).facet, Facet::kExpect);
}

TEST(Judge, TellsSeveritiesApart) {
  const Script unsupported = ends(Ending::kRaised, "Unsupported");
  EXPECT_EQ(verdict(gives(1), unsupported).severity, Severity::kCrash);
  EXPECT_EQ(verdict(gives(1), unsupported, {.program = {"x = f(fullgraph=True)\n"}}).severity,
            Severity::kRefusal);
  for (const char* refusal : {"does not currently support double backward",
                              "doesn't work unless it is captured completely",
                              "does not support RNG ops in recompute regions"}) {
    EXPECT_EQ(verdict(gives(1), ends(Ending::kRaised, "RuntimeError", refusal)).severity,
              Severity::kRefusal);
  }
  EXPECT_EQ(verdict(gives(1), ends(Ending::kTimedOut, "")).severity, Severity::kCrash);
  EXPECT_EQ(
      verdict(gives(1), ends(Ending::kRaised, "AssertionError"), {.program = {"assert f()\n"}})
          .severity,
      Severity::kSilent);
}

TEST(Judge, WantsTheSameExceptionOnBothSides) {
  const Script key_error = ends(Ending::kRaised, "KeyError");
  const Case raising{.raises = "Exception"};
  EXPECT_EQ(verdict(key_error, key_error, raising).verdict, Verdict::kConforms);
  EXPECT_EQ(verdict(key_error, gives(1), raising).severity, Severity::kSilent);
  EXPECT_EQ(
      verdict(key_error, ends(Ending::kRaised, "TypeError"), raising).divergences.at(0).message,
      "the statement raises KeyError in eager but raises TypeError when compiled: boom");
}

TEST(Judge, TrustsAFloat64RunOnlyOnTheSamePath) {
  const auto baseline = [](std::uint64_t wide_path) -> Script {
    return [=](const Request& request) {
      const bool is_wide = request.widening != Widening::kNone;
      Observation run = holding_x(is_wide ? doubles({1}) : floats({1.0001F}));
      run.path = is_wide ? wide_path : 7;
      return run;
    };
  };
  const Result rounding = verdict(baseline(7), gives(1));
  EXPECT_EQ(rounding.verdict, Verdict::kConforms);
  EXPECT_EQ(rounding.tolerated.at(0).rule, "rounding");
  EXPECT_EQ(verdict(baseline(8), gives(1)).verdict, Verdict::kDiverges);
}

}  // namespace
}  // namespace lockstep::core
