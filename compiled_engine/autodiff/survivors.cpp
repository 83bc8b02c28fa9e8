#include "compiled_engine/autodiff/survivors.h"

#include "reference_engine/autograd/history.h"
#include "reference_engine/autograd/operator_node.h"

namespace lockstep::compiled {

using reference::Node;
using reference::SavedTensor;

reference::ProgramNode* function_of(const Node& node) {
  const auto* slices = dynamic_cast<const reference::CopySlices*>(&node);
  return dynamic_cast<reference::ProgramNode*>(slices != nullptr ? slices->write
                                                                 : const_cast<Node*>(&node));
}

std::vector<SavedTensor*> saved_by(Node& node) {
  if (auto* function = dynamic_cast<reference::ProgramNode*>(&node)) return function->saved();
  if (const auto* slices = dynamic_cast<reference::CopySlices*>(&node)) {
    return slices->write != nullptr ? saved_by(*slices->write) : std::vector<SavedTensor*>();
  }
  std::vector<SavedTensor*> saved;
  if (auto* call = dynamic_cast<reference::OperatorNode*>(&node)) {
    for (auto& input : call->inputs) saved.push_back(&input.saved);
    for (SavedTensor& result : call->results) saved.push_back(&result);
  }
  return saved;
}

Survivors find_survivors(const Trace& trace, const SavedFilter& keeps) {
  Survivors found;
  const auto add_tensor = [&](Tensor tensor) {
    if (tensor) found.tensors.add(tensor.impl());
  };
  const auto add_node = [&](Node* node) {
    if (node == nullptr) return;
    if (node->sequence < trace.first_sequence) {
      fail(reference::ErrorKind::kNotTraceable, "a result with the history of an earlier graph");
    }
    found.nodes.add(node);
  };
  for (reference::TensorImpl* input : trace.stand_ins.objects()) found.tensors.add(input);
  for (reference::TensorImpl* output : trace.outputs.objects()) found.tensors.add(output);

  for (Node* history : trace.input_histories) add_node(history);

  // Both lists grow while they are walked.
  std::size_t tensors_done = 0;
  std::size_t nodes_done = 0;
  while (tensors_done < found.tensors.size() || nodes_done < found.nodes.size()) {
    if (tensors_done < found.tensors.size()) {
      const Tensor tensor(found.tensors[tensors_done++]);
      add_tensor(tensor->view.base);
      add_tensor(tensor->grad);
      add_node(tensor->history.node);
      continue;
    }
    Node& node = *found.nodes[nodes_done++];
    for (const reference::Edge& edge : node.edges) add_node(edge.node);
    if (const auto* accumulator = dynamic_cast<reference::AccumulateGrad*>(&node))
      add_tensor(accumulator->leaf());
    for (const SavedTensor* saved : saved_by(node)) {
      if (!keeps(node, saved->tensor)) continue;
      add_tensor(saved->tensor);
      add_node(saved->result_of.node);
    }
  }
  return found;
}

Tensors tensors_with_visible_objects(const Trace& trace,
                                     const std::function<bool(Tensor)>& is_special) {
  // A saved tensor meets Python again in a custom Function, or in the `__torch_dispatch__` of
  // itself or a gradient. There a plain object is as good as a new one.
  const Survivors survivors = find_survivors(trace, [&](const Node& node, Tensor saved) {
    return runs_program(node) || (saved->object != nullptr && is_special && is_special(saved));
  });
  Tensors visible;
  for (reference::TensorImpl* tensor : survivors.tensors.objects()) {
    if (tensor->object != nullptr) visible.emplace_back(tensor);
  }
  return visible;
}

}  // namespace lockstep::compiled
