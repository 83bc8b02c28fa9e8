// What can be checked without a browser; test_browser.py has the rest.

#include "reports/html.h"

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

#include "core/files.h"
#include "core/tests/temporary_folder.h"
#include "reports/html/highlight.h"
#include "reports/tests/samples.h"

namespace lockstep::reports {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Html : public testing::Test {
 protected:
  [[nodiscard]] std::vector<std::string> files() const {
    std::vector<std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(root_.path())) {
      if (entry.is_regular_file()) files.push_back(fs::relative(entry, folder_));
    }
    return files;
  }
  [[nodiscard]] std::string index() const {
    return core::read_text(folder_ / "index.html", 1 << 20);
  }

  std::string page_of(const core::Result& result) {
    write_html(core::SuiteResults{{result}}, folder_);
    return core::read_text(fs::directory_iterator(folder_ / "pages")->path(), 1 << 20);
  }

  core::TemporaryFolder root_;
  fs::path folder_ = root_.path() + "/a/b/report";
};

TEST_F(Html, ANameCannotLeadOutOfTheFolder) {
  write_html(core::SuiteResults{{samples::awkward(), samples::wrong_value("..")}}, folder_);
  const auto page = testing::MatchesRegex("pages/[a-z0-9-]+\\.result\\.html");
  EXPECT_THAT(files(),
              testing::UnorderedElementsAre("index.html", "report.css", "report.js", page, page));
}

TEST_F(Html, ASecondReportRemovesOnlyTheFirstOnesPages) {
  write_html(core::SuiteResults{{samples::wrong_value("a")}}, folder_);
  core::write_file(folder_ / "pages/mine.html", "kept");
  write_html(core::SuiteResults{{samples::conforming("a")}}, folder_);
  EXPECT_THAT(files(), testing::UnorderedElementsAre("index.html", "report.css", "report.js",
                                                     "pages/mine.html"));
}

TEST_F(Html, TheHeadingNeverCallsAFailedRunExpected) {
  const auto heading = [this](const core::SuiteResults& suite) {
    write_html(suite, folder_);
    return index();
  };
  core::Result skipped = samples::conforming("a");
  skipped.verdict = core::Verdict::kSkipped;
  EXPECT_THAT(heading({{samples::conforming("a")}}), HasSubstr("\"passed\">Everything is as"));
  EXPECT_THAT(heading({{samples::wrong_value("a")}}), HasSubstr("\"failed\">1 unexpected result<"));
  EXPECT_THAT(heading({.errors = {{}}}), HasSubstr("\"failed\">1 unreadable file<"));
  EXPECT_THAT(heading({.interrupted = true}), HasSubstr("\"failed\">The run was interrupted<"));
  EXPECT_THAT(heading({{skipped}}), HasSubstr("\"failed\">No case ran<"));
}

TEST_F(Html, ACampaignOfInvalidProgramsHasNotPassed) {
  write_html(CampaignSummary{.programs = 3, .invalid = 2}, folder_);
  EXPECT_THAT(index(), HasSubstr("\"passed\">No findings<"));
  write_html(CampaignSummary{.programs = 3, .invalid = 2, .unsupported = 1}, folder_);
  EXPECT_THAT(index(), HasSubstr("\"failed\">No program ran<"));
}

TEST_F(Html, TheHeadlineSetsOffThePathAndBothSides) {
  core::Result result = samples::wrong_value("a");
  result.divergences[0].message = "out is 2.0 in eager but 2.5 when compiled";
  EXPECT_THAT(
      page_of(result),
      HasSubstr(R"(<span class="subject">out</span> is <span class="baseline">2.0</span> in )"
                R"(eager but <span class="target">2.5</span> when compiled</h1>)"));
}

TEST_F(Html, TheHeatMapShowsTheDigitsThatDiffer) {
  core::Result result = samples::wrong_value("a");
  result.divergences[0].values->target[1] = 2.0000001;
  const std::string page = page_of(result);
  EXPECT_THAT(page, HasSubstr(R"(<td class="">2</td><td class="heat5">2.0000001</td>)"));
  EXPECT_THAT(page, HasSubstr(R"(<td class="heat5">nan</td>)"));
}

TEST_F(Html, NumbersFromAnEditedFileDoNoHarm) {
  core::Result result = samples::wrong_value("a");
  result.divergences[0].source_end_line = 1 << 30;
  result.divergences[0].values->shape = {0, -1};
  result.divergences[0].values->columns = std::int64_t{1} << 60;
  result.divergences[0].values->differs.resize(2);
  EXPECT_THAT(page_of(result), HasSubstr(">2.5</td></tr>"));

  CampaignSummary campaign = samples::campaign();
  campaign.seconds = HUGE_VAL;
  campaign.progress.push_back({NAN, -5, -5});
  write_html(campaign, folder_);
  EXPECT_THAT(index(), Not(HasSubstr("nan")));
}

TEST(Highlight, MarksTokensLineByLine) {
  EXPECT_THAT(
      highlight_python("if x1 < 2.5: # 'a\n'''b\n#c''' 'open\n"),
      ElementsAre(R"(<span class="keyword">if</span> x1 &lt; <span class="number">2.5</span>)"
                  R"(: <span class="comment"># &#39;a</span>)",
                  R"(<span class="string">&#39;&#39;&#39;b</span>)",
                  R"(<span class="string">#c&#39;&#39;&#39;</span> )"
                  R"(<span class="string">&#39;open</span>)"));
}

}  // namespace
}  // namespace lockstep::reports
