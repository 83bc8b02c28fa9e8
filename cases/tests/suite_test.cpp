// Keeps the suite, its known failures and docs/semantics.md in agreement.

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <set>

#include "core/files.h"
#include "core/text.h"
#include "harness/suite/discovery.h"
#include "harness/suite/known_failures.h"

namespace lockstep::harness {
namespace {

const Suite& suite() {
  static const Suite kSuite = discover({"cases"});
  return kSuite;
}

std::string stem_of(const core::Case& test_case) {
  return std::filesystem::path(test_case.program.start.file).stem();
}

TEST(Suite, EveryCaseLoadsAndSaysWhatItAloneChecks) {
  for (const core::CaseError& error : suite().errors) {
    ADD_FAILURE() << core::to_string(error.where) << ": " << error.message;
  }
  EXPECT_GE(suite().cases.size(), 300);
  std::map<std::string, std::string> stems_by_about;
  for (const core::Case& test_case : suite().cases) {
    const std::string stem = stem_of(test_case);
    EXPECT_THAT(test_case.name, testing::StartsWith(stem));
    EXPECT_NE(test_case.about, "") << stem;
    EXPECT_FALSE(test_case.tags.empty()) << stem;
    EXPECT_EQ(stems_by_about.emplace(test_case.about, stem).first->second, stem);
  }
}

TEST(Suite, TheRulesListEachCaseOnce) {
  std::set<std::string> unlisted;
  for (const core::Case& test_case : suite().cases) {
    unlisted.insert("- [" + stem_of(test_case) + "](../" + test_case.program.start.file + ")");
  }
  const std::string rules = core::read_text("docs/semantics.md", 1 << 20);
  for (const std::string_view line : core::split_lines(rules)) {
    if (!line.starts_with("- [")) continue;
    EXPECT_EQ(unlisted.erase(std::string(line)), 1) << "repeated, or no such case: " << line;
  }
  for (const std::string& line : unlisted) ADD_FAILURE() << "docs/semantics.md lacks: " << line;
}

TEST(Suite, KnownFailuresNameCasesThatExist) {
  std::set<std::string> names;
  for (const core::Case& test_case : suite().cases) names.insert(test_case.name);
  const std::vector<std::string> known = KnownFailures("cases/known-failures.yaml").case_names();
  EXPECT_FALSE(known.empty());
  for (const std::string& name : known) EXPECT_TRUE(names.contains(name)) << name;
}

}  // namespace
}  // namespace lockstep::harness
