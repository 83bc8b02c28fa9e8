#pragma once

#include <span>

#include "reference_engine/dispatch/operator.h"

namespace lockstep::reference {

inline constexpr std::size_t kMaxPointwiseInputs = 4;

/// `torch.result_type`, for any number of tensors and numbers.
DType result_type(std::span<const Arg> operands, DType default_dtype);

/// How one call of a pointwise operator computes.
struct PointwisePlan {
  Pointwise function;
  DType dtype;  ///< Tensors are cast to this before the function sees them.

  explicit PointwisePlan(const Call& call);
  /// What the function gets for argument `index`, which is a number or None.
  [[nodiscard]] Scalar number(const Call& call, std::size_t index) const;
};

/// How many leading arguments the scalar function reads.
std::size_t numeric_arguments(const Operator& op);

Layout pointwise_rule(const Call& call);
Elements pointwise_kernel(const Call& call, const Layout& result);

/// Integer arithmetic wraps around, so it is done unsigned.
constexpr std::uint64_t unsigned_of(std::int64_t value) {
  return static_cast<std::uint64_t>(value);
}
constexpr std::int64_t signed_of(std::uint64_t value) { return static_cast<std::int64_t>(value); }

// The parameters of scalar functions.
using Reals = const double*;
using Integers = const std::int64_t*;

}  // namespace lockstep::reference
