#pragma once

#include <optional>

#include "core/case.h"
#include "core/observation.h"
#include "core/result.h"

namespace lockstep::core {

struct ValueMismatch {
  ValueDifference difference;
  std::int64_t first_element = 0;
  double rtol = 0;
  double atol = 0;
  bool could_be_rounding = false;  // only finite floats differ, so a float64 run can decide
  bool is_rounding = false;
};

/// Compares the data of two tensors of one shape. `wide` is the float64 run's, if there was one.
std::optional<ValueMismatch> compare_values(const TensorFacts& baseline, const TensorFacts& target,
                                            const TensorFacts* wide, const Tolerance& tolerance);

/// A Python float or complex as a tensor without dimensions, so that the same rules apply.
std::optional<TensorFacts> as_tensor(const Node& scalar);

}  // namespace lockstep::core
