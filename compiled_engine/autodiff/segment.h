#pragma once

#include <unordered_set>

#include "compiled_engine/trace/trace.h"
#include "reference_engine/autograd/compound_node.h"

namespace lockstep::compiled {

/// A run of traced autograd nodes, in backward order, that gradients enter only through the first.
/// It becomes one backward graph. So backward is cut at every tensor that escapes: an unused
/// output leaves None, one output can be differentiated by another, and hooks see whole gradients.
class Segment {
 public:
  /// Compiles the backward graph at once, for plain and contiguous gradients. If the derivatives
  /// meet Python objects, it waits for the first gradients, whose classes cannot be known yet.
  Segment(reference::Runtime& runtime, Nodes members, CompileOptions options);

  [[nodiscard]] const Nodes& members() const { return members_; }
  /// Whether gradients leave it only at its last member, in a pass that builds no graph.
  [[nodiscard]] bool is_closed_for_pass() const {
    return is_closed_ && !runtime_.modes.grad_enabled;
  }
  /// Whether the backward graph reads a saved tensor. The others need never be computed.
  [[nodiscard]] bool reads(Tensor saved) const { return !read_ || read_->contains(saved.impl()); }
  /// Of the graph that was compiled at once, if any.
  [[nodiscard]] std::vector<Stage> stages() const;

  /// The gradient for each exit of `members`, which are one run's copies of the traced nodes.
  /// Gradients of a new layout, class or placement get a graph of their own.
  Tensors run(const Nodes& members, const Tensors& grads, bool is_released);
  /// Tells `lockstep explain` that these nodes run as they are.
  void note_eager(const Nodes& members, std::string_view reason) const;

 private:
  struct Variant {
    reference::Modes modes;
    std::vector<bool> has_grad;
    std::vector<std::size_t> sources;  ///< Of each input, in the gradients and saved tensors.
    std::vector<std::optional<std::size_t>> exits;
    std::unique_ptr<CompiledRegion> region;
  };

  /// The tensors that it read; nothing if it could not be traced.
  std::optional<Tensors> add_variant(const BackwardStep& step);
  [[nodiscard]] std::optional<Tensors> try_variant(const Variant& variant,
                                                   const BackwardStep& step) const;
  std::optional<Tensors> run_plain(const BackwardStep& step);
  std::optional<Tensors> run_captured(const BackwardStep& step);

  reference::Runtime& runtime_;
  Nodes members_;
  CompileOptions options_;
  bool meets_python_;
  bool is_closed_;
  std::optional<std::unordered_set<reference::TensorImpl*>> read_;
  std::vector<Variant> variants_;
  /// A null one marks a capture that came to nothing.
  std::vector<std::shared_ptr<CapturedBackward>> captures_;
};

/// Cuts the trace's autograd graph into segments.
std::vector<std::unique_ptr<Segment>> derive_backward(reference::Runtime& runtime,
                                                      const Trace& trace, CompileOptions options);

/// The edges that leave `members`, in the order in which eager autograd would reach them.
std::vector<reference::Edge> exits_of(const Nodes& members);

/// Joins a segment to eager autograd, in the place of its first member.
class SegmentNode final : public reference::CompoundNode {
 public:
  explicit SegmentNode(Segment& segment) : segment_(segment) {}

  /// Called once the members have their edges.
  void connect(Nodes members);

  [[nodiscard]] std::string name() const override { return "CompiledBackward"; }
  [[nodiscard]] const Node& first() const override { return *members_.front(); }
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
