#pragma once

#include <vector>

#include "reference_engine/tensor/layout.h"

namespace lockstep::reference::cuda {

/// How a kernel steps through a domain: `count` lanes of `length` elements, both in row-major
/// order. Each dimension costs it a division, so they are merged where every operand allows.
struct Walk {
  /// `in_lane` marks the dimensions that a lane runs over, and may be empty for none. Layouts are
  /// lined up with the end of `domain`, and repeat along a dimension of size 1.
  Walk(const Shape& domain, const std::vector<bool>& in_lane, const Layouts& operands);

  Shape sizes;  ///< Those that number the lanes, then from `lane_start` those of a lane.
  std::size_t lane_start = 0;
  std::vector<Shape> strides;  ///< Of each operand.
  std::int64_t count = 1;
  std::int64_t length = 1;
};

}  // namespace lockstep::reference::cuda
