#pragma once

#include <initializer_list>
#include <string_view>

#include "reference_engine/dispatch/argument.h"

/// Calling operators from C++. Everything here dispatches, so it is recorded by autograd and
/// seen by subclasses and tracers.
namespace lockstep::reference {

/// Calls an operator by its full name, on the Runtime of its first tensor.
Tensor op(std::string_view name, std::initializer_list<Arg> args);
/// The same for an operator with several results.
Tensors multi_op(std::string_view name, std::initializer_list<Arg> args);

/// The right side is a tensor or a number.
Tensor operator+(Tensor a, const Arg& b);
Tensor operator-(Tensor a, const Arg& b);
Tensor operator*(Tensor a, const Arg& b);
Tensor operator/(Tensor a, const Arg& b);
Tensor operator-(Tensor a);

/// Calls `name.Tensor` or `name.Scalar`, as `b` is one or the other.
Tensor binary_op(std::string_view name, Tensor a, const Arg& b);
Tensor square(Tensor tensor);
/// `tensor` where `condition` holds, and zero elsewhere.
Tensor masked(Tensor condition, Tensor tensor);

/// These four return `tensor` itself when there is nothing to do.
Tensor to_dtype(Tensor tensor, DType dtype);
Tensor to_device(Tensor tensor, Device device);
Tensor contiguous(Tensor tensor);
/// Sums over the dimensions that broadcasting `sizes` to the tensor's would add.
Tensor sum_to(Tensor tensor, const Shape& sizes);

/// The `device` argument of an operator.
Arg device_argument(Device device);

Tensor reshape(Tensor tensor, Shape sizes);
Tensor sum(Tensor tensor, Shape dims, bool keepdim);
Tensor zeros(Runtime& runtime, Shape sizes, DType dtype, Device device);
/// The value of a tensor of one element.
Scalar item(Tensor tensor);

}  // namespace lockstep::reference
