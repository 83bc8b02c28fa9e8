#pragma once

#include "reference_engine/autograd/node.h"

/// A tensor's place in the autograd graph, and the changes to it that are not operators.
namespace lockstep::reference {

/// Null for a leaf. Remakes a view's history if its base was written since, which can raise.
Node* grad_fn(Tensor tensor);
inline bool is_leaf(Tensor tensor) { return grad_fn(tensor) == nullptr; }
/// Where the tensor's gradient goes; nowhere if it requires none.
Edge gradient_edge(Tensor tensor);

/// Raises if autograd forbids writing `tensor`. `requires_grad` is that of the writing call.
void check_writable(Tensor tensor, bool requires_grad);
/// Makes `edge` the history of a tensor that was written in place; for a view, of its base.
void rebase_history(Tensor tensor, Edge edge);
/// The same after a change of layout alone, which leaves a base and a retained gradient as they
/// are.
void extend_history(Tensor tensor, Edge edge);
/// Makes `edge` the history of `tensor`, and moves a retained gradient along.
void replace_history(Tensor tensor, Edge edge);

void set_requires_grad(Tensor tensor, bool requires_grad);
void retain_grad(Tensor tensor);
void add_grad_hook(Tensor tensor, GradHook hook);
/// With no checks.
void store_grad(Tensor tensor, Tensor grad);
/// `tensor.grad = grad`
void set_grad(Tensor tensor, Tensor grad);
void detach_in_place(Tensor tensor);
/// `tensor.data`: an alias with no history and its own version counter.
Tensor shallow_copy(Tensor tensor);
/// `tensor.data = source`
void set_data(Tensor tensor, Tensor source);

/// The history of a base after a write to one of its views.
class CopySlices final : public Node {
 public:
  CopySlices(Layout base, Layout view, const ViewStep* steps, Node* write)
      : base(std::move(base)), view(std::move(view)), steps(steps), write(write) {}

  [[nodiscard]] std::string name() const override { return "CopySlices"; }
  Tensors apply(const Tensors& grads) override;
  void release() override;

  Layout base;
  Layout view;
  const ViewStep* steps;
  Node* write;  ///< The in-place operator's own node. Null once released.
};

}  // namespace lockstep::reference
