#pragma once

#include <span>

#include "reference_engine/tensor/tensor.h"

/// Ways for kernels to read their inputs.
namespace lockstep::reference {

using Lane = std::span<const Scalar>;

/// A tensor's elements, grouped so that each lane runs over the chosen dimensions.
class Lanes {
 public:
  Lanes(Tensor tensor, const std::vector<bool>& dims);
  Lanes(Tensor tensor, std::int64_t dim);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t length() const { return length_; }
  Lane operator[](std::int64_t index) const {
    return Lane(elements_).subspan(index * length_, length_);
  }
  void cast_to(DType dtype);

 private:
  Elements elements_;
  std::int64_t count_ = 1;
  std::int64_t length_ = 1;
};

/// Puts elements that were made lane by lane along `dim` into the row-major order of `sizes`.
Elements from_lanes(const Elements& elements, const Shape& sizes, std::int64_t dim);

Elements read_broadcast(Tensor tensor, const Shape& sizes);
Elements cast(Elements elements, DType dtype);
/// The dtype that a run computes in when the program asks for `dtype`.
DType working_dtype(const Runtime& runtime, DType dtype);

}  // namespace lockstep::reference
