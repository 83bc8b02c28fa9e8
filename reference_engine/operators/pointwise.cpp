#include "reference_engine/operators/pointwise.h"

#include <array>
#include <limits>

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/lanes.h"

namespace lockstep::reference {
namespace {

using MaybeDType = std::optional<DType>;

void promote_into(MaybeDType& total, DType dtype) {
  total = total ? promote_types(*total, dtype) : dtype;
}

/// A lower-ranking operand counts only if it belongs to a higher category.
MaybeDType combine(MaybeDType higher, MaybeDType lower) {
  if (!higher || !lower) return higher ? higher : lower;
  return category_of(*lower) > category_of(*higher) ? lower : higher;
}

DType dtype_of_number(Scalar number, DType default_dtype) {
  if (number.category() == Category::kBool) return DType::kBool;
  return number.is_floating() ? default_dtype : DType::kInt64;
}

std::size_t first_promoted(const Pointwise& function) {
  return function.promotion == Promotion::kSelect ? 1 : 0;
}

template <typename T, typename Function>
Elements map_columns(const std::vector<Elements>& columns, std::int64_t count,
                     T (Scalar::*get)() const, Function function) {
  Elements results(count);
  std::array<T, kMaxPointwiseInputs> x{};
  for (std::int64_t i = 0; i < count; ++i) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      x[c] = (columns[c][columns[c].size() == 1 ? 0 : i].*get)();
    }
    results[i] = function(x.data());
  }
  return results;
}

}  // namespace

DType result_type(std::span<const Arg> operands, DType default_dtype) {
  MaybeDType dimensioned;
  MaybeDType zero_dim;
  MaybeDType numbers;
  for (const Arg& operand : operands) {
    if (operand.is_scalar()) {
      promote_into(numbers, dtype_of_number(operand.scalar(), default_dtype));
    } else if (operand.is_tensor()) {
      promote_into(operand.tensor().dim() > 0 ? dimensioned : zero_dim, operand.tensor().dtype());
    }
  }
  return combine(dimensioned, combine(zero_dim, numbers)).value_or(default_dtype);
}

PointwisePlan::PointwisePlan(const Call& call) : function(*call.op.pointwise) {
  if (function.variant != nullptr) function = function.variant(call);
  const DType default_dtype = call.runtime.modes.default_dtype;
  const auto operands = std::span(call.args).first(function.operands);
  dtype = result_type(operands.subspan(first_promoted(function)), default_dtype);
  if (function.promotion == Promotion::kIntToFloat && !is_floating(dtype)) dtype = default_dtype;
  dtype = working_dtype(call.runtime, dtype);
}

Scalar PointwisePlan::number(const Call& call, std::size_t index) const {
  if (call[index].is_none()) {  // A missing bound of `clamp`.
    const bool upper = call.op.schema.parameters[index].name == "max";
    using Limits = std::numeric_limits<std::int64_t>;
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    if (is_floating(dtype)) return upper ? kInfinity : -kInfinity;
    return upper ? Limits::max() : Limits::min();
  }
  const bool precise =
      index >= function.operands || (index == 1 && function.keeps_number_precision);
  return call[index].scalar().to(precise && is_reduced_precision(dtype) ? DType::kFloat32 : dtype);
}

std::size_t numeric_arguments(const Operator& op) {
  const std::vector<Parameter>& parameters = op.functional->schema.parameters;
  return parameters.size() - (parameters.back().type == ParameterType::kString ? 1 : 0);
}

Layout pointwise_rule(const Call& call) {
  const PointwisePlan plan(call);
  const Pointwise& function = plan.function;
  Layouts operands;
  for (std::size_t i = 0; i < function.operands; ++i) {
    if (!call[i].is_tensor()) {
      if (call.op.schema.parameters[i].type == ParameterType::kOperand) operands.emplace_back();
      continue;
    }
    // PyTorch casts an operand to a temporary, whose strides then count in its place.
    const Layout& layout = call[i].tensor().layout();
    const bool is_cast = layout.dtype != plan.dtype && i >= first_promoted(function);
    operands.push_back(is_cast ? preserved_layout(layout, plan.dtype) : layout);
  }
  const bool is_predicate = function.promotion == Promotion::kPredicate;
  Layout result = pointwise_layout(operands, is_predicate ? DType::kBool : plan.dtype);

  const bool accepted =
      is_floating(plan.dtype)
          ? function.real != nullptr
          : function.integer != nullptr && (function.takes_bool || plan.dtype != DType::kBool);
  if (!accepted) {
    // With a tensor to write, which of its checks PyTorch reaches first varies by operator.
    if (call.op.effect != Effect::kFresh && function.rejection != ErrorKind::kRuntime) {
      refuse("{} for {}", call.op.name, name_of(plan.dtype));
    }
    fail(function.rejection, "\"{}\" not implemented for '{}'", call.op.schema.name,
         name_of(plan.dtype));
  }
  return result;
}

Elements pointwise_kernel(const Call& call, const Layout& result) {
  const PointwisePlan plan(call);
  std::vector<Elements> columns(numeric_arguments(call.op));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!call[i].is_tensor()) {
      columns[i] = {plan.number(call, i)};
      continue;
    }
    const Tensor tensor = call[i].tensor();
    columns[i] = read_broadcast(tensor, result.sizes);
    if (tensor.dtype() != plan.dtype) columns[i] = cast(std::move(columns[i]), plan.dtype);
  }
  return is_floating(plan.dtype)
             ? map_columns(columns, result.numel(), &Scalar::real, plan.function.real)
             : map_columns(columns, result.numel(), &Scalar::integer, plan.function.integer);
}

}  // namespace lockstep::reference
