#include "harness/locate/suspect_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/text.h"

namespace lockstep::harness {
namespace {

constexpr int kMostRuns = 120;
constexpr double kRunsInATimeout = 24;  // so 5 s for each, unless --timeout is given
constexpr std::size_t kMostNeighbours = 8;
constexpr std::size_t kMostFunctions = 10;

}  // namespace

CompilerLines lines_run(const core::Case& test_case, core::Target& target,
                        const core::JudgeOptions& judging) {
  core::Request request = core::request_for(test_case, judging);
  request.config = test_case.config;
  request.watch = core::Watch::end_only();
  request.confirming = request.traces_compiler = request.is_made = true;
  CompilerLines lines = std::move(target.run(request)[0].compiler_lines);
  std::ranges::sort(lines);
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  return lines;
}

CompilerLines add_suspect_code(const ReducedCase& reduced, core::Target& target,
                               const core::JudgeOptions& judging, core::Cause& cause) {
  CompilerLines failing = lines_run(reduced.test_case, target, judging);
  const std::size_t neighbours = std::min(reduced.neighbours.size(), kMostNeighbours);
  std::set<std::string> suspects(failing.begin(), failing.end());
  for (const core::Case& neighbour : std::span(reduced.neighbours).last(neighbours)) {
    for (const std::string& line : lines_run(neighbour, target, judging)) suspects.erase(line);
  }
  if (neighbours == 0 || suspects.empty()) {
    cause.search.emplace_back(
        neighbours == 0 ? "The reducer met no neighbour that compiles and conforms."
                        : "Conforming neighbours run every line of the compiler that it runs.");
    return failing;
  }
  std::map<std::string, int> lines_by_function;
  for (const std::string& line : suspects) ++lines_by_function[line.substr(0, line.rfind(' '))];
  std::vector<std::string>& functions = cause.functions.emplace();
  for (const auto& [function, count] : lines_by_function) functions.push_back(function);
  std::ranges::stable_sort(functions, std::greater(),
                           [&](const std::string& name) { return lines_by_function[name]; });
  cause.search.push_back(fmt::format("Against {}, it alone runs lines of {}.",
                                     core::counted(neighbours, "conforming neighbour"),
                                     core::counted(functions.size(), "function")));
  functions.resize(std::min(functions.size(), kMostFunctions));
  return failing;
}

void add_suspect_code(const core::Case& test_case, const core::Result& result, const Pair& pair,
                      const core::JudgeOptions& judging, core::Cause& cause) {
  core::JudgeOptions quickly = judging;
  quickly.confirm = quickly.goes_on = false;
  const core::Result staged = core::judge(test_case, *pair.baseline, *pair.target, quickly);
  if (symptom_of(staged) != symptom_of(result) ||
      staged.seconds * kRunsInATimeout > judging.timeout_seconds) {
    cause.search.emplace_back(
        "The program is too slow to reduce here; `lockstep reduce` it first.");
    return;
  }
  add_suspect_code(reduce_divergence(test_case, staged, pair, judging, {.most_calls = kMostRuns}),
                   *pair.target, judging, cause);
}

}  // namespace lockstep::harness
