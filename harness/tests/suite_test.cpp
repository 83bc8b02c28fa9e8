#include <gmock/gmock.h>

#include "core/tests/temporary_folder.h"
#include "harness/shard.h"
#include "harness/suite/discovery.h"
#include "harness/suite/known_failures.h"
#include "harness/targets.h"

namespace lockstep::harness {
namespace {

using core::Facet;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> names_in(const Suite& suite) {
  std::vector<std::string> names;
  for (const core::Case& test_case : suite.cases) names.push_back(test_case.name);
  return names;
}

TEST(Discovery, FindsCasesAndNotWhatTheyInclude) {
  const core::TemporaryFolder folder;
  folder.write("a.yaml", "include: [shared.py]\ntags: [hook]\nprogram: x = 1");
  folder.write("shared.py", "y = 1");
  folder.write("deep/b.py", "x = 1");
  folder.write("deep/m.yml", "matrix: {N: [1, 2]}\nprogram: x = N");
  folder.write("prelude/unused.py", "y = 1");
  folder.write("known-failures.yaml", "format: 1");
  const Suite suite = discover({folder.path(), folder.path() + "/a.yaml"});
  EXPECT_THAT(names_in(suite), ElementsAre("a", "b", "m[N=1]", "m[N=2]"));
  EXPECT_TRUE(suite.errors.empty());
  EXPECT_THAT(names_in(discover({folder.path()}, {.tags = {"hook"}})), ElementsAre("a"));
  EXPECT_THAT(names_in(discover({folder.path()}, {.globs = {"m"}})),
              ElementsAre("m[N=1]", "m[N=2]"));
  EXPECT_THAT(names_in(discover({folder.path()}, {.globs = {"m[N=2]", "?"}, .names = {"b"}})),
              ElementsAre("b"));
}

TEST(Discovery, ADuplicateNameCostsOnlyTheSecondCase) {
  const core::TemporaryFolder folder;
  folder.write("a.yaml", "program: x = 1");
  folder.write("b.yaml", "name: a\nprogram: x = 1");
  const Suite suite = discover({folder.path()});
  EXPECT_THAT(names_in(suite), ElementsAre("a"));
  EXPECT_THAT(suite.errors.at(0).message, HasSubstr("duplicate name `a`"));
}

TEST(Shard, PartsCoverEachItemOnce) {
  for (std::uint64_t item = 0; item < 20; ++item) {
    int owners = 0;
    for (const char* part : {"1/3", "2/3", "3/3"}) owners += Shard::parse(part).owns(item) ? 1 : 0;
    EXPECT_EQ(owners, 1);
  }
  for (const char* bad : {"4/3", "1/0", "1", "1/2x"})
    EXPECT_THROW(Shard::parse(bad), core::InputError);
}

TEST(Targets, HaveTheirDefaultBaselines) {
  const auto baseline = [](const std::string& target, const std::string& device) {
    const TargetSpec spec = plan_pairs({.targets = {target}, .device = device}).at(0).baseline;
    return spec.name + " on " + spec.device;
  };
  EXPECT_EQ(baseline("compiled", "cuda"), "reference on cuda");
  EXPECT_EQ(baseline("reference", "cpu"), "torch on cpu");
  EXPECT_EQ(baseline("torch", "cuda"), "torch on cpu");
  EXPECT_EQ(baseline("torch:inductor", "cuda"), "torch on cuda");
  EXPECT_EQ(baseline("torch:openxla", "xla"), "torch on cpu");
  EXPECT_EQ(plan_pairs({.targets = {"compiled", "torch:eager"}, .pythons = {"a", "b"}}).size(), 3U);
  EXPECT_THROW(plan_pairs({.targets = {"inductor"}}), core::InputError);
}

core::Result result_on(const std::string& version, const std::vector<Facet>& facets) {
  core::Result result{.case_name = "c",
                      .target = {.name = "torch:eager", .version = version, .python = "python3"}};
  for (const Facet facet : facets)
    result.divergences.push_back({.facet = facet, .message = "x: differs"});
  if (!facets.empty()) result.verdict = core::Verdict::kDiverges;
  return result;
}

constexpr const char* kKnown = R"(# About this file.
format: 1
failures:
  # About this entry.
  - case: c
    target: torch:eager
    versions: ">=2.5"
    facets: [value]
    reason: Upstream knows.
    intended: true
)";

TEST(KnownFailures, CoverOnlyTheirVersionsAndFacets) {
  const core::TemporaryFolder folder;
  const KnownFailures known(folder.write("k.yaml", kKnown));
  EXPECT_TRUE(known.find(result_on("2.8.0", {Facet::kValue, Facet::kExpect})).value().intended);
  EXPECT_FALSE(known.find(result_on("2.4.1", {Facet::kValue})));
  EXPECT_FALSE(known.find(result_on("2.8.0", {Facet::kValue, Facet::kAlias})));
  core::Result fixed = result_on("2.8.0", {});
  fixed.known = known.find(fixed);
  EXPECT_TRUE(fixed.unexpected());
}

TEST(KnownFailures, UpdatingOneReleaseKeepsTheOthersAndWhatPeopleWrote) {
  const core::TemporaryFolder folder;
  const std::string file = folder.write("k.yaml", kKnown);
  KnownFailures known(file);
  known.record(result_on("2.9.0", {Facet::kValue}));
  EXPECT_FALSE(known.save());
  known.record(result_on("2.13.0", {}));
  known.record(result_on("2.8.0", {Facet::kError}));
  EXPECT_TRUE(known.save());

  const KnownFailures again(file);
  EXPECT_FALSE(again.find(result_on("2.13.1", {})));
  EXPECT_FALSE(again.find(result_on("2.8.0", {Facet::kValue})));
  EXPECT_EQ(again.find(result_on("2.8.0", {Facet::kError})).value().reason, "Upstream knows.");
  EXPECT_TRUE(again.find(result_on("2.14.0", {Facet::kValue})));
  const std::string text = core::read_text(file, 1000);
  EXPECT_THAT(text, testing::StartsWith("# About this file.\n"));
  EXPECT_THAT(text, HasSubstr("  # About this entry.\n  - case: c\n"));
}

TEST(KnownFailures, UpdatingKeepsEveryCommentLine) {
  const core::TemporaryFolder folder;
  const std::string file = folder.write("k.yaml", R"(format: 1
# Before the list.
failures:
  # Above.
  - case: c
    # Inside.
    target: torch:eager
    versions: "2.13"
    facets: [value]
    reason: Why.
# At the end.
)");
  KnownFailures known(file);
  known.record(result_on("2.13.0", {Facet::kAlias}));
  known.save();
  EXPECT_EQ(core::read_text(file, 1000), R"(# Before the list.
format: 1
failures:
  # Above.
    # Inside.
  - case: c
    target: torch:eager
    versions: ["2.13"]
    facets: [alias]
    reason: Why.
# At the end.
)");
}

TEST(KnownFailures, AFolderIsNotTakenForAnEmptyFile) {
  const core::TemporaryFolder folder;
  EXPECT_THROW(KnownFailures{folder.path()}, core::InputError);
}

TEST(KnownFailures, AReasonDoesNotPassToAnotherDevice) {
  const core::TemporaryFolder folder;
  KnownFailures known(folder.write("k.yaml", kKnown));
  core::Result result = result_on("2.13.0", {Facet::kValue});
  result.target.device = "lazy";
  result.divergences[0].message = "x is 1 on cpu but 2 on lazy";
  known.record(result);
  EXPECT_EQ(known.find(result).value().reason, "x is 1 on cpu but 2 on lazy");
}

TEST(KnownFailures, RefuseANewerFormatAndAnUnknownFacet) {
  const core::TemporaryFolder folder;
  EXPECT_THROW(KnownFailures(folder.write("k.yaml", "format: 2")), core::InputError);
  EXPECT_THROW(
      KnownFailures(folder.write("k.yaml", "failures: [{case: c, target: t, facets: [colour]}]")),
      core::InputError);
}

}  // namespace
}  // namespace lockstep::harness
