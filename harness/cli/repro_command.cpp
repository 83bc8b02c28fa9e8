#include <fmt/core.h>

#include "core/files.h"
#include "harness/cli/command.h"
#include "harness/reproduce/repro.h"
#include "harness/system/exit_status.h"
#include "harness/system/terminal.h"

namespace lockstep::harness {
namespace {

class ReproCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "repro",
        "Print a stand-alone script that fails on a case's difference",
        {"lockstep repro cases/autograd/branch-on-grad-fn.yaml --target torch:inductor > bug.py"},
        {{"case", &file_, "CASE",
          "A case file or a Python script; the target defaults to torch:aot_eager", true}}};
    usage.add_selection(selection_);
    usage.add_target_options(options_);
    return usage;
  }

  int run() override {
    if (options_.targets.empty())
      options_.targets = {options_.fault.empty() ? "torch:aot_eager" : "compiled"};
    const std::vector<core::Case> cases = load_every_case({file_}, selection_);
    if (cases.empty()) throw core::InputError({file_}, "no case is selected");
    Workload workload;
    workload.add(cases[0]);
    TargetPool pool(options_, workload);

    // Of several targets, or of a matrix's combinations, the first that diverges is the one wanted.
    std::string script;
    for (const PairSpec& spec : plan_pairs(options_)) {
      const Pair pair = pool.start(spec);
      for (const core::Case& test_case : cases) {
        const core::Result result =
            core::judge(test_case, *pair.baseline, *pair.target, options_.judge);
        if (result.verdict == core::Verdict::kInvalid) {
          print_error("the case is invalid: " + result.reason);
          return kExitFindings;
        }
        if (!result.divergences.empty()) {
          fmt::print("{}", repro_script(test_case, result));
          return kExitSuccess;
        }
        if (script.empty()) script = repro_script(test_case, result);
      }
    }
    print_error("nothing differs here, so the script checks only the case's `expect` lines");
    fmt::print("{}", script);
    return kExitSuccess;
  }

 private:
  std::string file_;
  Selection selection_;
  TargetOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_repro_command() { return std::make_unique<ReproCommand>(); }

}  // namespace lockstep::harness
