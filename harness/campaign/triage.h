#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "harness/campaign/records.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// Turns a divergence that the search met into one that can be handed over. Safe to use from
/// several threads.
class Triage {
 public:
  /// `pairs` is one target on each release; the search runs on the first.
  Triage(const TargetOptions& options, std::vector<PairSpec> pairs, const Workload& workload);

  [[nodiscard]] const Pair& searched() const { return searched_; }

  /// The first stage of the compiler that shows what `result` shows.
  std::string stage_of(const core::Case& test_case, const core::Result& result);

  /// Confirms, reduces and confirms again. Nothing if it does not repeat. `is_repeat` may end the
  /// reduction halfway.
  std::optional<Reduced> reduce(const Hit& hit,
                                const std::function<bool(const Signature&)>& is_repeat);

  /// Fills in which releases show it.
  void try_releases(Reduced& reduced);

 private:
  Pair start(const PairSpec& spec);
  [[nodiscard]] core::Result judge(const core::Case& test_case, const Pair& pair,
                                   bool confirm) const;

  core::JudgeOptions judging_;
  std::vector<PairSpec> specs_;
  std::mutex mutex_;
  TargetPool pool_;
  std::vector<Pair> started_;
  Pair searched_;
};

core::Case case_of(const Hit& hit);

}  // namespace lockstep::harness
