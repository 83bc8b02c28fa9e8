#include "reference_engine/dtensor/dtensor.h"

#include <algorithm>

#include "reference_engine/bindings/native_dispatch.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/dtensor/collectives.h"
#include "reference_engine/dtensor/sharding.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::reference::dtensor {
namespace {

constexpr const char* kLocal = "_local_tensor";
constexpr const char* kSpec = "<spec>";
constexpr const char* kResult = "elem";

bool has_class(Tensor tensor, const Class& type) {
  return tensor->python_dispatch && &type_of(wrap(run_of(tensor.runtime()), tensor)) == &type;
}

Value attribute(Tensor wrapper, const Class& type, std::string_view name) {
  if (!has_class(wrapper, type)) refuse("another tensor in place of a {}", type.name());
  const Value value = run_of(wrapper.runtime()).heap().find(*wrapper->object->attributes(), name);
  if (value.is_absent()) refuse("a {} without {}", type.name(), name);
  return value;
}

void set_attribute(Tensor wrapper, const char* name, Value value) {
  Run& run = run_of(wrapper.runtime());
  run.heap().store(*wrapper->object->attributes(), run.str(name), value);
}

Tensor make_wrapper(Class& type, Layout layout, const char* name, Tensor inner) {
  Runtime& runtime = inner.runtime();
  layout.offset = 0;
  Storage* storage =
      runtime.new_storage(layout.extent() * size_of(layout.dtype), false, inner.device());
  storage->of_wrapper = true;
  const Tensor wrapper = runtime.new_tensor(storage, std::move(layout));
  wrap_as(run_of(runtime), type, wrapper);
  set_attribute(wrapper, name, wrap(run_of(runtime), inner));
  return wrapper;
}

/// A plain tensor of one element counts as replicated.
Operands operands_of(const Call& call) {
  const Tensors tensors = tensors_in(call.args);
  const Shape mesh = spec_of(*std::ranges::find_if(tensors, is_dtensor)).mesh;
  Operands operands;
  for (const Tensor tensor : tensors) {
    const bool is_written = operands.empty() && call.op.effect == Effect::kInPlace;
    if (tensor->python_dispatch || is_written) {
      operands.push_back({tensor.layout(), spec_of(tensor)});
    } else {
      require(tensor.numel() == 1, "{} got mixed torch.Tensor and DTensor", call.op.name);
      operands.push_back({tensor.layout(), {mesh, Placements(mesh.size())}});
    }
    if (operands.back().spec.mesh != mesh) refuse("{} on DTensors of two meshes", call.op.name);
    if (tensor.numel() == 0) refuse("{} on an empty DTensor", call.op.name);
  }
  return operands;
}

Layouts whole_results(const Call& call) {
  try {
    return call.op.infer(call);
  } catch (const TensorError& error) {
    if (error.kind() == ErrorKind::kRuntime || error.kind() >= ErrorKind::kUnsupported) throw;
    refuse("an error from {} on a DTensor", call.op.name);
  }
}

/// Runs the operator on this rank's parts. Arguments that speak of the whole are translated.
Tensors run_locally(const Call& call, Args args, const Layout& whole, const Spec& result) {
  Runtime& runtime = call.runtime;
  const std::string& name = call.op.schema.name;
  const auto local_sizes = [&] {
    return result.local_sizes(whole.sizes, membership(runtime).rank, result.mesh.size());
  };
  if (name == "squeeze") {  // A shard may have length 1 where the whole does not.
    return {op("view", {args.front(), local_sizes()})};
  }
  if (name == "view" || name == "_unsafe_view" || name == "expand" || name.starts_with("new_") ||
      name == "select_backward" || name == "slice_backward") {
    args[1] = local_sizes();
  }
  if (name == "new_empty_strided") {
    args[2] = preserved_layout({local_sizes(), whole.strides}, whole.dtype).strides;
  }
  return runtime.call(call.op, std::move(args));
}

Tensors dispatch_dtensor(const Call& call) {
  const ShardingRule rule = rule_for(call.op);
  const Operands operands = operands_of(call);
  const Layouts wholes = whole_results(call);
  const Sharding sharding = rule({call, operands, wholes});
  const Spec spec{operands.front().spec.mesh, sharding.result};

  std::size_t next = 0;
  Args args = map_tensors(call.args, [&](Tensor tensor) {
    const std::size_t i = next++;
    return redistribute_local(is_dtensor(tensor) ? local_of(tensor) : tensor, tensor.sizes(),
                              operands[i].spec, sharding.operands[i]);
  });
  Tensors results = run_locally(call, std::move(args), wholes.front(), spec);
  if (call.op.effect == Effect::kInPlace) return {call.self()};
  if (call.op.name == "_local_scalar_dense") return results;
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = make_dtensor(results[i], wholes[i], spec);
  }
  return results;
}

/// Views stay pending; any other operator waits.
Tensors dispatch_pending(const Call& call) {
  if (call.op.effect != Effect::kView && call.op.effect != Effect::kFresh) {
    refuse("{} with an AsyncCollectiveTensor", call.op.name);
  }
  Tensors results = call.runtime.call(
      call.op, map_tensors(call.args, [](Tensor tensor) {
        return tensor->python_dispatch ? expect_tensor(attribute(tensor, pending_class(), kResult))
                                       : tensor;
      }));
  if (call.op.effect == Effect::kView && call.op.tracks_view) {
    std::ranges::transform(results, results.begin(), make_pending);
  }
  return results;
}

Class& make_class(std::string_view name, NativeDispatch::Body dispatch) {
  return ClassBuilder(name, {&tensor_class()})
      .with_dict()
      .constant("__torch_dispatch__", language::Shared::make<NativeDispatch>(dispatch))
      .type();
}

}  // namespace

Class& dtensor_class() {
  static Class& type = make_class("torch.distributed.tensor.DTensor", dispatch_dtensor);
  return type;
}

Class& pending_class() {
  static Class& type = make_class("torch.distributed._functional_collectives.AsyncCollectiveTensor",
                                  dispatch_pending);
  return type;
}

bool is_dtensor(Tensor tensor) { return has_class(tensor, dtensor_class()); }

Spec spec_of(Tensor tensor) {
  const Value encoded = attribute(tensor, dtensor_class(), kSpec);
  return Spec::decode(to_shape(run_of(tensor.runtime()), encoded));
}

Tensor local_of(Tensor tensor) { return expect_tensor(attribute(tensor, dtensor_class(), kLocal)); }

Tensor make_dtensor(Tensor local, const Layout& whole, const Spec& spec) {
  const Tensor tensor = make_wrapper(dtensor_class(), whole, kLocal, local);
  set_attribute(tensor, kSpec, run_of(local.runtime()).tuple(to_values(spec.encode())));
  return tensor;
}

Tensor make_pending(Tensor result) {
  return make_wrapper(pending_class(), result.layout(), kResult, result);
}

}  // namespace lockstep::reference::dtensor
