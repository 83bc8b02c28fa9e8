#include "reference_engine/dispatch/devices.h"

#include <algorithm>

namespace lockstep::reference {
namespace {

/// Calls `visit` with each tensor and the position of its argument.
template <typename Visitor>
void for_each_tensor(const Call& call, Visitor visit) {
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    if (call[i].is_tensor()) visit(call[i].tensor(), i);
    if (!call[i].is_tensors()) continue;
    for (const Tensor tensor : call[i].tensors()) {
      if (tensor) visit(tensor, i);
    }
  }
}

std::optional<Device> requested_device(const Call& call) {
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    if (!call[i].is_none() && call.op.schema.parameters[i].type == ParameterType::kDevice) {
      return device_named(call[i].text());
    }
  }
  return std::nullopt;
}

/// Beside a device's tensors, the host may hold indices, and single values that act as numbers.
bool may_stay_on_host(const Call& call, Tensor tensor, std::size_t position) {
  const Parameter& parameter = call.op.schema.parameters[position];
  if (parameter.type == ParameterType::kIndexList) return true;
  if (tensor.dim() > 0 || std::ranges::count(call.op.written(call.args), tensor) > 0) return false;
  return call.op.pointwise || parameter.name == "value" || parameter.name == "values";
}

}  // namespace

Device device_of_results(const Call& call) {
  if (const std::optional<Device> requested = requested_device(call)) {
    if (call.op.effect == Effect::kOut && call.args.back().tensor().device() != *requested) {
      refuse("{} with out= on another device", call.op.schema.name);
    }
    return *requested;
  }
  Device device = Device::kCpu;
  for_each_tensor(call,
                  [&](Tensor each, std::size_t) { device = std::max(device, each.device()); });
  if (device == Device::kCpu) return device;
  if (call.op.functional->name == "copy") return call.self().device();

  for_each_tensor(call, [&](Tensor tensor, std::size_t position) {
    const Device own = tensor.device();
    if (own == device || (own == Device::kCpu && may_stay_on_host(call, tensor, position))) return;
    // Other operators each have a rule of their own, which differs between devices.
    if (!call.op.pointwise) refuse("{} of tensors on two devices", call.op.schema.name);
    fail(ErrorKind::kRuntime, "{}: expected all tensors on one device, but found {} and {}",
         call.op.schema.name, name_of(device), name_of(own));
  });
  return device;
}

}  // namespace lockstep::reference
