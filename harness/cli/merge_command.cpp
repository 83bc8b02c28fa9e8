#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/files.h"
#include "harness/campaign/merge.h"
#include "harness/campaign/store.h"
#include "harness/cli/command.h"
#include "harness/cli/run_reports.h"
#include "harness/cli/stored_files.h"
#include "harness/suite/known_failures.h"
#include "harness/suite/result_text.h"
#include "harness/suite/shard.h"
#include "reports/json.h"
#include "reports/matrix.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

/// Each target must be whole. A shard without results counts for all of them.
void check_no_shard_is_missing(const std::vector<core::SuiteResults>& runs) {
  std::set<std::string> targets = {""};
  for (const core::SuiteResults& run : runs) {
    for (const core::Result& result : run.results) targets.insert(reports::label_of(result.target));
  }
  for (const std::string& target : targets) {
    const auto is_on_target = [&](const core::Result& result) {
      return target.empty() || reports::label_of(result.target) == target;
    };
    std::vector<std::string> present;
    bool has_part = target.empty();
    for (const core::SuiteResults& run : runs) {
      if (!run.results.empty() && std::ranges::none_of(run.results, is_on_target)) continue;
      present.insert(present.end(), run.shards.begin(), run.shards.end());
      has_part |= !run.results.empty() && !run.shards.empty();
    }
    const std::string missing = missing_shards(present);
    if (!has_part || missing.empty()) continue;
    throw core::InputError(
        {}, fmt::format("these shards are missing{}: {}; `lockstep report` joins what there is",
                        target.empty() ? "" : " on " + target, missing));
  }
}

class MergeCommand final : public Command {
 public:
  Usage usage() override {
    return {"merge",
            "Join the shards of a run, or those of a campaign and group their findings again",
            {"lockstep merge shards/* --out campaign/"},
            {{"folders", &inputs_, "DIR...", "Campaigns on one target, or folders of JSON results",
              true},
             {"--out", &folder_, "DIR", "Where the joined results and their report go", true},
             {"--known", &known_file_, "FILE",
              "Known failures, which do not fail the merge (default for runs: as each recorded)"}}};
  }

  int run() override {
    check_known_file(known_file_, false);
    const auto other = std::find_if_not(inputs_.begin(), inputs_.end(), Store::exists_in);
    Terminal terminal;
    if (other == inputs_.end()) {
      const MergedCampaigns merged = merge_campaigns(inputs_, folder_, known_file_);
      terminal.print(merged.closing_words);
      return merged.status;
    }
    if (std::any_of(inputs_.begin(), inputs_.end(), Store::exists_in))
      throw core::InputError({*other}, "there is no campaign here, and the other folders have one");
    return merge_runs(terminal);
  }

 private:
  int merge_runs(Terminal& terminal) const {
    check_holds_no_original(folder_, {});
    const RunReports outputs{.json = folder_ + "/results.json", .html = folder_ + "/report"};
    std::vector<core::SuiteResults> runs;
    for (const std::string& file : outputs.files_to_join(inputs_))
      runs.push_back(reports::read_results(file));
    check_no_shard_is_missing(runs);
    if (!known_file_.empty()) {
      const KnownFailures known(known_file_);
      for (core::SuiteResults& run : runs) {
        for (core::Result& result : run.results) known.mark(result);
      }
    }
    const core::SuiteResults suite = reports::combine(std::move(runs));
    outputs.write_merge(suite, inputs_, terminal);
    for (const core::Result& result : suite.results) {
      if (result.unexpected()) terminal.print(result_text(result, terminal, false));
    }
    terminal.print(summary_text(suite));
    return exit_status(suite);
  }

  std::vector<std::string> inputs_;
  std::string folder_;
  std::string known_file_;
};

}  // namespace

std::unique_ptr<Command> make_merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace lockstep::harness
