#include "reports/comparison.h"

#include <gmock/gmock.h>

#include "core/emulation.h"
#include "core/files.h"
#include "reports/json.h"
#include "reports/matrix.h"
#include "reports/tests/samples.h"

namespace lockstep::reports {
namespace {

using samples::conforming;
using samples::internal_error;
using samples::wrong_alias;
using samples::wrong_value;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> names(const Comparison& comparison, Comparison::Kind kind) {
  std::vector<std::string> names;
  for (const Change& change : comparison.groups[kind].changes) names.push_back(change.case_name());
  return names;
}

TEST(Comparison, SortsEveryKindOfChange) {
  const core::SuiteResults before = {
      {conforming("same", "2.8"), conforming("broke", "2.8"), wrong_value("mended", "2.8"),
       internal_error("went-silent", "2.8"), wrong_value("got-loud", "2.8"),
       wrong_value("other-facet", "2.8"), conforming("gone", "2.8")}};
  const core::SuiteResults after = {{conforming("same"), wrong_value("broke"), conforming("mended"),
                                     wrong_value("went-silent"), internal_error("got-loud"),
                                     wrong_alias("other-facet"), conforming("fresh")}};
  const Comparison comparison = compare(before, after);
  EXPECT_THAT(names(comparison, Comparison::kRegression),
              ElementsAre("broke", "other-facet", "went-silent"));
  EXPECT_THAT(names(comparison, Comparison::kFix), ElementsAre("mended"));
  EXPECT_THAT(names(comparison, Comparison::kOther), ElementsAre("got-loud"));
  EXPECT_THAT(names(comparison, Comparison::kAdded), ElementsAre("fresh"));
  EXPECT_THAT(names(comparison, Comparison::kRemoved), ElementsAre("gone"));
  EXPECT_EQ(comparison.unchanged, 1);
  EXPECT_THAT(to_text(comparison), HasSubstr("  broke: conforms -> silent: value\n"));
  EXPECT_THAT(to_markdown(comparison), HasSubstr("## Lockstep: 3 regressions, 1 fix\n"));
}

TEST(Comparison, PairsEqualReleasesBeforeOthers) {
  core::SuiteResults before = {{conforming("a", "2.8"), wrong_value("a", "2.13")}};
  core::SuiteResults after = {
      {wrong_value("a", "2.13"), conforming("a", "2.14"), conforming("a", "2.14")}};
  after.results[2].target.name = "torch:inductor";
  const Comparison comparison = compare(before, after);
  EXPECT_FALSE(comparison.has_regression());
  EXPECT_EQ(comparison.unchanged, 2);
  EXPECT_THAT(comparison.notes, ElementsAre("Only the new run has torch:inductor 2.14."));
}

TEST(Comparison, AKnownFailureThatUsedToPassIsStillARegression) {
  const core::SuiteResults before = {{conforming("a")}};
  core::SuiteResults after = {{wrong_value("a")}};
  after.results[0].known = core::KnownAs{"a bug"};
  EXPECT_TRUE(compare(before, after).has_regression());
}

TEST(Comparison, ADivergenceThatWasNotThereIsARegressionUnlessItIsKnown) {
  core::SuiteResults before = {{conforming("was-skipped"), wrong_value("grew")}};
  before.results[0].verdict = core::Verdict::kSkipped;
  core::SuiteResults after = {{wrong_value("was-skipped"), wrong_value("grew"),
                               wrong_value("added"), wrong_value("on-new-target", "2.8")}};
  after.results[1].divergences.push_back({.path = "another"});
  EXPECT_THAT(names(compare(before, after), Comparison::kRegression),
              ElementsAre("added", "grew", "was-skipped", "on-new-target"));
  for (core::Result& result : after.results) result.known = core::KnownAs{"a bug"};
  EXPECT_FALSE(compare(before, after).has_regression());
}

TEST(Comparison, RunsWithNothingInCommonAreRefused) {
  EXPECT_THROW(compare({{conforming("a")}}, {{conforming("b")}}), core::InputError);
  EXPECT_THROW(compare({}, {}), core::InputError);
}

TEST(Combine, TheWorseResultCountsAndRepeatsChangeNothing) {
  const core::SuiteResults first = {{conforming("a"), conforming("b")}, {{{"bad.yaml"}, "why"}}};
  const core::SuiteResults second = {{wrong_value("a"), conforming("a", "2.8")}, first.errors};
  const core::SuiteResults both = combine({first, second});
  EXPECT_EQ(to_json(both),
            to_json(core::SuiteResults{{wrong_value("a"), conforming("b"), conforming("a", "2.8")},
                                       first.errors}));
  EXPECT_EQ(combine({second, first}).results[0].verdict, core::Verdict::kDiverges);
  EXPECT_EQ(to_json(combine({both, second, both})), to_json(both));
}

TEST(Combine, AnEmulatedResultDoesNotReplaceARealOne) {
  core::Result emulated = conforming("a");
  emulated.target.instruction_set = core::kEmulated;
  EXPECT_EQ(combine({{{wrong_value("a")}}, {{emulated}}}).results.size(), 2U);
}

TEST(Comparison, AwkwardTextStaysText) {
  const core::SuiteResults after = {{samples::awkward()}};
  const core::SuiteResults before = {{conforming(after.results[0].case_name)}};
  const Comparison comparison = compare(before, after);
  EXPECT_THAT(to_text(comparison), HasSubstr(R"(\x1b[31m\xff)"));
  EXPECT_THAT(to_markdown(comparison), HasSubstr(R"(\`\`\` \|)"));
  EXPECT_THAT(to_markdown(comparison), testing::Not(HasSubstr("<")));
}

}  // namespace
}  // namespace lockstep::reports
