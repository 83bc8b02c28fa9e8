#include "reference_engine/operators/definition.h"

namespace lockstep::reference {
namespace {

/// ATen's codes for `reduction`.
enum Reduce : std::uint8_t { kEach, kMean, kSum };

Tensor reduced(Tensor losses, const Arg& reduction) {
  if (reduction.integer() == kEach) return losses;
  return op(reduction.integer() == kMean ? "mean" : "sum", {losses});
}

Tensor difference(const Call& c) {
  const DType dtype = c.self().dtype();
  if (!is_floating(dtype) || dtype != c[1].tensor().dtype() ||
      c.self().sizes() != c[1].tensor().sizes()) {
    refuse("a loss of integers, or of two dtypes or shapes");
  }
  return c.self() - c[1];
}

/// Quadratic within `knee` of zero, and linear with slope `knee` beyond.
Tensor huber(Tensor error, double knee) {
  const Tensor size = op("abs", {error});
  const Tensor is_small = op("lt.Scalar", {size, knee});
  return op("where.self", {is_small, square(error) * 0.5, (size - (0.5 * knee)) * knee});
}

Tensor nll_loss(const Call& c) {
  const Tensor scores = c.self();
  const Tensor target = c[1].tensor();
  if (!c[2].is_none() || scores.dim() != 2 || target.dim() != 1 || scores.numel() == 0 ||
      target.size(0) != scores.size(0) || target.dtype() != DType::kInt64 ||
      !is_floating(scores.dtype())) {
    refuse("nll_loss with weights, or other than for a batch of class indices");
  }
  const Tensor counted = op("ne.Scalar", {target, c[4]});
  const Tensor classes = masked(counted, target);
  // Indexing would wrap a negative class around; this way it raises IndexError like a large one.
  const Tensor columns =
      op("masked_fill.Scalar", {classes, op("lt.Scalar", {classes, 0}), scores.size(1)});
  const Tensor rows = c.runtime.call("arange", {scores.size(0)});
  const Tensor losses = masked(counted, -op("index.Tensor", {scores, Tensors{rows, columns}}));
  if (c[3].integer() != kMean) return reduced(losses, c[3]);
  return op("sum", {losses}) / op("sum", {counted});
}

Definition add_loss(Family& f, const std::string& name, const std::string& rest) {
  return f.add(name + "(Tensor self, Tensor target, " + rest + ")")
      .exposed(kHidden)
      .autocast(Autocast::kFloat32);
}

}  // namespace

void define_losses(Family family) {
  add_loss(family, "mse_loss", "int reduction=1").composite([](const Call& c) {
    return reduced(square(difference(c)), c[2]);
  });
  add_loss(family, "l1_loss", "int reduction=1").composite([](const Call& c) {
    return reduced(op("abs", {difference(c)}), c[2]);
  });
  add_loss(family, "huber_loss", "int reduction=1, float delta=1.0").composite([](const Call& c) {
    require(c[3].real() > 0, "huber_loss does not support non-positive values for delta.");
    return reduced(huber(difference(c), c[3].real()), c[2]);
  });
  const std::string by_class = "Tensor? weight=None, int reduction=1, int ignore_index=-100";
  add_loss(family, "nll_loss", by_class).composite(nll_loss);
  add_loss(family, "cross_entropy_loss", by_class).composite([](const Call& c) {
    if (c.self().dim() != 2 || !is_floating(c.self().dtype()))
      refuse("cross_entropy other than for a batch of class indices");
    return op("nll_loss", {op("log_softmax.int", {c[0], 1}), c[1], c[2], c[3], c[4]});
  });
}

}  // namespace lockstep::reference
