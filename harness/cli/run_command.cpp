#include <fmt/core.h>

#include <filesystem>

#include "core/files.h"
#include "core/text.h"
#include "harness/cli/command.h"
#include "harness/cli/run_reports.h"
#include "harness/cli/stored_files.h"
#include "harness/suite/result_text.h"
#include "harness/suite/shard.h"
#include "harness/suite/suite_runner.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;

class RunCommand final : public Command {
 public:
  explicit RunCommand(bool locates) : locates_(locates) {}

  Usage usage() override {
    Usage usage{
        "run",
        "Run cases on a baseline and on targets, and report the differences",
        {"lockstep run cases/ --target torch:aot_eager --python .venv/bin/python --html out/",
         "lockstep run script.py --target torch:inductor --target torch:my_package.backend:compile",
         "lockstep run cases/ --target torch --device lazy --tag device"},
        {{"paths", &paths_, "PATH...", "Case files, Python scripts, or folders of them", true},
         {"--json", &reports_.json, "FILE", "Write the results as JSON"},
         {"--junit", &reports_.junit, "FILE", "Write the results as JUnit XML"},
         {"--html", &reports_.html, "DIR", "Write an HTML report"},
         {"--known", &known_file_, "FILE",
          "Known failures (default: the nearest known-failures.yaml above each case)"},
         {"--no-known", &ignore_known_, "", "Use no known failures"},
         {"--update-known", &settings_.update_known, "",
          "Make the known failures say what happened"},
         {"--shard", &shard_, "I/N", "Run the I-th of N parts, counting from 1"},
         {"-v,--verbose", &settings_.verbose, "", "Show the details of known failures too"}}};
    if (locates_) {
      usage.name = "locate";
      usage.summary = "Run cases, and find the stage, node and pass that cause each divergence";
      usage.examples = {"lockstep locate model.py --target torch:inductor --html out/"};
      usage.arguments.push_back(
          {"--out", &folder_, "DIR",
           "For a case of each wrong node (default: `located` in the --html folder, else here)"});
      usage.arguments.push_back(
          {"--quick", &settings_.stops_at_node, "", "Find the stage and the node, and no more"});
    }
    usage.add_selection(selection_);
    usage.add_target_options(settings_.targets);
    return usage;
  }

  int run() override {
    check_usage();
    const Suite suite = selected_suite();
    std::vector<std::string> inputs = files_of(suite.cases);
    inputs.push_back(known_file_);
    reports_.check(inputs);
    settings_.targets.judge.keep_graphs = !reports_.html.empty() || !reports_.json.empty();
    if (locates_)
      settings_.locates_into =
          folder_.empty() ? (fs::path(reports_.html) / "located").string() : folder_;
    const fs::path first = paths_[0];
    KnownFailureFiles known(known_file_, fs::is_directory(first) ? first : first.parent_path());
    Terminal terminal;
    core::SuiteResults run =
        run_suite(suite, settings_, ignore_known_ ? nullptr : &known, terminal);
    if (const Shard shard = Shard::parse(shard_); shard.count > 1) run.shards = {shard.text()};

    terminal.print(summary_text(run));
    reports_.write_run(run, terminal);
    for (const std::string& file : known.save()) terminal.print(fmt::format("updated {}\n", file));
    return exit_status(run);
  }

 private:
  void check_usage() const {
    plan_pairs(settings_.targets);
    if (ignore_known_ && (settings_.update_known || !known_file_.empty())) {
      throw core::InputError({}, "--no-known goes with neither --known nor --update-known");
    }
    check_known_file(known_file_, settings_.update_known);
  }

  [[nodiscard]] Suite selected_suite() const {
    const Shard shard = Shard::parse(shard_);
    Suite suite = discover(paths_, selection_);
    // A file of known failures is no case, whatever its name.
    std::erase_if(suite.errors, [&](const core::CaseError& error) {
      std::error_code ignored;
      return fs::equivalent(error.where.file, known_file_, ignored);
    });
    if (suite.cases.empty() && suite.errors.empty()) {
      throw core::InputError({}, "no case is selected; `lockstep list` shows what there is");
    }
    for (const core::CaseError& error : suite.errors) print_error(error_text(error));
    std::uint64_t position = 0;
    std::erase_if(suite.cases, [&](const core::Case&) { return !shard.owns(position++); });
    if (suite.cases.empty() && position > 0)
      print_error(
          fmt::format("the shard {} has none of the {}", shard_, core::counted(position, "case")));
    return suite;
  }

  bool locates_;
  std::string folder_;
  std::vector<std::string> paths_;
  Selection selection_;
  SuiteSettings settings_;
  RunReports reports_;
  std::string known_file_;
  std::string shard_;
  bool ignore_known_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(false); }
std::unique_ptr<Command> make_locate_command() { return std::make_unique<RunCommand>(true); }

}  // namespace lockstep::harness
