#pragma once

#include <unordered_set>

#include "compiled_engine/trace/trace.h"

namespace lockstep::compiled {

using Nodes = std::vector<reference::Node*>;

/// A run of traced autograd nodes, in backward order, that gradients enter only through the first.
/// It becomes one backward graph. So backward is cut at every tensor that escapes: an unused
/// output leaves None, one output can be differentiated by another, and hooks see whole gradients.
class Segment {
 public:
  /// Compiles the backward graph at once, for contiguous gradients.
  Segment(reference::Runtime& runtime, Nodes members, CompileOptions options);

  /// False if the derivatives cannot be traced. The nodes then stay as they are.
  [[nodiscard]] bool is_compiled() const { return !variants_.empty(); }
  [[nodiscard]] const Nodes& members() const { return members_; }
  /// Whether the backward graph reads a saved tensor. The others need never be computed.
  [[nodiscard]] bool reads(Tensor saved) const { return read_.contains(saved.impl()); }
  [[nodiscard]] std::vector<Stage> stages() const { return variants_.front().region->stages(); }

  /// The gradient for each exit of `members`, which are one run's copies of the traced nodes.
  /// Gradients of a new layout get a graph of their own.
  Tensors run(const Nodes& members, Tensors grads);

 private:
  struct Variant {
    reference::Modes modes;
    std::vector<bool> has_grad;
    std::vector<std::size_t> sources;  ///< Of each input, in the gradients and saved tensors.
    std::vector<std::optional<std::size_t>> exits;
    std::unique_ptr<CompiledRegion> region;
  };

  /// The tensors that it read; nothing if it could not be traced.
  std::optional<Tensors> add_variant(const Nodes& members, const Tensors& grads);
  std::optional<Tensors> try_variant(const Variant& variant, const Tensors& grads,
                                     const Tensors& operands) const;

  reference::Runtime& runtime_;
  Nodes members_;
  CompileOptions options_;
  std::unordered_set<reference::TensorImpl*> read_;
  std::vector<Variant> variants_;
};

/// Cuts the trace's autograd graph into segments, and compiles those that can be.
std::vector<std::unique_ptr<Segment>> derive_backward(reference::Runtime& runtime,
                                                      const Trace& trace, CompileOptions options);

/// The edges that leave `members`, in the order in which eager autograd would reach them.
std::vector<reference::Edge> exits_of(const Nodes& members);

/// Joins a segment to eager autograd, in the place of its first member.
class SegmentNode final : public reference::Node {
 public:
  explicit SegmentNode(Segment& segment) : segment_(segment) {}

  /// Called once the members have their edges.
  void connect(Nodes members);

  [[nodiscard]] std::string name() const override { return "CompiledBackward"; }
  void prepare(bool ordinary) override;
  Tensors apply(const Tensors& grads) override;
  void release() override;

 private:
  Segment& segment_;
  Nodes members_;
  bool released_ = false;
  /// Once a pass needs the members one by one, this node is only the first of them.
  bool dissolved_ = false;
};

}  // namespace lockstep::compiled
