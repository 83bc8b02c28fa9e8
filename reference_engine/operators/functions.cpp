#include "reference_engine/operators/functions.h"

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/table.h"

namespace lockstep::reference {

Tensors multi_op(std::string_view name, std::initializer_list<Arg> args) {
  const Operator& target = operator_named(name);
  Args all;
  all.reserve(target.schema.parameters.size());
  all.assign(args);
  Runtime& runtime = (all[0].is_tensor() ? all[0].tensor() : tensors_in(all).at(0)).runtime();
  return runtime.call(target, std::move(all));
}

Tensor op(std::string_view name, std::initializer_list<Arg> args) {
  return multi_op(name, args).front();
}

Tensor operator+(Tensor a, const Arg& b) { return op("add.Tensor", {a, b}); }
Tensor operator-(Tensor a, const Arg& b) { return op("sub.Tensor", {a, b}); }
Tensor operator*(Tensor a, const Arg& b) { return op("mul.Tensor", {a, b}); }
Tensor operator/(Tensor a, const Arg& b) { return op("div.Tensor", {a, b}); }
Tensor operator-(Tensor a) { return op("neg", {a}); }

Tensor binary_op(std::string_view name, Tensor a, const Arg& b) {
  return op(std::string(name) + (b.is_tensor() ? ".Tensor" : ".Scalar"), {a, b});
}

Tensor square(Tensor tensor) { return tensor * tensor; }

Tensor masked(Tensor condition, Tensor tensor) {
  return op("where.ScalarOther", {condition, tensor, 0});
}

Tensor to_dtype(Tensor tensor, DType dtype) {
  return tensor.dtype() == dtype ? tensor : op("_to_copy", {tensor, dtype});
}

Tensor to_device(Tensor tensor, Device device) {
  if (tensor.device() == device) return tensor;
  return op("_to_copy", {tensor, tensor.dtype(), {}, device_argument(device)});
}

Arg device_argument(Device device) { return std::string(name_of(device)); }

Tensor contiguous(Tensor tensor) {
  return tensor.layout().is_contiguous() ? tensor : op("clone", {tensor, "contiguous_format"});
}

Tensor sum_to(Tensor tensor, const Shape& sizes) {
  if (tensor.sizes() == sizes) return tensor;
  if (sizes.empty()) return op("sum", {tensor});
  const std::int64_t leading = tensor.dim() - std::ssize(sizes);
  Shape dims;
  for (std::int64_t d = 0; d < tensor.dim(); ++d) {
    if (d < leading || (sizes[d - leading] == 1 && tensor.sizes()[d] != 1)) dims.push_back(d);
  }
  if (!dims.empty()) tensor = sum(tensor, dims, true);
  return leading > 0 ? op("view", {tensor, sizes}) : tensor;
}

Tensor reshape(Tensor tensor, Shape sizes) { return op("reshape", {tensor, std::move(sizes)}); }

Tensor sum(Tensor tensor, Shape dims, bool keepdim) {
  return op("sum.dim_IntList", {tensor, std::move(dims), keepdim});
}

Tensor zeros(Runtime& runtime, Shape sizes, DType dtype, Device device) {
  const Arg place = device == Device::kCpu ? Arg() : device_argument(device);
  return runtime.call("zeros", {std::move(sizes), dtype, {}, place});
}

Scalar item(Tensor tensor) {
  require(tensor.numel() == 1, "a Tensor with {} elements cannot be converted to Scalar",
          tensor.numel());
  return op("_local_scalar_dense", {tensor}).read().front();
}

}  // namespace lockstep::reference
