#include "reference_engine/autograd/operator_node.h"

#include <algorithm>

#include "reference_engine/autograd/compound_node.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::reference {
namespace {

Tensor unpack_input(const OperatorNode& node, std::size_t index) {
  const SavedTensor& saved = node.inputs[index].saved;
  const Tensor tensor = saved.unpack(node.released);
  require(!saved.was_detached(), "a tensor that was saved for backward was detached in place");
  return tensor;
}

/// PyTorch unpacks what a node saved even if no gradient arrives. Only the derivative knows what
/// that is, so it is tried on zeros.
void raise_if_it_needs_spoilt_tensors(const OperatorNode& node) {
  Runtime& runtime = tensors_in(node.args).front().runtime();
  Tensors grads;
  for (const Slot& slot : node.slots) {
    grads.push_back(zeros(runtime, slot.sizes, slot.dtype, slot.device));
  }
  Backward trial(node, grads);
  node.op.derivative(trial);
}

bool has_written_tensor(const OperatorNode& node) {
  const auto is_written = [](const SavedTensor& saved) {
    return saved.tensor && *saved.tensor->version != saved.version;
  };
  return std::ranges::any_of(node.inputs, is_written, &OperatorNode::Input::saved) ||
         std::ranges::any_of(node.results, is_written);
}

}  // namespace

bool changes_layout(const Node& node) {
  const auto* compound = dynamic_cast<const CompoundNode*>(&node);
  const auto* call = dynamic_cast<const OperatorNode*>(compound ? &compound->first() : &node);
  return call != nullptr && call->op.effect == Effect::kInPlaceView;
}

std::string OperatorNode::name() const { return op.functional->schema.name + "_backward"; }

Tensors OperatorNode::apply(const Tensors& grads) {
  if (op.derivative == nullptr) refuse("the derivative of {}", op.name);
  Backward backward(*this, grads);
  if (std::any_of(grads.begin(), grads.end(), [](Tensor grad) { return bool(grad); })) {
    op.derivative(backward);
  } else if (released || has_written_tensor(*this)) {
    raise_if_it_needs_spoilt_tensors(*this);
  }
  return std::move(backward.input_grads());
}

Backward::Backward(const OperatorNode& node, const Tensors& grads)
    : node_(node), grads_(grads), input_grads_(node.inputs.size()) {}

std::size_t Backward::input_of(std::size_t argument) const {
  std::size_t index = 0;
  while (node_.inputs.at(index).argument != argument) ++index;
  return index;
}

Tensor Backward::tensor(std::size_t argument) const {
  if (node_.args[argument].is_none()) return {};
  return unpack_input(node_, input_of(argument));
}

Arg Backward::operand(std::size_t argument) const {
  if (node_.args[argument].is_tensor()) return tensor(argument);
  // PyTorch wraps such a number in a tensor, and frees that with the rest.
  require(!node_.released || node_.op.schema.parameters[argument].type != ParameterType::kOperand,
          "Trying to backward through the graph a second time");
  return node_.args[argument];
}

Tensors Backward::tensors(std::size_t argument) const {
  Tensors list = node_.args[argument].tensors();
  std::size_t index = input_of(argument);
  for (Tensor& tensor : list) {
    if (tensor) tensor = unpack_input(node_, index++);
  }
  return list;
}

Tensor Backward::result(std::size_t index) const {
  return node_.results.at(index).unpack(node_.released);
}

const Layout& Backward::layout(std::size_t argument) const {
  return node_.inputs[input_of(argument)].layout;
}

bool Backward::needs(std::size_t argument) const {
  return node_.args[argument].is_tensor() && node_.edges[input_of(argument)].node != nullptr;
}

}  // namespace lockstep::reference
