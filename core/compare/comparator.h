#pragma once

#include <string>
#include <vector>

#include "core/case.h"
#include "core/observation.h"
#include "core/result.h"

namespace lockstep::core {

struct CompareOptions {
  Tolerance tolerance;
  bool strict = false;
  /// How a message names each side.
  std::string on_baseline = "in eager";
  std::string on_target = "when compiled";
  /// Where these differ, a name of the one device equals a name of the other.
  std::string baseline_device = "cpu";
  std::string target_device = "cpu";
};

struct Comparison {
  /// Those of the first snapshot that differs, the most telling first. `source_line` is set;
  /// `where` and `statement` are left to the caller, who has the case.
  std::vector<Divergence> divergences;
  std::vector<Divergence> tolerated;
  int statement = -1;          // after which they differ
  int earlier_statement = -1;  // the last after which they were seen to agree
  bool uses_history = false;   // a divergence needs that earlier snapshot to be seen
  bool wants_float64 = false;  // a divergence may be rounding
};

/// Compares the snapshots that both runs took. `wide` is a float64 run of the baseline.
Comparison compare_snapshots(const Observation& baseline, const Observation& target,
                             const Observation* wide, const CompareOptions& options);

}  // namespace lockstep::core
