#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/compare/comparator.h"
#include "core/target.h"

namespace lockstep::core {

using Runs = std::vector<Observation>;  // one per rank

/// Compares a baseline with a target, and asks for the further runs that could explain what
/// differs: each only when it is needed. They may be of a whole program or of one call.
class Examination {
 public:
  /// Gives nothing for a run that cannot be had.
  using Looker = std::function<std::optional<Runs>(Look, const LookOptions&)>;

  Examination(Runs baseline, Runs target, Looker look, CompareOptions options);

  /// One comparison for each rank.
  std::vector<Comparison> conclude();

  /// Takes another run of the baseline as evidence of noise.
  void add_noise(const Runs& again);

  [[nodiscard]] const Runs& baseline() const { return baseline_; }
  [[nodiscard]] const Runs& target() const { return target_; }

 private:
  /// False if there is nothing more to learn.
  bool gather(const std::vector<Comparison>& comparisons);
  void widen();
  void nudge(double inexactness);
  void fetch(const std::vector<Comparison>& comparisons);

  Runs baseline_;
  Runs target_;
  Looker look_;
  CompareOptions options_;
  std::vector<Evidence> evidence_;  // by rank
  Runs wide_;
  LookOptions fetched_;  // the large tensors that are held just now
  bool has_widened_ = false;
  bool has_varied_ = false;
  int nudges_ = 0;
};

}  // namespace lockstep::core
