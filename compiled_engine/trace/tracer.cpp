#include "compiled_engine/autodiff/survivors.h"
#include "compiled_engine/driver.h"
#include "compiled_engine/trace/trace.h"
#include "reference_engine/autograd/history.h"

namespace lockstep::compiled {
namespace {

using reference::ErrorKind;
using reference::Runtime;
using reference::Storage;

void show_callbacks_of(const reference::Node& node, CallbackCopier& callbacks) {
  for (const reference::Slot& slot : node.slots) {
    for (const reference::GradHook& hook : slot.hooks) callbacks.copy(hook);
  }
  if (const auto* function = dynamic_cast<const reference::ProgramNode*>(&node))
    callbacks.copy(*function);
  if (const auto* slices = dynamic_cast<const reference::CopySlices*>(&node))
    show_callbacks_of(*slices->write, callbacks);
}

class GraphTracer final : public RegionTracer, private reference::Tracer {
 public:
  GraphTracer(Runtime& runtime, CompileOptions options)
      : runtime_(runtime),
        options_(options),
        originals_(options.faults),
        first_serial_(runtime.next_serial()),
        placeholder_(runtime.new_tensor(nullptr, {})) {
    trace_.first_sequence = runtime.next_sequence();
    runtime.tracer = this;
  }
  GraphTracer(const GraphTracer&) = delete;
  GraphTracer& operator=(const GraphTracer&) = delete;
  ~GraphTracer() override {
    if (runtime_.tracer == this) runtime_.tracer = nullptr;
  }

  [[nodiscard]] const Tensors& inputs() const override { return inputs_; }

  std::size_t add_output(Tensor tensor) override {
    return trace_.outputs.add(stand_in(tensor).impl()).first;
  }

  Tensors hidden_outputs(const std::function<bool(Tensor)>& is_special) override {
    Tensors hidden;
    for (const Tensor tensor : tensors_with_visible_objects(trace_, is_special)) {
      if (!trace_.outputs.contains(tensor.impl()) && !trace_.stand_ins.contains(tensor.impl())) {
        hidden.push_back(tensor);
        if (is_special) trace_.saved_outputs.add(tensor.impl());
      }
    }
    return hidden;
  }

  void show_callbacks(CallbackCopier& callbacks) override {
    const Survivors survivors =
        find_survivors(trace_, [](const reference::Node&, Tensor) { return true; });
    for (const reference::Node* node : survivors.nodes.objects())
      show_callbacks_of(*node, callbacks);
    for (const reference::TensorImpl* tensor : survivors.tensors.objects()) {
      for (const reference::GradHook& hook : tensor->leaf_hooks) callbacks.copy(hook);
    }
  }

  std::unique_ptr<CompiledRegion> finish() override {
    runtime_.tracer = nullptr;
    trace_.signature = std::move(originals_.signature);
    return compile(runtime_, std::move(trace_), options_);
  }

 private:
  Tensor stand_in(Tensor tensor) override {
    if (tensor->serial >= first_serial_) return tensor;
    if (given_.add(tensor.impl()).second) {
      inputs_.push_back(tensor);
      originals_.add(tensor);
      while (trace_.stand_ins.size() < originals_.tensors.size()) {
        add_stand_in(Tensor(originals_.tensors[trace_.stand_ins.size()]));
      }
      // After a write, a subclass's view is made again from its base, which dispatch must see.
      if (const Tensor base = originals_.base_of(tensor); base && base->python_dispatch) {
        stand_in(base);
      }
    }
    const Tensor copy(trace_.stand_ins[originals_.tensors.number_of(tensor.impl())]);
    if (tensor->object != nullptr) copy->object = tensor->object;
    return copy;
  }

