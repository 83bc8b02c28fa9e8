#include <fmt/core.h>

#include "core/files.h"
#include "harness/cli/command.h"
#include "harness/cli/run_reports.h"
#include "harness/suite/shard.h"
#include "harness/system/exit_status.h"
#include "harness/system/terminal.h"
#include "reports/html.h"
#include "reports/json.h"
#include "reports/matrix.h"

namespace lockstep::harness {
namespace {

class ReportCommand final : public Command {
 public:
  Usage usage() override {
    return {"report",
            "Write a report of a campaign, or of one or more stored runs",
            {"lockstep report campaign/ --html out/",
             "lockstep report torch-2.13.json torch-2.14.json --html out/",
             "lockstep report shards/ --json all.json --junit all.xml"},
            {{"inputs", &inputs_, "DIR_OR_JSON...",
              "A campaign's folder, files from `lockstep run --json`, or folders of them", true},
             {"--html", &reports_.html, "DIR", "Write an HTML report"},
             {"--json", &reports_.json, "FILE", "Write the runs' results as one JSON file"},
             {"--junit", &reports_.junit, "FILE", "Write the runs' results as JUnit XML"}}};
  }

  int run() override {
    if (reports_.is_empty()) {
      throw core::InputError({}, "say what to write: --html DIR, --json FILE or --junit FILE");
    }
    const std::vector<std::string> files = reports_.files_to_join(inputs_);
    std::vector<core::SuiteResults> runs;
    for (const std::string& file : files) {
      auto stored = reports::read_run_or_campaign(file);
      if (auto* run = std::get_if<core::SuiteResults>(&stored)) {
        runs.push_back(std::move(*run));
      } else if (files.size() > 1) {
        throw core::InputError({file},
                               "a campaign is reported alone; `lockstep merge` joins several");
      } else {
        report_campaign(std::get<reports::CampaignSummary>(stored));
        return kExitSuccess;
      }
    }
    const core::SuiteResults joined = reports::combine(std::move(runs));
    if (const std::string missing = missing_shards(joined.shards); !missing.empty())
      print_error("the report lacks these shards: " + missing);
    Terminal terminal;
    reports_.write_report(joined, inputs_, terminal);
    return kExitSuccess;
  }

 private:
  void report_campaign(const reports::CampaignSummary& campaign) const {
    if (!reports_.json.empty() || !reports_.junit.empty()) {
      throw core::InputError({}, "--json and --junit are for runs; a campaign takes --html");
    }
    reports_.check({});
    Terminal().print(fmt::format("report: {}\n", reports::write_html(campaign, reports_.html)));
  }

  std::vector<std::string> inputs_;
  RunReports reports_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace lockstep::harness
