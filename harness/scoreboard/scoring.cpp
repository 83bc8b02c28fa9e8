#include "harness/scoreboard/scoring.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/case_file.h"
#include "harness/reproduce/reduction.h"
#include "harness/reproduce/repro.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

using core::Verdict;
using reports::Outcome;

/// A program of one call starts small, and an error seldom needs its values.
constexpr int kMostRunsForWrong = 30;
constexpr int kMostRunsForError = 6;

class TakingTurns final : public core::Target {
 public:
  TakingTurns(core::Target& target, const core::Turn& turn) : target_(target), turn_(turn) {}

  [[nodiscard]] const core::TargetInfo& info() const override { return target_.info(); }

  std::vector<core::Observation> run(const core::Request& given) override {
    core::Request request = given;
    request.turn = turn_;
    return target_.run(request);
  }

 private:
  core::Target& target_;
  const core::Turn& turn_;
};

/// The liberties of a target that leave values uncompared.
constexpr std::array<std::pair<const char*, const char*>, 2> kDoubts = {{
    {"signs", "this target may choose other signs, so the vectors were not compared"},
    {"random-draws", "this target draws other random numbers, so values were not compared"},
}};

/// Why a result that conforms says nothing of its operator. Empty if it does.
std::string doubt_of(const core::Result& result) {
  if (result.verdict != Verdict::kConforms) return {};
  if (result.compiled_nothing()) return "it leaves nothing to compile";
  for (const auto& [liberty, doubt] : kDoubts)
    if (std::ranges::count(result.not_compared, liberty) > 0) return doubt;
  return {};
}

Outcome outcome_of(const core::Result& result) {
  switch (result.verdict) {
    case Verdict::kConforms:
      return doubt_of(result).empty() ? Outcome::kConforms : Outcome::kUntested;
    case Verdict::kDiverges:
      return result.severity == core::Severity::kSilent  ? Outcome::kWrong
             : result.severity == core::Severity::kCrash ? Outcome::kCrashes
                                                         : Outcome::kRefused;
    case Verdict::kUnsupported:
      return Outcome::kRefused;
    default:
      return Outcome::kUntested;
  }
}

struct Trial {
  core::Case test_case;
  core::Result result;

  [[nodiscard]] Outcome outcome() const { return outcome_of(result); }
};

class Scorer {
 public:
  Scorer(reports::Cell& cell, const Scoring& scoring) : cell_(cell), scoring_(scoring) {}

  void score(const CellPrograms& programs, const core::Turn& turn) {
    TakingTurns target(*scoring_.pair.target, turn);
    const Trial together = judge(case_of(programs.together), target, false);
    if (together.outcome() == Outcome::kConforms) return record(together);
    // One call that raises would hide another that is wrong.
    std::vector<Trial> trials;
    for (const std::string& program : programs.apart) {
      if (program == programs.together) continue;
      trials.push_back(judge(case_of(program), target, false));
      if (trials.back().outcome() == Outcome::kWrong) break;
    }
    trials.push_back(together);
    const Trial& worst = *std::ranges::min_element(trials, {}, &Trial::outcome);
    if (worst.result.verdict != Verdict::kDiverges) return record(worst);
    if (worst.outcome() != Outcome::kRefused) return record(reduced(worst));
    // A compiler may refuse hundreds of operators, and says why itself.
    record(judge(as_stored(worst.test_case, worst.result), target, false));
  }

 private:
  [[nodiscard]] core::Case case_of(const std::string& program) const {
    const std::string name = cell_.op + "-" + cell_.dtype;
    return {.name = name, .program = {program, {name, 1}}};
  }

  Trial judge(const core::Case& test_case, core::Target& target, bool confirm) const {
    core::JudgeOptions options = scoring_.judging;
    options.confirm = confirm;
    return {test_case, core::judge(test_case, *scoring_.pair.baseline, target, options)};
  }

  /// So that a result's lines are those of the file.
  [[nodiscard]] core::Case as_stored(core::Case test_case, const core::Result& result) const {
    test_case.about = reports::account_of(result);
    return core::parse_cases(core::to_yaml(test_case), cell_.case_file())[0];
  }

  /// Confirmed in a fresh process. A difference that is gone there is no pass.
  [[nodiscard]] Trial reduced(const Trial& trial) const {
    std::vector candidates = {trial.test_case};
    // Each step towards a smaller hang would cost a whole timeout.
    if (trial.result.divergences[0].mismatch.kind != core::Kind::kHang) {
      const int runs = trial.outcome() == Outcome::kWrong ? kMostRunsForWrong : kMostRunsForError;
      const ReducedCase small = reduce_divergence(trial.test_case, trial.result, scoring_.pair,
                                                  scoring_.judging, {.most_calls = runs});
      candidates.insert(candidates.begin(), small.test_case);
    }
    for (const core::Case& candidate : candidates) {
      Trial confirmed = judge(as_stored(candidate, trial.result), *scoring_.pair.target, true);
      if (confirmed.outcome() == trial.outcome()) return confirmed;
    }
    return {trial.test_case,
            {.verdict = Verdict::kFlaky,
             .reason = "it did not repeat: " + trial.result.divergences[0].message}};
  }

  void record(const Trial& trial) {
    cell_.outcome = trial.outcome();
    if (cell_.outcome == Outcome::kConforms) return;
    const std::string doubt = doubt_of(trial.result);
    cell_.reason = doubt.empty() ? reports::headline_of(trial.result) : doubt;
    if (cell_.outcome == Outcome::kUntested) return;
    cell_.case_yaml = core::to_yaml(trial.test_case);
    if (trial.result.divergences.empty()) return;
    core::Result& result = cell_.result.emplace(trial.result);
    result.about.clear();
    result.replay = fmt::format("lockstep run {} {}", cell_.case_file(), scoring_.replay_options);
    result.script = repro_script(trial.test_case, result);
  }

  reports::Cell& cell_;
  const Scoring& scoring_;
};

}  // namespace

void score(reports::Cell& cell, const CellPrograms& programs, const Scoring& scoring,
           const core::Turn& turn) {
  cell.samples = static_cast<int>(programs.apart.size());
  if (programs.apart.empty()) {
    cell.reason = "no sample runs eagerly and has one right answer";
    return;
  }
  Scorer(cell, scoring).score(programs, turn);
}

}  // namespace lockstep::harness