  void add_stand_in(Tensor original) {
    const std::size_t storage = originals_.storages.number_of(original->storage);
    if (storage == trace_.input_storages.size()) {
      Storage* traced = runtime_.new_storage(original->storage->size, false, original.device());
      traced->of_wrapper = original->storage->of_wrapper;
      trace_.input_storages.push_back({traced, trace_.stand_ins.size()});
    }
    const Tensor copy =
        runtime_.new_tensor(trace_.input_storages[storage].traced, original.layout());
    const std::size_t counter = originals_.counters.number_of(original->version);
    if (counter == counters_.size()) counters_.push_back(copy->version);
    copy->version = counters_[counter];
    copy->leaf_requires_grad = original->leaf_requires_grad;
    copy->retains_grad = original->retains_grad;
    copy->python_dispatch = original->python_dispatch;

    if (const Tensor base = originals_.base_of(original)) {
      copy->view = original->view;
      copy->view.base = Tensor(trace_.stand_ins[originals_.tensors.number_of(base.impl())]);
      copy->view.version = is_stale_view(original) ? -1 : 0;
    }
    if (const reference::Edge history = original->history; history.node != nullptr) {
      auto* node = runtime_.new_node<InputHistory>(trace_.stand_ins.size());
      const reference::Slot& slot = history.node->slots[history.slot];
      node->slots.push_back({slot.sizes, slot.dtype, slot.device});
      copy->history = {node, 0};
      trace_.input_histories.push_back(node);
    }
    if (!options_.does(Step::kAll)) trace_.input_states.push_back({copy.layout(), copy->history});
    trace_.stand_ins.add(copy.impl());
  }

  void use_grad(Tensor tensor) override {
    if (!trace_.stand_ins.contains(tensor.impl())) return;
    const std::size_t input = trace_.stand_ins.number_of(tensor.impl());
    const Tensor grad = originals_.tensors[input]->grad;
    if (!trace_.used_grads.try_emplace(input).second || !grad) return;
    if (grad->object == nullptr) fail(ErrorKind::kNotTraceable, "a gradient without an object");
    tensor->grad = stand_in(grad);
    trace_.used_grads[input] = trace_.stand_ins.number_of(tensor->grad.impl());
  }

  Ref ref_of(Tensor tensor) {
    const Storage& storage = *tensor->storage;
    if (tensor.layout().extent() * size_of(tensor.dtype()) > storage.size) {
      fail(ErrorKind::kNotTraceable, "a tensor that reaches past its storage");
    }
    return {static_cast<BufferId>(trace_.buffers.add(tensor->storage).first), tensor.layout()};
  }

  void constant(Tensor tensor, const reference::Elements& elements) override {
    if (is_aside_) return;
    trace_.graph.instructions.push_back(
        {.kind = Instruction::Kind::kConstant, .outputs = {ref_of(tensor)}, .elements = elements});
  }

  void record(const Operator& op, const reference::Args& args, const Tensors& results) override {
    if (is_aside_) return;
    const bool touches_data =
        op.effect != reference::Effect::kView && op.effect != reference::Effect::kInPlaceView;
    Instruction call{.op = &op};
    call.args = map_tensors(args, [&](Tensor tensor) {
      if (touches_data && tensor->storage->of_wrapper)
        fail(ErrorKind::kNotTraceable, "the data of a wrapper subclass");
      call.inputs.push_back(ref_of(tensor));
      return placeholder_;
    });
    for (const Tensor result : results) call.outputs.push_back(ref_of(result));
    trace_.graph.instructions.push_back(std::move(call));
  }

  Runtime& runtime_;
  CompileOptions options_;
  InputSet originals_;
  std::int64_t first_serial_;
  Tensor placeholder_;
  Numbering<reference::TensorImpl> given_;
  Tensors inputs_;
  std::vector<std::int64_t*> counters_;
  Trace trace_;
};

}  // namespace

std::unique_ptr<RegionTracer> RegionTracer::start(Runtime& runtime, CompileOptions options) {
  return std::make_unique<GraphTracer>(runtime, options);
}

}  // namespace lockstep::compiled
