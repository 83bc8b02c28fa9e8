#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reference_engine/tensor/dtype.h"

namespace lockstep::reference {

/// A Python number, or one element of a tensor. Kernels compute on these, in 64 bits, and the
/// result is rounded when it is stored: so no kernel is instantiated per dtype.
class Scalar {
 public:
  // NOLINTBEGIN(google-explicit-constructor): numbers are scalars.
  Scalar() : integer_(0) {}
  Scalar(bool value) : integer_(value ? 1 : 0), category_(Category::kBool) {}
  Scalar(int value) : integer_(value) {}
  Scalar(std::int64_t value) : integer_(value) {}
  Scalar(double value) : real_(value), category_(Category::kFloating) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] Category category() const { return category_; }
  [[nodiscard]] bool is_floating() const { return category_ == Category::kFloating; }
  [[nodiscard]] bool is_nan() const { return is_floating() && real_ != real_; }
  [[nodiscard]] bool truth() const { return is_floating() ? real_ != 0 : integer_ != 0; }
  [[nodiscard]] double real() const {
    return is_floating() ? real_ : static_cast<double>(integer_);
  }
  [[nodiscard]] std::int64_t integer() const { return is_floating() ? truncated() : integer_; }

  /// The value after a cast: floats round and integers wrap around.
  [[nodiscard]] Scalar to(DType dtype) const;
  /// As `to`, but a value out of range raises, as it does for a number passed to `fill_`.
  [[nodiscard]] Scalar checked_to(DType dtype) const;

  static Scalar load(const std::byte* address, DType dtype);
  void store(std::byte* address, DType dtype) const;

  /// Same category and same bits, so NaN equals itself and 0.0 differs from -0.0.
  [[nodiscard]] bool identical(const Scalar& other) const;
  [[nodiscard]] std::string str() const;

 private:
  [[nodiscard]] std::int64_t truncated() const;

  union {
    std::int64_t integer_;
    double real_;
  };
  Category category_ = Category::kInteger;
};

/// Floating if either side is; otherwise integer, wrapping around.
Scalar operator+(Scalar a, Scalar b);
Scalar operator-(Scalar a, Scalar b);
Scalar operator*(Scalar a, Scalar b);
bool operator<(Scalar a, Scalar b);
bool operator==(Scalar a, Scalar b);

/// The elements of a tensor in row-major order.
using Elements = std::vector<Scalar>;

}  // namespace lockstep::reference
