#include <fmt/core.h>

#include "core/files.h"
#include "harness/cli/command.h"
#include "harness/cli/stored_files.h"
#include "harness/exit_status.h"
#include "harness/terminal.h"
#include "reports/html.h"
#include "reports/json.h"
#include "reports/junit.h"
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
             {"--html", &html_, "DIR", "Write an HTML report"},
             {"--json", &json_, "FILE", "Write the runs' results as one JSON file"},
             {"--junit", &junit_, "FILE", "Write the runs' results as JUnit XML"}}};
  }

  int run() override {
    if (html_.empty() && json_.empty() && junit_.empty()) {
      throw core::InputError({}, "say what to write: --html DIR, --json FILE or --junit FILE");
    }
    std::vector<std::string> files;
    for (const std::string& input : inputs_) {
      for (std::string& file : json_files(input)) files.push_back(std::move(file));
    }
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
    report_run(reports::combine(std::move(runs)));
    return kExitSuccess;
  }

 private:
  void report_campaign(const reports::CampaignSummary& campaign) const {
    if (!json_.empty() || !junit_.empty()) {
      throw core::InputError({}, "--json and --junit are for runs; a campaign takes --html");
    }
    announce(reports::write_html(campaign, html_));
  }

  void report_run(const core::SuiteResults& suite) const {
    if (!json_.empty()) core::write_file(json_, reports::to_json(suite));
    if (!junit_.empty()) core::write_file(junit_, reports::to_junit(suite));
    if (!html_.empty()) announce(reports::write_html(suite, html_));
  }

  static void announce(const std::string& index) {
    Terminal().print(fmt::format("report: {}\n", index));
  }

  std::vector<std::string> inputs_;
  std::string html_;
  std::string json_;
  std::string junit_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace lockstep::harness
