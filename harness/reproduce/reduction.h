#pragma once

// Reduces a case against real targets.

#include <functional>
#include <string>
#include <vector>

#include "core/judge.h"
#include "fuzz/reducer/reduce.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// What reduction must keep of a divergence, so that it does not slip to another bug: severity,
/// facet and, for an error, its words without the names, numbers and quotations in them.
std::string symptom_of(const core::Result& result);

struct ReducedCase : fuzz::Reduction {
  /// The candidates that compiled something and conformed. The last are the nearest.
  std::vector<core::Case> neighbours;
};

/// `result` is the case's divergence on `pair`. Candidates are judged without confirmation, so
/// judge the reduced case again. The hints and `find_statements` in `options` are filled in here.
/// Throws core::Interrupted, by when `on_smaller` has been given the best case so far.
ReducedCase reduce_divergence(const core::Case& test_case, const core::Result& result,
                              const Pair& pair, core::JudgeOptions judging,
                              fuzz::ReduceOptions options = {},
                              const std::function<void(const core::Case&)>& on_smaller = {});

}  // namespace lockstep::harness
