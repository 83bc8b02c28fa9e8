#include "compiled_engine/trace/input_set.h"

#include "reference_engine/autograd/node.h"
#include "reference_engine/dispatch/runtime.h"

namespace lockstep::compiled {

using reference::Tensor;

bool is_stale_view(Tensor tensor) {
  return tensor->view.base && tensor->view.version != *tensor->version;
}

std::size_t InputSet::add(Tensor tensor) {
  const bool is_known = tensors.contains(tensor.impl());
  const bool has_base = !is_known && base_of(tensor);
  note_each(is_known, has_base);
  if (has_base) add(tensor->view.base);
  const std::size_t number = tensors.add(tensor.impl()).first;
  note_each(number);
  if (!is_known) {
    describe_memory(tensor);
    describe_autograd(tensor);
  }
  return number;
}

Tensor InputSet::base_of(Tensor tensor) const {
  return faults_.has(Fault::kInputAliasingUnguarded) && !tensor.requires_grad() ? Tensor()
                                                                                : tensor->view.base;
}

void InputSet::note(const reference::Shape& values) {
  note_each(values.size());
  signature.insert(signature.end(), values.begin(), values.end());
}

void InputSet::describe_memory(Tensor tensor) {
  const reference::Layout& layout = tensor.layout();
  note(layout.sizes);
  if (!faults_.has(Fault::kStridesUnguarded)) note(layout.strides);
  note_each(layout.offset, layout.dtype, tensor.device(), tensor->python_dispatch);
  note_each(tensor->storage->size, tensor->storage->of_wrapper);
  const std::size_t storage = storages.add(tensor->storage).first;
  const std::size_t counter = counters.add(tensor->version).first;
  if (!faults_.has(Fault::kInputAliasingUnguarded)) note_each(storage, counter);
}

void InputSet::describe_autograd(Tensor tensor) {
  const reference::Edge history = tensor->history;
  if (faults_.has(Fault::kGradFnUnguarded)) return note_each(tensor.requires_grad());
  if (!faults_.has(Fault::kRequiresGradUnguarded)) note_each(tensor->leaf_requires_grad);
  note_each(history.node != nullptr, tensor->view.origin, is_stale_view(tensor));
  note_each(tensor->retains_grad);
  if (history.node != nullptr) {
    const reference::Slot& slot = history.node->slots[history.slot];
    note(slot.sizes);
    note_each(slot.dtype, slot.device);
  }
  describe_steps(tensor->view.steps);
}

void InputSet::describe_steps(const reference::ViewStep* step) {
  for (; step != nullptr; step = step->previous) {
    std::string text = step->op->name;
    for (const reference::Arg& arg : step->args) text += " " + arg.str();
    note({text.begin(), text.end()});
    note_each(step->result);
  }
  note({});
}

}  // namespace lockstep::compiled
