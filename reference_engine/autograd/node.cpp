#include "reference_engine/autograd/node.h"

#include "reference_engine/autograd/history.h"
#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::reference {
namespace {

/// PyTorch gives a gradient the strides of its leaf if that is dense, and makes it contiguous
/// otherwise.
bool has_gradient_layout(Tensor grad, Tensor leaf) {
  if (grad.dim() != leaf.dim()) return false;  // a hook has reshaped it in place
  if (!leaf.layout().is_dense()) return grad.layout().is_contiguous();
  for (std::int64_t d = 0; d < grad.dim(); ++d) {
    const std::int64_t stride = grad.strides()[d];
    if (grad.sizes()[d] == 1 ? stride == 0 : stride != leaf.strides()[d]) return false;
  }
  return true;
}

Tensor copy_with_gradient_layout(Tensor grad, Tensor leaf) {
  if (!leaf.layout().is_dense()) return op("clone", {grad, "contiguous_format"});
  return op("copy_", {op("new_empty_strided", {grad, leaf.sizes(), leaf.strides()}), grad});
}

}  // namespace

Tensors AccumulateGrad::apply(const Tensors& grads) {
  accumulate(grads.front(), false);
  return {};
}

void AccumulateGrad::accumulate(Tensor grad, bool exclusive) {
  if (grad) add_to_leaf(grad, exclusive);
  // As in PyTorch, these run even if nothing was added.
  for (const GradHook& hook : std::vector(leaf_->post_accumulate_hooks)) hook(leaf_);
}

void AccumulateGrad::add_to_leaf(Tensor grad, bool exclusive) {
  require(grad_fn(leaf_) == nullptr, "leaf variable has been moved into the graph interior");
  if (!leaf_.requires_grad()) return;

  const bool builds_graph = leaf_.runtime().modes.grad_enabled;
  if (leaf_->grad && builds_graph) {
    store_grad(leaf_, leaf_->grad + grad);
  } else if (leaf_->grad) {
    op("add_.Tensor", {leaf_->grad, grad});
  } else if (exclusive && !builds_graph && has_gradient_layout(grad, leaf_)) {
    store_grad(leaf_, op("detach", {grad}));
  } else {
    store_grad(leaf_, copy_with_gradient_layout(grad, leaf_));
  }
}

SavedTensor SavedTensor::input(Tensor tensor) {
  return {tensor, *tensor->version, {}, tensor->history.node != nullptr};
}

SavedTensor SavedTensor::result(Tensor tensor, Edge edge) {
  const Tensor alias = shallow_copy(tensor);
  alias->version = tensor->version;
  return {alias, *tensor->version, edge};
}

Tensor SavedTensor::unpack(bool released) const {
  require(!released,
          "Trying to backward through the graph a second time (or directly access saved tensors "
          "after they have already been freed)");
  require(*tensor->version == version,
          "one of the variables needed for gradient computation has been modified by an inplace "
          "operation: it is at version {}; expected version {} instead",
          *tensor->version, version);
  Tracer* tracer = tensor.runtime().tracer;
  const Tensor source = tracer != nullptr ? tracer->stand_in(tensor) : tensor;
  // A stand-in counts the writes of the trace, from zero.
  if (source != tensor && *source->version != 0)
    fail(ErrorKind::kNotTraceable, "a saved tensor that the backward pass has written");
  if (result_of.node == nullptr) return source;
  const Tensor attached = shallow_copy(source);
  attached->version = source->version;
  attached->history = result_of;
  return attached;
}

}  // namespace lockstep::reference
