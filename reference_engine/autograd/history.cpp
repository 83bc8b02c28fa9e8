#include "reference_engine/autograd/history.h"

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::reference {
namespace {

Tensor replay(const ViewStep* step, Tensor base) {
  if (step == nullptr) return base;
  Args args = step->args;
  args[0] = replay(step->previous, base);
  return base.runtime().call(*step->op, std::move(args))[step->result];
}

/// The view of `base` that `steps` make or, without them, the one that has `layout`.
Tensor view_again(Tensor base, const ViewStep* steps, const Layout& layout, std::int64_t offset) {
  if (steps != nullptr) return replay(steps, base);
  return op("as_strided", {base, layout.sizes, layout.strides, offset});
}

void require_ordinary_view(Tensor view) {
  switch (view->view.origin) {
    case ViewOrigin::kOrdinary:
      return;
    case ViewOrigin::kNoGrad:
      fail(ErrorKind::kRuntime,
           "A view was created in no_grad mode and it or its base is being modified inplace with "
           "grad mode enabled");
    case ViewOrigin::kMultiOutput:
      fail(ErrorKind::kRuntime,
           "This view is the output of a function that returns multiple views, and it or its "
           "base is being modified inplace");
    case ViewOrigin::kCustomFunction:
      fail(ErrorKind::kRuntime,
           "This view was created inside a custom Function, and it or its base is being modified "
           "inplace");
  }
}

void refresh_view_history(Tensor view) {
  require_ordinary_view(view);
  Modes& modes = view.runtime().modes;
  const ScopedValue enabled(modes.grad_enabled, true);
  const ScopedValue tracked(modes.below_autograd, false);
  const Layout& layout = view.layout();
  Tensor base = view->view.base;
  if (!base.requires_grad()) {
    if (base->python_dispatch)
      refuse("a written, tracked view of an untracked subclass, where PyTorch fails an assertion");
    // The view still gets a grad_fn, which leads nowhere.
    base = shallow_copy(base);
    base->leaf_requires_grad = true;
  }
  const Tensor again = view_again(base, view->view.steps, layout, layout.offset);
  view->view.version = *view->version;
  if (again->history.node != nullptr) replace_history(view, again->history);
}

}  // namespace

Node* grad_fn(Tensor tensor) {
  const ViewInfo& view = tensor->view;
  if (view.base && view.version != *tensor->version &&
      (tensor->history.node != nullptr || view.base.requires_grad())) {
    refresh_view_history(tensor);
  }
  return tensor->history.node;
}

Edge gradient_edge(Tensor tensor) {
  if (grad_fn(tensor) != nullptr) return tensor->history;
  if (!tensor->leaf_requires_grad) return {};
  // PyTorch keeps the accumulator only while a graph does, so it follows changes of layout.
  const Node* kept = tensor->accumulator;
  if (kept == nullptr || kept->slots[0].sizes != tensor.sizes() ||
      kept->slots[0].dtype != tensor.dtype() || kept->slots[0].device != tensor.device()) {
    tensor->accumulator = tensor.runtime().new_node<AccumulateGrad>(tensor);
  }
  return {tensor->accumulator, 0};
}

void check_writable(Tensor tensor, bool requires_grad) {
  if (!requires_grad || !tensor.runtime().modes.grad_enabled) return;
  if (const Tensor base = tensor->view.base) {
    require_ordinary_view(tensor);
    require(!tensor.requires_grad() || !is_leaf(base),
            "a view of a leaf Variable that requires grad is being used in an in-place operation.");
  }
  // Like PyTorch, this takes a view for a leaf until something has read its new history.
  require(!tensor.requires_grad() || tensor->history.node != nullptr,
          "a leaf Variable that requires grad is being used in an in-place operation.");
}

void replace_history(Tensor tensor, Edge edge) {
  const Edge old = std::exchange(tensor->history, edge);
  if (!tensor->retains_grad) return;
  if (old.node != nullptr && !std::exchange(old.node->slots[old.slot].retainer, {}) &&
      tensor.runtime().tracer == nullptr) {
    refuse("a write after retain_grad and an in-place view, where PyTorch fails an assertion");
  }
  if (edge.node != nullptr) edge.node->slots[edge.slot].retainer = tensor;
}

void rebase_history(Tensor tensor, Edge edge) {
  const Tensor base = tensor->view.base;
  if (!base) {
    replace_history(tensor, edge);
    return;
  }
  auto* node = tensor.runtime().new_node<CopySlices>(base.layout(), tensor.layout(),
                                                     tensor->view.steps, edge.node);
  node->edges = edge.node->edges;
  node->edges.front() = gradient_edge(base);
  replace_history(base, node->add_slot(base));
  refresh_view_history(tensor);
}

void extend_history(Tensor tensor, Edge edge) {
  tensor->history = edge;
  tensor->view.version = *tensor->version;
}

Tensors CopySlices::apply(const Tensors& grads) {
  const Tensor grad = grads.front();
  if (!grad) return Tensors(edges.size());
  require(write != nullptr, "Trying to backward through the graph a second time");

  const Tensor whole =
      op("copy_", {op("new_empty_strided", {grad, base.sizes, base.strides}), grad});
  const Tensor part = view_again(whole, steps, view, view.offset - base.offset);
  Tensors results = write->apply({op("clone", {part, "contiguous_format"})});
  if (edges.front().node != nullptr && results.front()) {
    op("copy_", {part, results.front()});
    results.front() = whole;
  } else {
    results.front() = {};
  }
  return results;
}

void CopySlices::release() { write = nullptr; }

void set_requires_grad(Tensor tensor, bool requires_grad) {
  require(!requires_grad || is_floating(tensor.dtype()),
          "only Tensors of floating point dtype can require gradients");
  require(requires_grad || is_leaf(tensor),
          "you can only change requires_grad flags of leaf variables.");
  tensor->leaf_requires_grad = requires_grad;
}

void retain_grad(Tensor tensor) {
  require(tensor.requires_grad(), "can't retain_grad on Tensor that has requires_grad=False");
  if (is_leaf(tensor)) return;
  tensor->retains_grad = true;
  tensor->history.node->slots[tensor->history.slot].retainer = tensor;
}

void add_grad_hook(Tensor tensor, GradHook hook) {
  Node* node = grad_fn(tensor);
  (node != nullptr ? node->slots[tensor->history.slot].hooks : tensor->leaf_hooks)
      .push_back(std::move(hook));
}

void store_grad(Tensor tensor, Tensor grad) {
  tensor->grad = grad;
  if (!grad) return;
  grad->was_held_as_grad = true;
  if (grad->view.base) grad->view.base->was_held_as_grad = true;
}

void set_grad(Tensor tensor, Tensor grad) {
  if (Tracer* tracer = tensor.runtime().tracer) tracer->use_grad(tensor);
  if (grad) {
    require(grad != tensor, "can't assign Variable as its own grad");
    require(grad.dtype() == tensor.dtype(),
            "attempting to assign a gradient with dtype '{}' to a tensor with dtype '{}'",
            name_of(grad.dtype()), name_of(tensor.dtype()));
    require(grad.device() == tensor.device(),
            "attempting to assign a gradient on {} to a tensor on {}", name_of(grad.device()),
            name_of(tensor.device()));
    require(grad.sizes() == tensor.sizes(),
            "attempting to assign a gradient of size '{}' to a tensor of size '{}'",
            str(grad.sizes()), str(tensor.sizes()));
  }
  store_grad(tensor, grad);
}

void detach_in_place(Tensor tensor) {
  require(!tensor->view.base, "Can't detach views in-place. Use detach() instead.");
  tensor->leaf_requires_grad = false;
  tensor->history = {};
}

Tensor shallow_copy(Tensor tensor) {
  Runtime& runtime = tensor.runtime();
  if (!tensor->python_dispatch) return runtime.new_tensor(tensor->storage, tensor.layout());
  const ScopedValue below(runtime.modes.below_autograd, true);
  return op("detach", {tensor});
}

void set_data(Tensor tensor, Tensor source) {
  if (tensor->python_dispatch || source->python_dispatch) {
    refuse("assigning .data to or from a subclass with __torch_dispatch__");
  }
  require(!tensor.requires_grad() || is_floating(source.dtype()),
          "data set to a tensor that requires gradients must be floating point");
  tensor->storage = source->storage;
  tensor->layout = source.layout();
}

}  // namespace lockstep::reference
