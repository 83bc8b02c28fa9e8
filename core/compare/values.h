#pragma once

#include <optional>
#include <utility>

#include "core/compare/comparator.h"

namespace lockstep::core {

struct ValueComparison {
  Spread spread;                              // also of what the tolerance lets pass
  std::optional<ValueDifference> difference;  // beyond the tolerance
  std::int64_t first_element = 0;
  double rtol = 0;
  double atol = 0;
  bool is_rounding = false;
};

/// Compares the data of two tensors of one shape. `wide` is the float64 run's, if there was one.
/// The last is as in CompareOptions.
ValueComparison compare_values(const TensorFacts& baseline, const TensorFacts& target,
                               const TensorFacts* wide, const Tolerance& tolerance,
                               bool tells_single_from_double = false);

/// A Python float or complex as a tensor without dimensions, so that the same rules apply.
std::optional<TensorFacts> as_tensor(const Node& scalar);

/// The same for both sides. Floats that float32 holds exactly came from such a tensor, and are it.
std::optional<std::pair<TensorFacts, TensorFacts>> as_tensors(const Node& baseline,
                                                              const Node& target);

}  // namespace lockstep::core
