#include "reference_engine/cuda/operators.h"

#include <algorithm>

#include "reference_engine/operators/pointwise.h"
#include "reference_engine/operators/view_layouts.h"

namespace lockstep::reference::cuda {
namespace {

std::string function_of(const DeviceCall& c, const PointwisePlan& plan) {
  const Call& call = c.call;
  if (c.name() == "floor_divide") return "div floor";
  if (c.name() == "bitwise_not" && plan.dtype == DType::kBool) return "logical_not";
  if (c.name() == "pow" && call[1].is_scalar() && plan.number(call, 1) == 0.5) return "sqrt";
  const std::size_t count = numeric_arguments(call.op);
  if (count == call.op.functional->schema.parameters.size() || call[count].is_none()) {
    return c.name();
  }
  const std::string function = c.name() + " " + call[count].text();
  const bool is_float64 =
      result_type(std::span(call.args).first(count), DType::kFloat32) == DType::kFloat64;
  return function == "div trunc" && is_float64 ? function + " float64" : function;
}

void pointwise(DeviceCall& c) {
  const PointwisePlan plan(c.call);
  Operands inputs;
  for (std::size_t i = 0; i < numeric_arguments(c.call.op); ++i) {
    inputs.push_back(c.call[i].is_tensor() ? c.input(i).as(plan.dtype)
                                           : Operand::constant(plan.number(c.call, i)));
  }
  c.map(function_of(c, plan), c.result(), inputs);
}

const KernelTable::Entry& kernel_for(const Operator& op) {
  static constexpr KernelTable::Entry kPointwise{pointwise, true};
  static const KernelTable kTable = [] {
    KernelTable table;
    add_copies(table);
    add_indexing(table);
    add_lanes(table);
    add_products(table);
    return table;
  }();
  const KernelTable::Entry* entry =
      op.pointwise ? &kPointwise : kTable.find(op.functional->schema.name);
  if (entry == nullptr) refuse("{} on cuda", op.name);
  return *entry;
}

/// On the host a kernel reads all its inputs, and raises, before anything is written. A kernel here
/// may write a result directly only where that would look the same.
bool can_write_directly(const Call& call, const Layout& layout, Tensor result, bool takes_strides) {
  if (takes_strides ? may_overlap_itself(result.layout()) : !result.layout().is_contiguous()) {
    return false;
  }
  if (call.op.effect == Effect::kFresh) return true;
  if (!call.op.pointwise || call.op.checks_data || layout.dtype != result.dtype()) return false;
  return std::ranges::all_of(tensors_in(call.args), [&](Tensor input) {
    return input->storage != result->storage || input.layout() == result.layout();
  });
}

/// Draws come from the host's generator, so that a seed means the same on every device.
void upload_draws(const Call& call, const Layouts& layouts, Tensor result) {
  result.write(call.op.compute(call, layouts).front());
}

}  // namespace

void KernelTable::add(std::initializer_list<std::string_view> names, Body body) {
  for (const std::string_view name : names) entries_[name] = {body, false};
}

void KernelTable::add_strided(std::initializer_list<std::string_view> names, Body body) {
  for (const std::string_view name : names) entries_[name] = {body, true};
}

const KernelTable::Entry* KernelTable::find(std::string_view name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() ? nullptr : &found->second;
}

void run_operator(const Call& call, const Layouts& layouts, const Tensors& results) {
  if (call.op.device_kernel != nullptr) return call.op.device_kernel(call, results.front());
  if (call.op.family == "random") return upload_draws(call, layouts, results.front());
  const KernelTable::Entry& kernel = kernel_for(call.op);
  DeviceCall device_call(call);
  std::vector<std::pair<Operand, Operand>> staged;
  for (std::size_t i = 0; i < results.size(); ++i) {
    Operand result = device_call.operand(results[i]);
    if (!can_write_directly(call, layouts[i], results[i], kernel.takes_strides)) {
      const DType dtype = call.op.effect == Effect::kFresh ? results[i].dtype() : layouts[i].dtype;
      result = staged.emplace_back(result, device_call.scratch(layouts[i].sizes, dtype)).second;
    }
    device_call.results.push_back(std::move(result));
  }
  kernel.body(device_call);
  for (const auto& [result, scratch] : staged) device_call.copy(result, scratch);
}

}  // namespace lockstep::reference::cuda
