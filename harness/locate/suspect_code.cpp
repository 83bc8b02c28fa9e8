#include "harness/locate/suspect_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"
#include "harness/reproduce/reduction.h"

namespace lockstep::harness {
namespace {

constexpr int kMostRuns = 120;
constexpr double kMostSecondsForARun = 5;
constexpr std::size_t kMostNeighbours = 8;
constexpr std::size_t kMostFunctions = 10;

/// Keeps the programs that it compiles, and how they ended.
class Noting final : public core::Target {
 public:
  explicit Noting(std::shared_ptr<core::Target> target) : target_(std::move(target)) {}

  [[nodiscard]] const core::TargetInfo& info() const override { return target_->info(); }

  std::vector<core::Observation> run(const core::Request& request) override {
    std::vector<core::Observation> runs = target_->run(request);
    if (runs[0].counts.graphs > 0 && std::ranges::count(sources, request.source) == 0)
      sources.push_back(request.source);
    return runs;
  }

  std::vector<std::string> sources;

 private:
  std::shared_ptr<core::Target> target_;
};

std::vector<std::string> lines_run(const core::Case& test_case, core::Target& target,
                                   const core::JudgeOptions& judging) {
  core::Request request = core::request_for(test_case, judging);
  request.config = test_case.config;
  request.watch = core::Watch::end_only();
  request.confirming = request.traces_compiler = true;
  return std::move(target.run(request)[0].compiler_lines);
}

}  // namespace

void add_suspect_code(const core::Case& test_case, const core::Result& result, const Pair& pair,
                      const core::JudgeOptions& judging, core::Cause& cause) {
  core::JudgeOptions quickly = judging;
  quickly.confirm = quickly.goes_on = false;
  const core::Result staged = core::judge(test_case, *pair.baseline, *pair.target, quickly);
  if (symptom_of(staged) != symptom_of(result) || staged.seconds > kMostSecondsForARun) {
    cause.search.emplace_back(
        "The program is too slow to reduce here; `lockstep reduce` it first.");
    return;
  }
  const auto noting = std::make_shared<Noting>(pair.target);
  core::Case small = reduce_divergence(test_case, staged, {pair.baseline, noting}, judging,
                                       {.most_calls = kMostRuns})
                         .test_case;
  small.is_made = true;
  const std::vector<std::string> failing = lines_run(small, *pair.target, judging);
  std::set<std::string> suspects(failing.begin(), failing.end());
  std::size_t neighbours = 0;
  // The reducer's last candidates are the nearest to what it left.
  for (auto source = noting->sources.rbegin();
       source != noting->sources.rend() && neighbours < kMostNeighbours; ++source) {
    core::Case neighbour = small;
    neighbour.prelude.clear();
    neighbour.program.text = *source;
    if (core::judge(neighbour, *pair.baseline, *pair.target, quickly).verdict !=
        core::Verdict::kConforms) {
      continue;
    }
    ++neighbours;
    for (const std::string& line : lines_run(neighbour, *pair.target, judging))
      suspects.erase(line);
  }
  if (neighbours == 0 || suspects.empty()) {
    cause.search.emplace_back(
        neighbours == 0 ? "The reducer met no neighbour that compiles and conforms."
                        : "Conforming neighbours run every line of the compiler that it runs.");
    return;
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
}

}  // namespace lockstep::harness
