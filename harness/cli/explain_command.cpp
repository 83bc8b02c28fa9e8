#include <fmt/core.h>

#include "compiled_engine/engine.h"
#include "harness/cli/command.h"
#include "harness/system/exit_status.h"
#include "harness/system/terminal.h"
#include "reports/escape.h"

namespace lockstep::harness {
namespace {

class ExplainCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{"explain",
                "Print the compiled engine's guards, journal and graphs for a case",
                {"lockstep explain cases/autograd/branch-on-grad-fn.yaml"},
                {{"case", &file_, "CASE", "A case file or a Python script", true}}};
    usage.add_selection(selection_);
    return usage;
  }

  int run() override {
    const core::Case test_case = load_one_case(file_, selection_);
    const core::Observation run = compiled::make_target()->run({.source = test_case.source(),
                                                                .ranks = test_case.ranks,
                                                                .watch = core::Watch::end_only(),
                                                                .keep_graphs = true})[0];
    for (const std::string& stretch : run.graphs) fmt::print("{}\n", reports::visible(stretch));
    if (run.ending == core::Ending::kUnsupported || run.ending == core::Ending::kCrashed) {
      const core::Location where = test_case.locate(run.failure.line);
      print_error(
          fmt::format("{}:{}: {}: {}", where.file, where.line,
                      run.ending == core::Ending::kCrashed ? "internal error" : "unsupported",
                      run.failure.message));
      return kExitFindings;
    }
    if (run.ending == core::Ending::kRaised)
      fmt::print("the program raises {}\n",
                 reports::visible(run.failure.type + ": " + run.failure.message));
    fmt::print("graphs: {}, breaks: {}, cache hits: {}\n", run.counts.graphs, run.counts.breaks,
               run.counts.cache_hits);
    return kExitSuccess;
  }

 private:
  std::string file_;
  Selection selection_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace lockstep::harness
