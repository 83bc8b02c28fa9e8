#pragma once

#include <string>
#include <vector>

#include "reference_engine/tensor/tensor.h"

namespace lockstep::reference {

class NodeObject;

/// What a node knows about one result of its forward call, whose gradient it receives.
struct Slot {
  Shape sizes;
  DType dtype = DType::kFloat32;
  Device device = Device::kCpu;
  std::vector<GradHook> hooks;
  Tensor retainer;  ///< The tensor that called `retain_grad`, if any.
};

/// A step of the backward pass: a tensor's `grad_fn`.
class Node {
 public:
  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// From a gradient per slot to a gradient per edge. Null stands for zero on both sides.
  virtual Tensors apply(const Tensors& grads) = 0;
  /// Called before a pass reads `edges`. A pass is `ordinary` if it runs every node that it
  /// reaches and builds no graph.
  virtual void prepare(bool /*ordinary*/) {}
  /// Called after `apply` unless the graph is retained.
  virtual void release() {}

  /// Adds a slot for `result`, and returns the edge that leads to it.
  Edge add_slot(Tensor result) {
    slots.push_back({result.sizes(), result.dtype(), result.device(), {}, {}});
    return {this, slots.size() - 1};
  }

  std::vector<Slot> slots;
  std::vector<Edge> edges;
  std::int64_t sequence = 0;  ///< Of the nodes that are ready, the latest runs first.
  NodeObject* object = nullptr;
};

/// Adds the gradient of a leaf to its `.grad`.
class AccumulateGrad final : public Node {
 public:
  explicit AccumulateGrad(Tensor leaf) : leaf_(leaf) { add_slot(leaf); }

  [[nodiscard]] std::string name() const override { return "AccumulateGrad"; }
  Tensors apply(const Tensors& grads) override;
  /// `exclusive` says that nothing else refers to `grad`, so that the leaf may keep its storage.
  void accumulate(Tensor grad, bool exclusive);
  [[nodiscard]] Tensor leaf() const { return leaf_; }

 private:
  void add_to_leaf(Tensor grad, bool exclusive);

  Tensor leaf_;
};

/// A tensor kept for the backward pass, which notices if it was written in the meantime.
struct SavedTensor {
  Tensor tensor;
  std::int64_t version = 0;
  /// For a result of the node that saves it: its slot. `tensor` is then a detached alias.
  Edge result_of;
  bool had_history = false;

  static SavedTensor input(Tensor tensor);
  static SavedTensor result(Tensor tensor, Edge edge);
  /// Raises if the tensor was written since, or if the node was `released`.
  [[nodiscard]] Tensor unpack(bool released) const;
  /// By `detach_`, since it was saved. An operator's derivative then raises; a Function's does not.
  [[nodiscard]] bool was_detached() const {
    return had_history && tensor->history.node == nullptr && !tensor->view.base;
  }
};

}  // namespace lockstep::reference
