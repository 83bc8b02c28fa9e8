#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "fuzz/generator/generator.h"
#include "harness/campaign/records.h"
#include "harness/locate/suspect_code.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// Turns a divergence that the search met into one that can be handed over. Safe to use from
/// several threads.
class Triage {
 public:
  /// `pairs` is one target on each release; the search runs on the first.
  Triage(const TargetOptions& options, std::vector<PairSpec> pairs, const Workload& workload);

  [[nodiscard]] const Pair& searched() const { return searched_; }

  /// What is to be reduced of a program that diverged: those of its parts that do so alone, or
  /// else itself. Each has its stage, and in a back end its wrong node, by which repeats are known.
  std::vector<Hit> hits_in(const fuzz::Generated& program, const core::Result& result);

  /// Confirms, reduces, confirms again and finds the cause. Nothing if it does not repeat.
  /// Once it `must_stop`, the smallest program so far is taken.
  std::optional<Reduced> reduce(const Hit& hit, const std::function<bool()>& must_stop);

  /// Finds the cause of a program that was reduced earlier, if it still shows the same.
  void blame_again(Reduced& reduced);

  /// The time that went to stages and causes since this was last asked.
  double take_blame_seconds() { return blame_seconds_.exchange(0); }

  /// Fills in which releases show it.
  void try_releases(Reduced& reduced);

 private:
  Pair start(const PairSpec& spec);
  [[nodiscard]] core::Result judge(const core::Case& test_case, const Pair& pair,
                                   bool confirm) const;
  Hit hit_of(const fuzz::Generated& program, core::Result result);
  /// Fills in the result's cause and the signature.
  void blame(const ReducedCase& small, Reduced& reduced);
  const CompilerLines& usual_lines(const std::string& stage);

  core::JudgeOptions judging_;
  std::vector<PairSpec> specs_;
  std::mutex mutex_;
  TargetPool pool_;
  std::vector<Pair> started_;
  Pair searched_;
  std::map<std::string, CompilerLines> usual_lines_;  // by stage
  std::atomic<double> blame_seconds_ = 0;
};

core::Case case_of(const Hit& hit);

}  // namespace lockstep::harness
