#include "reports/junit.h"

#include <fmt/core.h>

#include <map>

#include "core/files.h"
#include "reports/template.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

using core::Verdict;

/// The element inside a <testcase>; none for a pass.
std::string_view element_of(const core::Result& result) {
  if (result.verdict == Verdict::kInvalid) return "error";
  if (result.unexpected()) return "failure";
  return result.verdict == Verdict::kConforms && !result.compiled_nothing() ? "" : "skipped";
}

std::string details_of(const core::Result& result) {
  std::string text;
  for (const core::Divergence& divergence : result.divergences) {
    text += fmt::format("{}: {}\n  statement: {}\n  baseline: {}\n  target: {}\n{}\n",
                        core::to_string(divergence.where), divergence.message, divergence.statement,
                        divergence.baseline, divergence.target, divergence.trace);
  }
  if (!result.replay.empty()) text += "Replay: " + result.replay;
  return text;
}

/// Gathers the test cases of one <testsuite>.
class TestSuite {
 public:
  void add(const core::Result& result) {
    const bool is_known = result.known && result.verdict == Verdict::kDiverges;
    View test;
    test.text("name", result.case_name)
        .text("file", result.file)
        .text("type", outcome_of(result))
        .text("message", is_known ? "known failure: " + result.known->reason : headline_of(result))
        .text("details", details_of(result));
    add(std::move(test), element_of(result), result.seconds);
  }

  void add(View test, std::string_view element, double seconds) {
    test.text("element", element).text("time", fmt::format("{:.3f}", seconds));
    tests_.push_back(std::move(test));
    ++counts_[element];
    seconds_ += seconds;
  }

  View finish(std::string_view name) {
    View view;
    view.text("suite", name)
        .number("count", tests_.size())
        .number("failures", counts_["failure"])
        .number("errors", counts_["error"])
        .number("skipped", counts_["skipped"])
        .text("time", fmt::format("{:.3f}", seconds_))
        .list("tests", std::move(tests_));
    return view;
  }

 private:
  std::vector<View> tests_;
  std::map<std::string_view, int> counts_;
  double seconds_ = 0;
};

View error_view(std::string_view name, std::string_view file, std::string_view message) {
  View view;
  view.text("name", name).text("file", file).text("type", "error").text("message", message);
  return view;
}

}  // namespace

std::string to_junit(const core::SuiteResults& suite) {
  std::map<std::string, TestSuite> suites;
  for (const core::Result& result : suite.results) suites[label_of(result.target)].add(result);
  for (const auto& [where, message] : suite.errors) {
    suites["lockstep"].add(error_view(core::to_string(where), where.file, message), "error", 0);
  }
  for (const std::string& message : suite.target_errors) {
    suites["lockstep"].add(error_view("target", "", message), "error", 0);
  }
  if (suite.interrupted) {
    suites["lockstep"].add(error_view("run", "", "interrupted before its end"), "error", 0);
  }
  std::vector<View> views;
  for (auto& [name, tests] : suites) views.push_back(tests.finish(name));
  return Template("junit.xml").render(View().list("suites", std::move(views)));
}

}  // namespace lockstep::reports
