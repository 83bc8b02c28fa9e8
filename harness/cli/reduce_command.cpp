#include <fmt/core.h>

#include "core/case_file.h"
#include "core/files.h"
#include "core/outputs.h"
#include "core/text.h"
#include "harness/cli/command.h"
#include "harness/reproduce/reduction.h"
#include "harness/suite/result_text.h"
#include "harness/system/exit_status.h"

namespace lockstep::harness {
namespace {

std::size_t line_count(const core::Case& test_case) {
  return core::split_lines(test_case.source()).size();
}

class ReduceCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{"reduce",
                "Shrink a case or script for as long as it shows the same divergence",
                {"lockstep reduce script.py --target torch:inductor --out small.py",
                 "lockstep reduce found.yaml --target torch:aot_eager --out small.yaml"},
                {{"file", &file_, "CASE", "A case file or a Python script", true},
                 {"--out", &out_, "FILE", "A case file, or a script if it ends in .py", true},
                 {"--max-runs", &reducing_.most_calls, "N",
                  "Stop after trying this many candidates on the target (default: 1000)"}}};
    usage.add_selection(selection_);
    usage.add_target_options(options_);
    return usage;
  }

  int run() override {
    const std::vector<PairSpec> specs = plan_pairs(options_);
    if (specs.size() > 1) throw core::InputError({}, "reduce takes one --target and one --python");
    const core::Case original = load_one_case(file_, selection_);
    core::check_outputs({output()}, files_of({original}));
    Workload workload;
    workload.add(original);
    const Pair pair = TargetPool(options_, workload).start(specs[0]);

    Terminal terminal;
    const core::Result before = core::judge(original, *pair.baseline, *pair.target, options_.judge);
    if (before.verdict != core::Verdict::kDiverges) {
      terminal.print(result_text(before, terminal, true));
      print_error("there is no divergence to reduce");
      return kExitFindings;
    }
    const fuzz::Reduction reduction = reduce_into_file(original, before, pair, terminal);
    const core::Case& reduced = reduction.test_case;
    core::Case written = load_one_case(out_, {});
    written.is_made = true;
    const core::Result after = core::judge(written, *pair.baseline, *pair.target, options_.judge);
    terminal.print(result_text(after, terminal, true));
    terminal.print(fmt::format("{}: {} lines of {}, after {}{}\n", out_, line_count(reduced),
                               line_count(original), core::counted(reduction.calls, "run"),
                               reduction.ran_out ? " (stopped by --max-runs)" : ""));
    if (symptom_of(after) == symptom_of(before)) return kExitSuccess;
    print_error("the file as written does not show the same divergence");
    return kExitFindings;
  }

 private:
  [[nodiscard]] core::Output output() const { return {out_, core::Output::Kind::kReducedCase}; }

  /// An interrupt leaves the best case so far in the file.
  fuzz::Reduction reduce_into_file(const core::Case& original, const core::Result& result,
                                   const Pair& pair, Terminal& terminal) const {
    core::Case best;
    const auto keep = [&](const core::Case& smaller) {
      best = smaller;
      terminal.set_status(fmt::format("reducing {} lines", line_count(best)));
    };
    const auto write = [&] {
      terminal.set_status("");
      output().write(core::is_script(out_) ? best.source() : core::to_yaml(best));
    };
    keep(original);
    try {
      ReducedCase reduction =
          reduce_divergence(original, result, pair, options_.judge, reducing_, keep);
      best = reduction.test_case;
      write();
      return reduction;
    } catch (const core::Interrupted&) {
      write();
      terminal.print(fmt::format("{}: {} lines of {}, when interrupted\n", out_, line_count(best),
                                 line_count(original)));
      throw;
    }
  }

  std::string file_;
  std::string out_;
  Selection selection_;
  TargetOptions options_;
  fuzz::ReduceOptions reducing_ = {.most_calls = 1000};
};

}  // namespace

std::unique_ptr<Command> make_reduce_command() { return std::make_unique<ReduceCommand>(); }

}  // namespace lockstep::harness
