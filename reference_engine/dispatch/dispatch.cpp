#include <algorithm>
#include <stdexcept>

#include "reference_engine/dispatch/layers.h"
#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/functions.h"
#include "reference_engine/operators/table.h"

namespace lockstep::reference {
namespace {

void fill_defaults(const Operator& op, Args& args) {
  const std::vector<Parameter>& parameters = op.schema.parameters;
  args.reserve(parameters.size());
  for (std::size_t i = args.size(); i < parameters.size(); ++i) {
    const std::optional<Arg>& fallback = parameters[i].fallback;
    if (!fallback) throw std::logic_error(op.name + " needs its argument " + parameters[i].name);
    args.push_back(*fallback);
  }
}

bool wants_python(const Call& call) {
  if (call.runtime.python == nullptr) return false;
  if (call.runtime.python->has_mode()) return true;
  const auto dispatches = [](Tensor tensor) { return tensor && tensor->python_dispatch; };
  return std::any_of(call.args.begin(), call.args.end(), [&](const Arg& arg) {
    if (arg.is_tensor()) return dispatches(arg.tensor());
    return arg.is_tensors() && std::any_of(arg.tensors().begin(), arg.tensors().end(), dispatches);
  });
}

Tensors call_autocast(Runtime& runtime, const Operator& op, Args args, DType lower) {
  const DType target = op.autocast == Autocast::kLowerPrecision ? lower : DType::kFloat32;
  const ScopedValue<std::optional<DType>> disabled(runtime.modes.autocast, std::nullopt);
  return runtime.call(op, map_tensors(std::move(args), [&](Tensor tensor) {
                        const DType dtype = tensor.dtype();
                        const bool eligible = is_floating(dtype) && dtype != DType::kFloat64 &&
                                              tensor.device() == Device::kCpu;
                        return eligible ? to_dtype(tensor, target) : tensor;
                      }));
}

}  // namespace

Tensors Runtime::call(const Operator& op, Args args) {
  fill_defaults(op, args);
  if (tracer != nullptr) {
    args = map_tensors(std::move(args), [this](Tensor tensor) { return tracer->stand_in(tensor); });
  }
  const Call call{*this, op, args};
  if (modes.below_autograd) return call_below_autograd(call);
  if (modes.autocast && op.autocast != Autocast::kNone) {
    return call_autocast(*this, op, std::move(args), *modes.autocast);
  }
  // A composite decomposes above autograd, which is why a subclass never sees one.
  return op.effect == Effect::kComposite ? execute(call) : call_with_autograd(call);
}

Tensor Runtime::call(std::string_view name, Args args) {
  return call(operator_named(name), std::move(args)).front();
}

Tensors call_below_autograd(const Call& call) {
  const ScopedValue below(call.runtime.modes.below_autograd, true);
  return wants_python(call) ? call.runtime.python->dispatch(call.op, call.args) : execute(call);
}

}  // namespace lockstep::reference
