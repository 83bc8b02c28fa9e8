#pragma once

#include "reference_engine/autograd/node.h"
#include "reference_engine/dispatch/operator.h"

namespace lockstep::reference {

/// The `grad_fn` of an operator's results. It has an edge for each tensor among the arguments.
class OperatorNode final : public Node {
 public:
  struct Input {
    std::size_t argument;  ///< Which argument it is, or is in.
    Layout layout;         ///< At the time of the call.
    Device device;
    SavedTensor saved;
  };

  OperatorNode(const Operator& op, Args args) : op(op), args(std::move(args)) {}

  [[nodiscard]] std::string name() const override;
  Tensors apply(const Tensors& grads) override;
  void release() override { released = true; }

  const Operator& op;
  Args args;  ///< Read the tensors among them through `inputs`.
  std::vector<Input> inputs;
  std::vector<SavedTensor> results;
  bool released = false;
};

/// Whether the node is that of an in-place view operator, such as `t_`.
bool changes_layout(const Node& node);

/// What a derivative works with. Asking for a tensor's data checks its version, as PyTorch does
/// for the tensors that it saves; asking for its layout does not. Arguments go by position.
class Backward {
 public:
  Backward(const OperatorNode& node, const Tensors& grads);

  [[nodiscard]] Tensor grad() const { return grads_.front(); }
  /// One per result; some may be null.
  [[nodiscard]] const Tensors& grads() const { return grads_; }
  [[nodiscard]] const OperatorNode& node() const { return node_; }

  /// An argument that is no tensor.
  const Arg& operator[](std::size_t argument) const { return node_.args[argument]; }
  [[nodiscard]] Tensor tensor(std::size_t argument) const;
  [[nodiscard]] Tensor self() const { return tensor(0); }
  /// A tensor or a number.
  [[nodiscard]] Arg operand(std::size_t argument) const;
  [[nodiscard]] Tensors tensors(std::size_t argument) const;
  [[nodiscard]] Tensor result(std::size_t index = 0) const;
  [[nodiscard]] const Layout& layout(std::size_t argument = 0) const;
  [[nodiscard]] const Shape& sizes(std::size_t argument = 0) const {
    return layout(argument).sizes;
  }
  [[nodiscard]] Device device(std::size_t argument = 0) const {
    return node_.inputs[input_of(argument)].device;
  }
  /// Argument `argument` as a dimension of `self`.
  [[nodiscard]] std::int64_t dim(std::size_t argument) const {
    return wrap_dim(node_.args[argument].integer(), layout().dim());
  }

  [[nodiscard]] bool needs(std::size_t argument) const;
  /// The engine undoes broadcasting and promotion, so a derivative need not.
  void set(std::size_t argument, Tensor grad) { input_grads_[input_of(argument)] = grad; }
  /// Sets the gradient of `self`.
  void set(Tensor grad) { set(0, grad); }
  /// One per tensor among the arguments.
  [[nodiscard]] Tensors& input_grads() { return input_grads_; }

 private:
  [[nodiscard]] std::size_t input_of(std::size_t argument) const;

  const OperatorNode& node_;
  const Tensors& grads_;
  Tensors input_grads_;
};

}  // namespace lockstep::reference
