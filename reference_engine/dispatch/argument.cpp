#include "reference_engine/dispatch/argument.h"

#include <utility>

namespace lockstep::reference {

Arg::Arg() = default;
Arg::Arg(Tensor tensor) {
  if (tensor) value_ = tensor;
}
Arg::Arg(Scalar scalar) : value_(scalar) {}
Arg::Arg(bool flag) : value_(Scalar(flag)) {}
Arg::Arg(int integer) : value_(Scalar(integer)) {}
Arg::Arg(std::int64_t integer) : value_(Scalar(integer)) {}
Arg::Arg(double real) : value_(Scalar(real)) {}
Arg::Arg(Shape integers) : value_(std::move(integers)) {}
Arg::Arg(Tensors tensors) : value_(std::move(tensors)) {}
Arg::Arg(DType dtype) : value_(dtype) {}
Arg::Arg(std::string text) : value_(std::move(text)) {}
Arg::Arg(const char* text) : value_(std::string(text)) {}

Arg::Arg(const Arg& other) = default;
Arg::Arg(Arg&& other) noexcept = default;
Arg& Arg::operator=(const Arg& other) = default;
Arg& Arg::operator=(Arg&& other) noexcept = default;
Arg::~Arg() = default;

Tensor Arg::tensor() const { return is_none() ? Tensor() : std::get<Tensor>(value_); }
Scalar Arg::scalar() const { return std::get<Scalar>(value_); }
const Shape& Arg::integers() const { return std::get<Shape>(value_); }
const Tensors& Arg::tensors() const { return std::get<Tensors>(value_); }
DType Arg::dtype() const { return std::get<DType>(value_); }
const std::string& Arg::text() const { return std::get<std::string>(value_); }

bool Arg::identical(const Arg& other) const {
  if (is_scalar() && other.is_scalar()) return scalar().identical(other.scalar());
  return value_ == other.value_;
}

std::string Arg::str() const {
  if (is_none()) return "None";
  if (is_tensor()) return "Tensor";
  if (is_tensors()) return "Tensor[]";
  if (is_scalar()) return scalar().str();
  if (is_integers()) return reference::str(integers());
  if (is_dtype()) return "torch." + std::string(name_of(dtype()));
  return "'" + text() + "'";
}

Tensors tensors_in(const Args& args) {
  Tensors found;
  for (const Arg& arg : args) {
    if (arg.is_tensor()) found.push_back(arg.tensor());
    if (!arg.is_tensors()) continue;
    for (const Tensor tensor : arg.tensors()) {
      if (tensor) found.push_back(tensor);
    }
  }
  return found;
}

Args map_tensors(Args args, const std::function<Tensor(Tensor)>& replace) {
  for (Arg& arg : args) {
    if (arg.is_tensor()) {
      arg = replace(arg.tensor());
    } else if (arg.is_tensors()) {
      Tensors list = arg.tensors();
      for (Tensor& tensor : list) {
        if (tensor) tensor = replace(tensor);
      }
      arg = std::move(list);
    }
  }
  return args;
}

}  // namespace lockstep::reference
