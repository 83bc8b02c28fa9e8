#pragma once

#include "reference_engine/autograd/node.h"

namespace lockstep::reference {

struct BackwardRequest {
  Tensors outputs;
  /// One per output. A null one stands for 1, for an output of one element.
  Tensors grads;
  /// Only what leads to these is run. Empty means every leaf.
  Tensors inputs;
  bool retain_graph = false;
  bool create_graph = false;
  std::function<void(const Node&)> sees;  ///< If set, each node before it is applied.
};

/// `torch.autograd.backward`: adds to `.grad`.
void backward(const BackwardRequest& request);
/// `torch.autograd.grad`: the gradient of each input, null for one that was not used.
Tensors gradients(const BackwardRequest& request);

/// Undoes broadcasting and promotion, so that `grad` has the sizes and dtype of the edge's slot.
Tensor fit_gradient(Tensor grad, Edge edge);

}  // namespace lockstep::reference
