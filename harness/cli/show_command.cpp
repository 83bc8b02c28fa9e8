#include <algorithm>

#include "core/files.h"
#include "harness/cli/command.h"
#include "harness/suite/result_text.h"
#include "reports/json.h"

namespace lockstep::harness {
namespace {

class ShowCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{"show",
                "Print stored results, and exit as their run did",
                {"lockstep show results.json --filter 'dtensor-*'"},
                {{"results", &file_, "JSON", "What `lockstep run --json` wrote", true}}};
    usage.add_selection(selection_);
    return usage;
  }

  int run() override {
    core::SuiteResults suite = reports::read_results(file_);
    const std::size_t dropped = std::erase_if(suite.results, [&](const core::Result& result) {
      return !selection_.includes({.name = result.case_name, .tags = result.tags});
    });
    // Unreadable files matter to a selection only as the reason why it is empty.
    if (dropped > 0 && !suite.results.empty()) suite.errors.clear();
    for (const core::CaseError& error : suite.errors) print_error(error_text(error));
    for (const std::string& message : suite.target_errors) print_error(message);
    if (suite.results.empty() && suite.target_errors.empty())
      throw core::InputError({file_}, "it has no such result");
    Terminal terminal;
    for (const core::Result& result : suite.results)
      terminal.print(result_text(result, terminal, true));
    terminal.print(summary_text(suite));
    return exit_status(suite);
  }

 private:
  std::string file_;
  Selection selection_;
};

}  // namespace

std::unique_ptr<Command> make_show_command() { return std::make_unique<ShowCommand>(); }

}  // namespace lockstep::harness
