#pragma once

#include <string>
#include <variant>
#include <vector>

#include "reference_engine/tensor/tensor.h"

namespace lockstep::reference {

/// One argument of an operator. Integers, floats and flags are all Scalars; a device, a layout or
/// a memory format is its name.
class Arg {
 public:
  // NOLINTBEGIN(google-explicit-constructor): calls list their arguments in braces.
  Arg();               ///< None.
  Arg(Tensor tensor);  ///< None if the tensor is null.
  Arg(Scalar scalar);
  Arg(bool flag);
  Arg(int integer);
  Arg(std::int64_t integer);
  Arg(double real);
  Arg(Shape integers);
  Arg(Tensors tensors);
  Arg(DType dtype);
  Arg(std::string text);
  Arg(const char* text);
  // NOLINTEND(google-explicit-constructor)

  // Out of line, because hundreds of call sites would otherwise each inline the variant.
  Arg(const Arg& other);
  Arg(Arg&& other) noexcept;
  Arg& operator=(const Arg& other);
  Arg& operator=(Arg&& other) noexcept;
  ~Arg();

  [[nodiscard]] bool is_none() const { return std::holds_alternative<std::monostate>(value_); }
  [[nodiscard]] bool is_tensor() const { return std::holds_alternative<Tensor>(value_); }
  [[nodiscard]] bool is_scalar() const { return std::holds_alternative<Scalar>(value_); }
  [[nodiscard]] bool is_integers() const { return std::holds_alternative<Shape>(value_); }
  [[nodiscard]] bool is_tensors() const { return std::holds_alternative<Tensors>(value_); }
  [[nodiscard]] bool is_dtype() const { return std::holds_alternative<DType>(value_); }

  /// Null for None.
  [[nodiscard]] Tensor tensor() const;
  [[nodiscard]] Scalar scalar() const;
  [[nodiscard]] std::int64_t integer() const { return scalar().integer(); }
  [[nodiscard]] double real() const { return scalar().real(); }
  [[nodiscard]] bool flag() const { return scalar().truth(); }
  [[nodiscard]] const Shape& integers() const;
  [[nodiscard]] const Tensors& tensors() const;
  [[nodiscard]] DType dtype() const;
  [[nodiscard]] const std::string& text() const;

  [[nodiscard]] DType dtype_or(DType fallback) const { return is_none() ? fallback : dtype(); }
  [[nodiscard]] std::int64_t integer_or(std::int64_t fallback) const {
    return is_none() ? fallback : integer();
  }

  /// Tensors compare by identity and numbers by their bits.
  [[nodiscard]] bool identical(const Arg& other) const;
  /// As Python source; tensors are only named as such.
  [[nodiscard]] std::string str() const;

 private:
  std::variant<std::monostate, Tensor, Scalar, Shape, Tensors, DType, std::string> value_;
};
using Args = std::vector<Arg>;

/// Every tensor in `args`, those in lists too, in order.
Tensors tensors_in(const Args& args);
/// `args` with each of those tensors replaced.
Args map_tensors(Args args, const std::function<Tensor(Tensor)>& replace);

}  // namespace lockstep::reference
