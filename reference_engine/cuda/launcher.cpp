#include "reference_engine/cuda/launcher.h"

#include <algorithm>
#include <bit>

#include "reference_engine/cuda/walk.h"
#include "reference_engine/operators/view_layouts.h"
#include "reference_engine/tensor/access.h"

namespace lockstep::reference::cuda {
namespace {

using kernel::Problem;
using kernel::Source;

static_assert(static_cast<std::size_t>(kernel::Type::kFloat64) + 1 == kAllDTypes.size());

kernel::Arguments arguments_for(const Launch& launch) {
  Layouts layouts;
  for (const Operand& operand : launch.operands) layouts.push_back(operand.layout);
  const Walk walk(launch.domain, launch.in_lane, layouts);
  const bool is_empty = walk.count == 0 || walk.length == 0;
  if (layouts.size() > kernel::kMostOperands ||
      (!is_empty && walk.sizes.size() > kernel::kMostDims)) {
    refuse("a call with this many dimensions or indices on cuda");
  }
  kernel::Arguments arguments{};
  arguments.count = walk.count;
  arguments.length = walk.length;
  arguments.lane_start = static_cast<int>(walk.lane_start);
  // Empty lanes have no sizes to divide by.
  const std::size_t rank = walk.length == 0 ? walk.lane_start : walk.sizes.size();
  if (walk.count == 0) return arguments;
  arguments.rank = static_cast<int>(rank);
  arguments.function = launch.function;
  arguments.operand_count = static_cast<int>(layouts.size());
  std::copy_n(walk.sizes.begin(), rank, arguments.sizes);
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    const Operand& from = launch.operands[i];
    kernel::Operand& to = arguments.operands[i];
    to = {.word = static_cast<long long>(from.word),
          .source = from.source,
          .type = static_cast<kernel::Type>(from.layout.dtype),
          .cast = static_cast<kernel::Type>(from.cast.value_or(from.layout.dtype)),
          .lowest = from.lowest,
          .limit = from.limit,
          .step = from.step};
    std::copy_n(walk.strides[i].begin(), rank, to.strides);
  }
  return arguments;
}

void raise_problem(Problem problem, ErrorKind out_of_range) {
  switch (problem) {
    case Problem::kNone:
      return;
    case Problem::kUndefinedCast:
      refuse("casting a float that is out of range to an integer, which PyTorch leaves undefined");
    case Problem::kUnordered:
      refuse("a maximum or minimum over ranks that hold NaN");
    case Problem::kTies:
      refuse("topk with ties, whose order PyTorch leaves open");
    case Problem::kTwoValues:
      refuse("writing two values to one index, which PyTorch leaves undefined");
    case Problem::kZeroDivision:
      fail(ErrorKind::kRuntime, "ZeroDivisionError");
    case Problem::kIndexOutOfRange:
      fail(out_of_range, "an index is out of bounds");
  }
}

}  // namespace

Operand Operand::in(const DeviceBuffer& buffer, const Layout& layout) {
  return Operand{.word = buffer.address(), .layout = layout}.viewed(layout);
}

Operand Operand::constant(Scalar value) {
  if (!value.is_floating()) {
    return {
        Source::kConstant, static_cast<std::uint64_t>(value.integer()), {.dtype = DType::kInt64}};
  }
  return {
      Source::kConstant, std::bit_cast<std::uint64_t>(value.real()), {.dtype = DType::kFloat64}};
}

Operand Operand::positions(const Shape& sizes, const Shape& strides) {
  return {Source::kPosition, 0, {sizes, strides, 0, DType::kInt64}};
}

Operand Operand::as(DType dtype) const {
  Operand result = *this;
  result.cast = dtype;
  return result;
}

Operand Operand::viewed(Layout view) const {
  Operand result = *this;
  view.dtype = layout.dtype;
  if (source == Source::kMemory) result.word += view.offset * size_of(view.dtype);
  view.offset = 0;
  result.layout = std::move(view);
  return result;
}

Operand Operand::reshaped(const Shape& sizes) const {
  return viewed(contiguous_layout(sizes, layout.dtype));
}

Operand Launcher::operand(Tensor tensor) {
  const Memory& memory = memory_of(tensor, tensor.layout());
  if (memory.device() == Device::kCuda) return Operand::in(memory.buffer(), tensor.layout());
  if (tensor.dim() == 0) return Operand::constant(tensor.read().front());
  Bytes unused;
  return upload(memory.read(unused), tensor.layout());
}

Operand Launcher::operand(const Arg& tensor_or_number) {
  return tensor_or_number.is_tensor() ? operand(tensor_or_number.tensor())
                                      : Operand::constant(tensor_or_number.scalar());
}

Operand Launcher::upload(const Bytes& bytes, const Layout& layout) {
  DeviceBuffer& buffer = *temporaries_.emplace_back(context_.allocate(std::ssize(bytes)));
  buffer.upload(bytes);
  return Operand::in(buffer, layout);
}

Operand Launcher::scratch(const Shape& sizes, DType dtype) {
  const Layout layout = contiguous_layout(sizes, dtype);
  runtime_.charge_work(layout.numel());
  return Operand::in(*temporaries_.emplace_back(context_.allocate(layout.numel() * size_of(dtype))),
                     layout);
}

Operand Launcher::accumulator(const Shape& sizes, DType dtype) {
  return scratch(sizes, is_floating(dtype) ? DType::kFloat64 : DType::kInt64);
}

void Launcher::copy(const Operand& to, const Operand& from) {
  run_pointwise(kernel::kCopy, to, {from});
}

void Launcher::map(std::string_view function, const Operand& to, const Operands& inputs) {
  const std::optional<int> number = find_pointwise_function(function);
  if (!number) refuse("{} on cuda", function);
  run_pointwise(*number, to, inputs);
}

void Launcher::run_pointwise(int function, const Operand& to, Operands inputs) {
  inputs.insert(inputs.begin(), to);
  run({.kernel = KernelId::kPointwise,
       .function = function,
       .domain = to.layout.sizes,
       .operands = std::move(inputs),
       .is_serial = may_overlap_itself(to.layout)});
}

void Launcher::fold(kernel::Fold fold, const Operand& to, const std::vector<bool>& in_lane,
                    const Operands& inputs) {
  const Shape& domain = inputs.front().layout.sizes;
  Shape kept = domain;
  for (std::size_t d = 0; d < kept.size(); ++d) kept[d] = in_lane[d] ? 1 : kept[d];
  Operands operands = inputs;
  operands.insert(operands.begin(), to.reshaped(kept));
  run({KernelId::kReduce, static_cast<int>(fold), domain, in_lane, std::move(operands)});
}

void Launcher::run(const Launch& launch) {
  kernel::Arguments arguments = arguments_for(launch);
  if (arguments.count == 0) return;
  runtime_.charge_work(arguments.count);
  const Grid grid = launch.is_serial ? Grid() : Grid::covering(arguments.count);
  raise_problem(context_.launch(launch.kernel, grid, arguments), launch.out_of_range);
}

}  // namespace lockstep::reference::cuda
