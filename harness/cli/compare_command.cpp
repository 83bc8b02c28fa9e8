#include <fmt/core.h>

#include "core/outputs.h"
#include "harness/cli/command.h"
#include "harness/system/exit_status.h"
#include "harness/system/terminal.h"
#include "reports/comparison.h"
#include "reports/html.h"
#include "reports/json.h"

namespace lockstep::harness {
namespace {

class CompareCommand final : public Command {
 public:
  Usage usage() override {
    return {"compare",
            "List the regressions and fixes between two runs; exit 1 on a regression",
            {"lockstep compare old.json new.json --html changes/",
             "lockstep compare main.json branch.json --markdown \"$GITHUB_STEP_SUMMARY\""},
            {{"old", &old_file_, "OLD.json", "What an earlier `lockstep run --json` wrote", true},
             {"new", &new_file_, "NEW.json", "What a later one wrote", true},
             {"--html", &html_, "DIR", "Write an HTML report"},
             {"--markdown", &markdown_, "FILE", "Write a summary in Markdown"}}};
  }

  int run() override {
    const core::Output markdown{markdown_, core::Output::Kind::kComparison};
    std::vector<core::Output> outputs;
    if (!html_.empty()) outputs = reports::html_outputs(html_);
    if (!markdown_.empty()) outputs.push_back(markdown);
    core::check_outputs(outputs, {old_file_, new_file_});
    const core::SuiteResults before = reports::read_results(old_file_);
    const core::SuiteResults after = reports::read_results(new_file_);
    const reports::Comparison comparison = reports::compare(before, after);
    Terminal terminal;
    terminal.print(reports::to_text(comparison));
    if (!markdown_.empty()) markdown.write(reports::to_markdown(comparison));
    if (!html_.empty()) terminal.print(fmt::format("report: {}\n", write_html(comparison, html_)));
    if (comparison.has_regression()) return kExitFindings;
    return comparison.is_incomplete ? kExitBadInput : kExitSuccess;
  }

 private:
  std::string old_file_;
  std::string new_file_;
  std::string html_;
  std::string markdown_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace lockstep::harness
