#include <gmock/gmock.h>

#include "reports/draft.h"
#include "reports/escape.h"
#include "reports/junit.h"
#include "reports/tests/samples.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Wording, AnAccountEndsInOneFullStop) {
  core::Result result = samples::wrong_value("sum");
  for (const char* message : {"it raises", "it raises."}) {
    result.divergences[0].message = message;
    EXPECT_EQ(account_of(result), "On torch:aot_eager 2.13.0, it raises.");
  }
}

TEST(Escape, HiddenCharactersAndStrayBytesAreSpelledOut) {
  EXPECT_EQ(visible("a\tb\n名前 😀"), "a\tb\n名前 😀");
  EXPECT_EQ(visible("\x1b \x7f \xc2\x85"), R"(\x1b \x7f \u0085)");
  EXPECT_EQ(visible("\xc0\xaf \xed\xa0\x80 \xe5\x90"), R"(\xc0\xaf \xed\xa0\x80 \xe5\x90)");
}

TEST(Escape, MarkdownStaysText) {
  EXPECT_EQ(markdown_escaped("a|b\n<i>[x](y) `c`"), R"(a\|b &lt;i\>\[x\](y) \`c\`)");
  EXPECT_EQ(markdown_block("a\n````\nb", "text"), "`````text\na\n````\nb\n`````\n");
}

TEST(Escape, OnlyWebAddressesAreLinks) {
  EXPECT_TRUE(is_web_link("https://example.org/a?b=c#d"));
  for (const char* link : {"", "javascript:a()", "file:///a", "//example.org", "http://a> b"}) {
    EXPECT_FALSE(is_web_link(link)) << link;
  }
}

TEST(Escape, FileStemsAreSafeAndDistinct) {
  EXPECT_THAT(file_stem("../../Etc/x", ""), testing::MatchesRegex("etc-x-[0-9a-f]{12}"));
  EXPECT_THAT(file_stem("名前", ""), testing::MatchesRegex("[0-9a-f]{12}"));
  EXPECT_LT(file_stem(std::string(1000, 'a'), "").size(), 100);
  EXPECT_NE(file_stem("a b", ""), file_stem("A-b", ""));
  EXPECT_NE(file_stem("a", "2.8"), file_stem("a", "2.13"));
}

TEST(Junit, FailsExactlyWhatFailsTheRun) {
  core::SuiteResults suite = {{samples::conforming("passes"), samples::wrong_value("new"),
                               samples::wrong_value("known"), samples::conforming("fixed"),
                               samples::conforming("wrong")}};
  suite.results[2].known = suite.results[3].known = core::KnownAs{"a bug"};
  suite.results[4].verdict = core::Verdict::kInvalid;
  suite.errors = {{{"bad.yaml", 3}, "unknown key"}};
  const std::string xml = to_junit(suite);
  EXPECT_THAT(xml, HasSubstr(R"(2.13.0" tests="5" failures="2" errors="1" skipped="1")"));
  EXPECT_THAT(xml, HasSubstr(R"(<failure type="silent: value" message="out[0, 1] is 2.5,)"));
  EXPECT_THAT(xml, HasSubstr(R"(message="known failure: a bug")"));
  EXPECT_THAT(xml, HasSubstr(R"(name="bad.yaml:3")"));
}

TEST(Junit, AwkwardTextStaysText) {
  const std::string xml = to_junit({{samples::awkward()}});
  EXPECT_THAT(xml, HasSubstr("&lt;/script&gt;&lt;img src=x onerror=&quot;"));
  EXPECT_THAT(xml, HasSubstr(R"(\x1b[31m\xff 名前)"));
  EXPECT_THAT(xml, Not(HasSubstr("<img")));
}

TEST(Draft, HasWhatTheTemplateAsksFor) {
  const Finding finding = samples::campaign().findings.front();
  const std::string draft = to_draft(finding);
  for (const char* part :
       {"### Describe the bug", "### Error logs", "### Versions", "float64",
        "First back end that shows it: aot\\_eager", "Not shown by: 2.8.0", "[x] No indices"}) {
    EXPECT_THAT(draft, HasSubstr(part));
  }
  EXPECT_THAT(draft, HasSubstr("```python\n" + finding.result.script + "```\n"));
}

TEST(Draft, DoesNotVouchForIndices) {
  core::Result result = samples::wrong_value("a");
  result.source += "best = out.argmax()\n";
  EXPECT_THAT(to_draft(result), HasSubstr("- [ ] The program selects"));
}

TEST(Draft, AwkwardTextStaysText) {
  const std::string draft = to_draft(samples::awkward());
  EXPECT_THAT(draft, HasSubstr("````python\n</script>"));
  EXPECT_THAT(draft, HasSubstr("| &lt;/script\\>&lt;img"));
  EXPECT_THAT(draft, Not(HasSubstr("javascript:")));
}

}  // namespace
}  // namespace lockstep::reports
