#include "reference_engine/dispatch/devices.h"
#include "reference_engine/dispatch/layers.h"
#include "reference_engine/dispatch/overlap.h"
#include "reference_engine/dispatch/runtime.h"

namespace lockstep::reference {
namespace {

void require_castable(DType result, DType target) {
  require(can_cast(result, target), "result type {} can't be cast to the desired output type {}",
          name_of(result), name_of(target));
}

Tensor prepare_in_place(const Call& call, const Layout& result) {
  const Tensor self = call.self();
  require_castable(result.dtype, self.dtype());
  if (result.sizes != self.sizes()) {
    fail(ErrorKind::kRuntime, "output with shape {} doesn't match the broadcast shape {}",
         str(self.sizes()), str(result.sizes));
  }
  if (result.dtype != self.dtype() && call.op.out_dtype == OutDType::kError) {
    fail(ErrorKind::kRuntime, "{} cannot change the dtype of its tensor", call.op.name);
  }
  check_overlap(call, self);
  return self;
}

void check_out_dtype(const Operator& op, DType result, DType out) {
  if (result == out) return;
  if (op.out_dtype == OutDType::kUnsupported) refuse("{} into another dtype", op.name);
  require(op.out_dtype == OutDType::kCast, "Expected out tensor to have dtype {}, but got {}",
          name_of(result), name_of(out));
  require_castable(result, out);
}

void resize_out(const Call& call, Tensor out, const Layout& result) {
  std::size_t uses = 0;
  for (const Tensor tensor : tensors_in(call.args)) uses += tensor == out ? 1 : 0;
  if (uses > 1 || out.layout().is_expanded())
    refuse("{} resizing a tensor that is expanded, or is also its input", call.op.name);
  out->layout.sizes = result.sizes;
  out->layout.strides = result.strides;
  call.runtime.grow_storage(*out->storage, out.layout().extent() * size_of(out.dtype()));
}

Tensors prepare_outs(const Call& call, const Layouts& results) {
  Tensors outs = call.op.written(call.args);
  for (std::size_t i = 0; i < outs.size(); ++i) {
    if (i > 0 && results[i].dtype != outs[i].dtype() && outs[0].sizes() != results[0].sizes)
      refuse("{} resizing one tensor, with another of the wrong dtype", call.op.name);
    check_out_dtype(call.op, results[i].dtype, outs[i].dtype());
  }
  for (std::size_t i = 0; i < outs.size(); ++i) {
    check_overlap(call, outs[i]);
    if (outs[i].sizes() == results[i].sizes) continue;
    resize_out(call, outs[i], results[i]);
    check_overlap_after_resize(call, outs[i]);
  }
  return outs;
}

/// The tensors that the call returns, with their final layouts and without their elements.
Tensors prepare_results(const Call& call, const Layouts& layouts) {
  const Effect effect = call.op.effect;
  const Device device = device_of_results(call);
  if (effect == Effect::kInPlace) return {prepare_in_place(call, layouts.front())};
  if (effect == Effect::kOut) return prepare_outs(call, layouts);
  if (effect == Effect::kInPlaceView) {
    call.self()->layout = layouts.front();
    return {call.self()};
  }
  Tensors results;
  for (const Layout& layout : layouts) {
    results.push_back(effect == Effect::kView
                          ? call.runtime.new_tensor(call.self()->storage, layout)
                          : call.runtime.allocate(layout, device));
  }
  return results;
}

void run_kernel(const Call& call, const Layouts& layouts, const Tensors& results) {
  for (const Layout& layout : layouts) call.runtime.charge_work(layout.numel());
  if (!results.empty() && results.front().device() == Device::kCuda) {
    return call.runtime.options().gpu->compute(call, layouts, results);
  }
  std::vector<Elements> elements = call.op.compute(call, layouts);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (layouts[i].dtype != results[i].dtype() && call.op.effect != Effect::kFresh) {
      for (Scalar& element : elements[i]) element = element.to(layouts[i].dtype);
    }
    results[i].write(elements[i]);
  }
}

}  // namespace

Tensors execute(const Call& call) {
  const Operator& op = call.op;
  if (op.multi_body != nullptr) return op.multi_body(call);
  if (op.body != nullptr) return {op.body(call)};

  const Layouts layouts = op.infer(call);
  Tensors results = prepare_results(call, layouts);
  if (call.runtime.tracer != nullptr) {
    call.runtime.tracer->record(op, call.args, results);
  } else if (op.effect != Effect::kView && op.effect != Effect::kInPlaceView) {
    run_kernel(call, layouts, results);
  }
  return results;
}

}  // namespace lockstep::reference
