#include <fmt/core.h>

#include <algorithm>

#include "core/files.h"
#include "harness/campaign/merge.h"
#include "harness/campaign/store.h"
#include "harness/cli/command.h"
#include "harness/cli/stored_files.h"
#include "harness/exit_status.h"
#include "harness/suite/result_text.h"
#include "reports/html.h"
#include "reports/json.h"
#include "reports/matrix.h"

namespace lockstep::harness {
namespace {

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
              "Known failures, which a campaign's report ranks last"}}};
  }

  int run() override {
    check_known_file(known_file_, false);
    const auto other = std::find_if_not(inputs_.begin(), inputs_.end(), Store::exists_in);
    if (other == inputs_.end()) {
      fmt::print("{}", merge_campaigns(inputs_, folder_, known_file_));
    } else if (std::any_of(inputs_.begin(), inputs_.end(), Store::exists_in)) {
      throw core::InputError({*other}, "there is no campaign here, and the other folders have one");
    } else {
      merge_runs();
    }
    return kExitSuccess;
  }

 private:
  void merge_runs() const {
    if (!known_file_.empty())
      print_error("--known is not used: each run's results already say which failures were known");
    std::vector<core::SuiteResults> runs;
    for (const std::string& input : inputs_) {
      for (const std::string& file : json_files(input)) runs.push_back(reports::read_results(file));
    }
    const core::SuiteResults suite = reports::combine(std::move(runs));
    core::write_file(folder_ + "/results.json", reports::to_json(suite));
    fmt::print("{}report: {}\n", summary_text(suite),
               reports::write_html(suite, folder_ + "/report"));
  }

  std::vector<std::string> inputs_;
  std::string folder_;
  std::string known_file_;
};

}  // namespace

std::unique_ptr<Command> make_merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace lockstep::harness
