#include "harness/suite/known_failures.h"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>
#include <thread>

#include "core/tests/temporary_folder.h"

namespace lockstep::harness {
namespace {

using core::Facet;
using testing::HasSubstr;

core::Result result_on(const std::string& version, const std::vector<Facet>& facets) {
  core::Result result{.case_name = "c",
                      .target = {.name = "torch:eager", .version = version, .python = "python3"}};
  for (const Facet facet : facets)
    result.divergences.push_back({.facet = facet, .message = "x: differs"});
  if (!facets.empty()) result.verdict = core::Verdict::kDiverges;
  return result;
}

std::optional<core::KnownAs> find(const KnownFailures& known, core::Result result) {
  known.mark(result);
  return result.known;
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
  EXPECT_TRUE(find(known, result_on("2.8.0", {Facet::kValue, Facet::kExpect})).value().intended);
  EXPECT_FALSE(find(known, result_on("2.4.1", {Facet::kValue})));
  EXPECT_FALSE(find(known, result_on("2.8.0", {Facet::kValue, Facet::kAlias})));
  core::Result fixed = result_on("2.8.0", {});
  fixed.known = find(known, fixed);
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
  EXPECT_FALSE(find(again, result_on("2.13.1", {})));
  EXPECT_FALSE(find(again, result_on("2.8.0", {Facet::kValue})));
  EXPECT_EQ(find(again, result_on("2.8.0", {Facet::kError})).value().reason, "x: differs");
  EXPECT_FALSE(find(again, result_on("2.8.0", {Facet::kError})).value().intended);
  EXPECT_TRUE(find(again, result_on("2.14.0", {Facet::kValue})));
  const std::string text = core::read_text(file, 1000);
  EXPECT_THAT(text, testing::StartsWith("# About this file.\n"));
  EXPECT_THAT(text, HasSubstr("  # About this entry.\n  - case: c\n"));
}

std::string updated(const std::string& text, const std::vector<core::Result>& results) {
  const core::TemporaryFolder folder;
  const std::string file = folder.write("k.yaml", text);
  KnownFailures known(file);
  for (const core::Result& result : results) known.record(result);
  known.save();
  std::ostringstream bytes;
  bytes << std::ifstream(file).rdbuf();
  return bytes.str();
}

core::Result named(const std::string& name, core::Result result) {
  result.case_name = name;
  return result;
}

TEST(KnownFailures, UpdatingChangesOnlyTheLinesThatItMust) {
  const std::string before = R"(failures:   # the list
- {case: z, target: 'torch:eager'}  # out of order

# Above.
- target: torch:eager  # ours
  case: c
  versions:  # tried
    - "2.8"
    - "2.13"  # the last
  reason: |
    Why.
    # No comment.
  # Inside.
format: 1  # last
)";
  EXPECT_EQ(
      updated(before, {result_on("2.13.0", {}), named("d", result_on("2.8.0", {Facet::kAlias}))}),
      R"(failures:   # the list
- {case: z, target: 'torch:eager'}  # out of order

# Above.
- target: torch:eager  # ours
  case: c
  versions: ["2.8"]  # tried
  # the last
  reason: |
    Why.
    # No comment.
  # Inside.
- case: d
  target: torch:eager
  versions: ["2.8"]
  facets: [alias]
  reason: "x: differs"
format: 1  # last
)");
}

TEST(KnownFailures, AnEntryThatGoesLeavesItsCommentsAndItsSuccessorHasItsOwnReason) {
  const std::string before = R"(failures:
  # Above.
  - case: c  # beside
    target: torch:eager
    versions: "2.13"
    facets: [value]
    reason: "See #12 # twice"
    intended: true
# At the end.
)";
  EXPECT_EQ(updated(before, {result_on("2.13.0", {})}),
            "failures:\n  # Above.\n  # beside\n# At the end.\n");
  EXPECT_EQ(updated(before, {result_on("2.13.0", {Facet::kAlias})}), R"(failures:
  # Above.
  # beside
  # Was: See #12 # twice
  - case: c
    target: torch:eager
    versions: ["2.13"]
    facets: [alias]
    reason: "x: differs"
# At the end.
)");
}

TEST(KnownFailures, UpdatingKeepsWindowsLineEndingsAndTheByteOrderMark) {
  const std::string head =
      "\xEF\xBB\xBF"
      "failures:\r\n  - case: c\r\n    target: torch:eager\r\n";
  EXPECT_EQ(updated(head, {result_on("2.13.0", {})}), head + "    versions: [\"!=2.13\"]\r\n");
}

TEST(KnownFailures, EachLineKeepsItsOwnEnding) {
  const std::string head = "failures:\r  - case: c\r\n    target: torch:eager\n";
  EXPECT_EQ(updated(head, {result_on("2.13.0", {})}), head + "    versions: [\"!=2.13\"]\r");
}

TEST(KnownFailures, SayWhatIsWrongWithATargetOrATab) {
  for (const auto& [text, cause] : {std::pair("failures: {case: c, target: Compiled}", "--target"),
                                    {"failures: {case: c, target: torch:eager.}", "--target"},
                                    {"failures:\n\t- case: c\n", "not tabs"}}) {
    EXPECT_THAT([yaml = text] { updated(yaml, {}); },
                testing::ThrowsMessage<core::InputError>(HasSubstr(cause)));
  }
}

