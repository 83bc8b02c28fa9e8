#include "reports/json.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/files.h"
#include "reports/tests/samples.h"

namespace lockstep::reports {
namespace {

using testing::HasSubstr;

std::string error_reading(std::string_view json) {
  try {
    parse_results(json, "run.json");
  } catch (const core::InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Json, HasTheContractFields) {
  const std::string json =
      to_json(core::SuiteResults{{samples::conforming("a"), samples::wrong_value("b")}});
  EXPECT_THAT(json, testing::StartsWith(R"({"format": 1,)"));
  EXPECT_THAT(json, HasSubstr(R"({"case":"a","target":"torch:aot_eager","verdict":"conforms",)"
                              R"("severity":null,"graphs":1,)"));
  EXPECT_THAT(json, HasSubstr(R"("divergences":[{"line":12,"path":"out","facet":"value",)"
                              R"("baseline":"2.0","target":"2.5",)"));
}

TEST(Json, ARunSurvivesTheRoundTrip) {
  const core::SuiteResults suite = {
      .results = {samples::wrong_value("a"), samples::wrong_alias("b"), samples::awkward()},
      .errors = {{{"bad.yaml", 3}, "unknown key"}},
      .strict = true};
  const core::SuiteResults read = parse_results(to_json(suite), "run.json");
  EXPECT_EQ(to_json(read), to_json(suite));
  ASSERT_EQ(read.results.size(), 3);
  const core::ValueDifference& values = read.results[0].divergences.at(0).values.value();
  EXPECT_TRUE(std::isnan(values.target.at(3)));
  EXPECT_EQ(values.target.at(5), -HUGE_VAL);
  EXPECT_THAT(read.results[2].about, HasSubstr("\x1b[31m\uFFFD 名前"));
  EXPECT_EQ(read.errors.at(0).where.line, 3);
  EXPECT_TRUE(read.strict);
}

TEST(Json, AResultAndACampaignSurviveTheRoundTrip) {
  const std::string results = to_json(core::SuiteResults{{samples::wrong_alias("a")}});
  EXPECT_EQ(to_json(parse_results(results, "run.json")), results);
  const std::string summary = to_json(samples::campaign());
  EXPECT_EQ(to_json(parse_summary(summary, "summary.json")), summary);
  EXPECT_THAT(summary, HasSubstr(R"("severity":"silent","facet":"alias","stage":"aot_eager",)"));
}

TEST(Json, TheContractFieldsAreEnoughAndOthersAreIgnored) {
  const core::SuiteResults read = parse_results(
      R"({"results": [{"case": "a", "target": "t", "verdict": "flaky", "x": [{}]}], "format": 1})",
      "run.json");
  EXPECT_EQ(read.results.at(0).target.name, "t");
  EXPECT_EQ(read.results.at(0).verdict, core::Verdict::kFlaky);
}

TEST(Json, EveryTruncationIsCalledOne) {
  const std::string json = to_json(core::SuiteResults{{samples::conforming("a")}});
  for (std::size_t size = 0; size < json.size() - 1; size += 7) {
    EXPECT_EQ(error_reading(json.substr(0, size)), "run.json: it is truncated") << size;
  }
}

TEST(Json, BadFilesGetClearErrors) {
  EXPECT_THAT(error_reading(R"({"format": 2, "results": [7]})"), HasSubstr("a newer Lockstep"));
  EXPECT_THAT(error_reading("{\n\"format\" 1}"), HasSubstr("run.json:2: not JSON"));
  EXPECT_THAT(error_reading("[1]"), HasSubstr("\"format\" is missing"));
  EXPECT_THAT(error_reading(to_json(samples::campaign())), HasSubstr("no list of results"));
  EXPECT_THAT(error_reading(R"({"format": 1, "results": [{}]})"), HasSubstr("\"case\" is missing"));
  EXPECT_THAT(error_reading(R"({"results": [{"case": "a", "target": "t", "verdict": "ok"}]})"),
              HasSubstr("unknown name \"ok\""));
  EXPECT_THAT(error_reading(R"({"results": [{"case": 1}]})"), HasSubstr("must be string"));
  EXPECT_THAT(error_reading(std::string(100000, '[')), HasSubstr("nested over 32 deep"));
}

}  // namespace
}  // namespace lockstep::reports
