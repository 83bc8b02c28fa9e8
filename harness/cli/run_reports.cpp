#include "harness/cli/run_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>

#include "core/files.h"
#include "core/text.h"
#include "harness/cli/stored_files.h"
#include "reports/html.h"
#include "reports/json.h"
#include "reports/junit.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;
using core::Output;

constexpr const char* kMadeByRun = "run";
constexpr const char* kMadeByReport = "report";

/// The same for the same paths, in any order, also after the whole tree has moved.
std::string maker_of_merge(const std::vector<std::string>& paths, const std::string& json) {
  const fs::path output = core::identity_of(json);
  std::set<std::string> relative;
  for (const std::string& path : paths)
    relative.insert(fs::path(core::identity_of(path)).lexically_relative(output.parent_path()));
  relative.erase(output.filename());
  relative.erase(".");
  return "merge-" + core::checksum_of(core::join({relative.begin(), relative.end()}, "\n"));
}

void check_holds_all(const core::SuiteResults& joined, const std::string& file) {
  const auto gist = [](const core::Result& result) {
    return std::tuple(result.case_name, reports::key_of(result.target),
                      reports::outcome_of(result));
  };
  std::set<decltype(gist({}))> held;
  for (const core::Result& result : joined.results) held.insert(gist(result));
  for (const core::Result& result : reports::read_results(file).results) {
    if (held.contains(gist(result))) continue;
    throw core::InputError(
        {file}, fmt::format("not replaced, since its result for `{}` on {} would be lost; move it "
                            "away or write elsewhere",
                            result.case_name, reports::label_of(result.target)));
  }
}

}  // namespace

void RunReports::check(const std::vector<std::string>& inputs) const {
  std::vector<Output> outputs;
  if (!html.empty()) outputs = reports::html_outputs(html);
  if (!json.empty()) outputs.push_back({json, Output::Kind::kResults});
  if (!junit.empty()) outputs.push_back({junit, Output::Kind::kJunit});
  core::check_outputs(outputs, inputs);
}

void RunReports::write(const core::SuiteResults& suite, const std::string& maker,
                       Terminal& terminal) const {
  if (!json.empty()) Output{json, Output::Kind::kResults, maker}.write(reports::to_json(suite));
  if (!junit.empty()) Output{junit, Output::Kind::kJunit}.write(reports::to_junit(suite));
  if (!html.empty()) terminal.print(fmt::format("report: {}\n", reports::write_html(suite, html)));
}

void RunReports::write_run(const core::SuiteResults& run, Terminal& terminal) const {
  RunReports written = *this;
  if (run.results.empty() &&
      (run.interrupted || !run.errors.empty() || !run.target_errors.empty())) {
    const auto spare = [](std::string& name, std::string_view inside) {
      if (name.empty() || !Output{name + std::string(inside)}.is_occupied()) return;
      print_error(name + ": no case ran, so it still holds the results of an earlier run");
      name.clear();
    };
    spare(written.json, "");
    spare(written.junit, "");
    spare(written.html, "/index.html");
  }
  written.write(run, kMadeByRun, terminal);
}

void RunReports::write_report(const core::SuiteResults& joined,
                              const std::vector<std::string>& paths, Terminal& terminal) const {
  check(files_to_join(paths));
  const bool is_among_inputs = files_to_join(paths) != RunReports().files_to_join(paths);
  check_join(joined, is_among_inputs ? std::nullopt : std::optional<std::string>(kMadeByReport));
  write(joined, kMadeByReport, terminal);
}

void RunReports::write_merge(const core::SuiteResults& joined,
                             const std::vector<std::string>& paths, Terminal& terminal) const {
  check(files_to_join(paths));
  const std::string maker = maker_of_merge(paths, json);
  check_join(joined, maker);
  write(joined, maker, terminal);
}

void RunReports::check_join(const core::SuiteResults& joined,
                            const std::optional<std::string>& superseded_maker) const {
  if (const Output earlier{json, Output::Kind::kResults}; !json.empty() && earlier.is_occupied()) {
    const std::string earlier_maker = earlier.earlier_maker();
    if (earlier_maker == kMadeByRun) {
      throw core::InputError(
          {json},
          "not replaced, since it holds a run's own results; move it away or write elsewhere");
    }
    if (earlier_maker != superseded_maker) check_holds_all(joined, json);
  }
}

std::vector<std::string> RunReports::files_to_join(const std::vector<std::string>& paths) const {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    for (std::string& file : json_files(path)) {
      if (json.empty() || core::identity_of(file) != core::identity_of(json))
        files.push_back(std::move(file));
    }
  }
  if (files.empty())
    throw core::InputError({json}, "not replaced, since it is an input; write elsewhere");
  return files;
}

}  // namespace lockstep::harness