TEST(KnownFailures, EveryLayoutKeepsItsEntriesAndComments) {
  for (const char* before :
       {"# one\nfailures: [{case: c, target: 'torch:eager', versions: '2.8'},  # two\n"
        "  {case: e, target: 'torch:eager', reason: Why.}]\n",
        "failures:  # one\n  - case: c\n    target: &t torch:eager  # two\n"
        "    versions: '2.8'\n  - {case: e, target: *t, reason: Why.}\n",
        "# one\nfailures:\n  case: e  # two\n  target: torch:eager\n  reason: Why.",
        "---\nfailures:\n  -  # one\n    case: e\n    target: torch:eager\n"
        "    reason: >\n      Why.\n...\n# two\n"}) {
    const std::string after =
        updated(before, {result_on("2.8.0", {}), named("f", result_on("2.8.0", {Facet::kAlias}))});
    const core::TemporaryFolder folder;
    const KnownFailures known(folder.write("k.yaml", after));
    EXPECT_THAT(known.case_names(), testing::ElementsAre("e", "f")) << after;
    EXPECT_EQ(find(known, named("e", result_on("2.8.0", {Facet::kValue}))).value().reason, "Why.");
    EXPECT_THAT(after, testing::AllOf(HasSubstr("# one\n"), HasSubstr("# two\n")));
  }
}

TEST(KnownFailures, UpdatesAtOnceAllArrive) {
  const core::TemporaryFolder folder;
  const std::string file = folder.path() + "/new/k.yaml";
  std::vector<KnownFailures> runs(16, KnownFailures(file));
  {
    std::vector<std::jthread> threads;
    for (KnownFailures& run : runs) {
      run.record(named(std::to_string(threads.size()), result_on("2.8.0", {Facet::kValue})));
      threads.emplace_back([&run] { run.save(); });
    }
  }
  EXPECT_EQ(KnownFailures(file).case_names().size(), runs.size());
}

TEST(KnownFailures, AReasonDoesNotPassToAnotherTarget) {
  const core::TemporaryFolder folder;
  KnownFailures known(folder.write("k.yaml", kKnown));
  core::Result result = result_on("2.13.0", {Facet::kValue});
  result.target.name = "torch:inductor";
  known.record(result);
  EXPECT_EQ(find(known, result).value().reason, "x: differs");
  EXPECT_FALSE(find(known, result).value().intended);
}

TEST(KnownFailures, ANameWithAFolderCoversThatFoldersCaseAlone) {
  const core::TemporaryFolder folder;
  const KnownFailures known(folder.write("k.yaml", "failures: {case: a/c, target: 'torch:eager'}"));
  core::Result result = result_on("2.13.0", {Facet::kValue});
  result.file = "cases/a/c.py";
  EXPECT_TRUE(find(known, result));
  result.file = "cases/b/c.py";
  EXPECT_FALSE(find(known, result));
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
  EXPECT_EQ(find(known, result).value().reason, "x is 1 on cpu but 2 on lazy");
}

core::Divergence at(int statement, core::Kind kind, const std::string& path) {
  return {.path = path,
          .facet = core::facet_of(kind),
          .message = path + " differs",
          .mismatch = {kind},
          .statement_index = statement};
}

core::Result with(std::vector<core::Divergence> divergences) {
  core::Result result = result_on("2.13.0", {Facet::kValue});
  result.divergences = std::move(divergences);
  return result;
}

TEST(KnownFailures, AListedDifferenceHidesNoOtherOfItsKind) {
  const core::Divergence old = at(1, core::Kind::kElements, "x");
  const core::Divergence later = at(2, core::Kind::kElements, "y");
  const std::string text = updated(kKnown, {with({old})});
  EXPECT_THAT(text, HasSubstr("format: 2\n"));
  const core::TemporaryFolder folder;
  const KnownFailures known(folder.write("k.yaml", text));
  EXPECT_EQ(find(known, with({old})).value().reason, "Upstream knows.");

  core::Result both = with({old, later});
  known.mark(both);
  EXPECT_TRUE(both.unexpected());
  EXPECT_EQ(both.divergences[0].path, "y");
  EXPECT_TRUE(both.divergences[1].is_known);

  const KnownFailures again(folder.write("k.yaml", updated(text, {with({old, later})})));
  EXPECT_TRUE(find(again, with({old, later})));
  EXPECT_FALSE(find(again, with({later})).value().intended);
}

TEST(KnownFailures, FacetsCoverWhatMayFollowButNoCallThatIsWrongOnEqualInputs) {
  const core::TemporaryFolder folder;
  const KnownFailures known(folder.write("k.yaml", kKnown));
  const core::Divergence first = at(1, core::Kind::kElements, "x");
  core::Divergence later = at(2, core::Kind::kShape, "result");
  EXPECT_TRUE(find(known, with({first, later})));
  later.call = core::Call{.callee = "f", .ordinal = 2};
  later.is_of_call = later.on_equal_inputs = true;
  EXPECT_FALSE(find(known, with({first, later})));
}

TEST(KnownFailures, RefuseANewerFormatAndAnUnknownFacet) {
  const core::TemporaryFolder folder;
  EXPECT_THROW(KnownFailures(folder.write("k.yaml", "format: 3")), core::InputError);
  EXPECT_THROW(
      KnownFailures(folder.write("k.yaml", "failures: [{case: c, target: t, facets: [colour]}]")),
      core::InputError);
}

}  // namespace
}  // namespace lockstep::harness
