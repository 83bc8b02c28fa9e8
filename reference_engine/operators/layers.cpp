#include <algorithm>
#include <cmath>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/lanes.h"

// Normalisation layers.
namespace lockstep::reference {
namespace {

using enum Saves;

Tensor mean(Tensor tensor, const Shape& dims) { return op("mean.dim", {tensor, dims, true}); }

/// The mean of a lane and the reciprocal of its deviation.
std::pair<double, double> statistics(Lane lane, double eps) {
  const auto count = static_cast<double>(lane.size());
  double total = 0;
  for (const Scalar element : lane) total += element.real();
  double squares = 0;
  for (const Scalar element : lane) squares += std::pow(element.real() - (total / count), 2);
  return {total / count, 1 / std::sqrt((squares / count) + eps)};
}

Elements read_or(const Arg& optional, std::int64_t count, double fallback) {
  return optional.is_none() ? Elements(count, fallback) : optional.tensor().read();
}

void check_operands(const Call& c, const Shape& sizes) {
  const Tensor input = c.self();
  if (!is_floating(input.dtype()) || input.numel() == 0) refuse("normalising integers or nothing");
  for (std::size_t i = 1; i < c.args.size(); ++i) {
    if (!c[i].is_tensor()) continue;
    require(c[i].tensor().sizes() == sizes, "{}: an argument has the wrong shape", c.op.name);
    if (c[i].tensor().dtype() != input.dtype()) refuse("{} with mixed dtypes", c.op.name);
  }
}

/// The gradient of `(x - mean) * rstd` when both statistics come from x, over `dims`.
Tensor normalised_gradient(Tensor grad, Tensor normalised, Tensor rstd, const Shape& dims) {
  if (grad.runtime().modes.grad_enabled) refuse("create_graph=True through a normalisation layer");
  return (grad - mean(grad, dims) - (normalised * mean(grad * normalised, dims))) * rstd;
}

Shape trailing_dims(std::int64_t rank, const Arg& normalized_shape) {
  Shape dims;
  for (std::int64_t d = rank - std::ssize(normalized_shape.integers()); d < rank; ++d)
    dims.push_back(d);
  return dims;
}

Layouts layer_norm_rule(const Call& c) {
  const Shape& shape = c[1].integers();
  Shape sizes = c.self().sizes();
  require(!shape.empty() && shape.size() <= sizes.size() &&
              std::equal(shape.rbegin(), shape.rend(), sizes.rbegin()),
          "normalized_shape must be the end of the input's shape");
  check_operands(c, shape);
  std::fill_n(sizes.rbegin(), shape.size(), 1);
  const Layout statistic = contiguous_layout(sizes, c.self().dtype());
  return {contiguous_layout(c.self().sizes(), c.self().dtype()), statistic, statistic};
}

std::vector<Elements> layer_norm_kernel(const Call& c, const Layouts& /*results*/) {
  const std::int64_t rank = c.self().dim();
  const Lanes lanes(c.self(), dim_mask(trailing_dims(rank, c[1]), rank));
  const Elements weight = read_or(c[2], lanes.length(), 1);
  const Elements bias = read_or(c[3], lanes.length(), 0);
  std::vector<Elements> results(3);
  for (std::int64_t i = 0; i < lanes.count(); ++i) {
    const auto [centre, rstd] = statistics(lanes[i], c[4].real());
    for (std::int64_t j = 0; j < lanes.length(); ++j) {
      results[0].push_back((lanes[i][j] - centre) * rstd * weight[j] + bias[j]);
    }
    results[1].emplace_back(centre);
    results[2].emplace_back(rstd);
  }
  return results;
}

void layer_norm_derivative(Backward& b) {
  const Tensor rstd = b.result(2);
  const Tensor normalised = (b.self() - b.result(1)) * rstd;
  const Tensor weight = b.tensor(2);
  if (b.needs(0)) {
    const Tensor scaled = weight ? b.grad() * weight : b.grad();
    b.set(contiguous(
        normalised_gradient(scaled, normalised, rstd, trailing_dims(scaled.dim(), b[1]))));
  }
  if (b.needs(2)) b.set(2, b.grad() * normalised);
  if (b.needs(3)) b.set(3, op("clone", {b.grad()}));
}

Shape all_but_channels(std::int64_t rank) {
  Shape dims{0};
  for (std::int64_t d = 2; d < rank; ++d) dims.push_back(d);
  return dims;
}

/// Lines a vector up with the channels of `like`.
Tensor per_channel(Tensor vector, Tensor like) {
  Shape sizes(like.dim(), 1);
  sizes[1] = like.size(1);
  return reshape(vector, sizes);
}

/// Running statistics are written without autograd or a new version, as PyTorch's kernel does.
void update_running(Tensor running, Tensor observed, double momentum) {
  if (!running) return;
  const ScopedValue below(running.runtime().modes.below_autograd, true);
  op("copy_", {running, (running * (1 - momentum)) + (reshape(observed, {-1}) * momentum)});
}

Tensor batch_norm(const Call& c) {
  const Tensor input = c.self();
  if (input.dim() < 2 || input.dim() > 3 || is_reduced_precision(input.dtype())) {
    refuse("batch_norm of this rank or dtype");
  }
  if (c[7].real() <= 0) refuse("batch_norm without a positive eps");
  check_operands(c, {input.size(1)});
  const Tensor running_mean = c[3].tensor();
  const Tensor running_var = c[4].tensor();
  if (bool(running_mean) != bool(running_var)) refuse("batch_norm with one running statistic");
  for (const Tensor running : {running_mean, running_var}) {
    require(running || c[5].flag(), "running statistics must be defined in evaluation mode");
    if (running && running.requires_grad()) refuse("running statistics that require grad");
  }
  const Shape dims = all_but_channels(input.dim());
  Tensor centre;
  Tensor variance;
  if (c[5].flag()) {
    const auto count = static_cast<double>(input.numel()) / static_cast<double>(input.size(1));
    centre = mean(input, dims);
    variance = op("var.correction", {input, dims, 0, true});
    update_running(running_mean, centre, c[6].real());
    update_running(running_var, op("detach", {variance}) * (count / (count - 1)), c[6].real());
  } else {
    centre = per_channel(running_mean, input);
    variance = per_channel(running_var, input);
  }
  Tensor result = (input - centre) * op("rsqrt", {variance + c[7]});
  if (c[1].is_tensor()) result = result * per_channel(c[1].tensor(), input);
  if (c[2].is_tensor()) result = result + per_channel(c[2].tensor(), input);
  return contiguous(result);
}

}  // namespace

void define_layers(Family family) {
  family
      .add(
          "native_layer_norm(Tensor input, int[] normalized_shape, Tensor? weight, Tensor? bias, "
          "float eps) -> (output, mean, rstd)")
      .exposed(kHidden)
      .rule(layer_norm_rule)
      .kernel(layer_norm_kernel)
      .derivative(layer_norm_derivative, kResult);
  family
      .add(
          "layer_norm(Tensor input, int[] normalized_shape, Tensor? weight=None, "
          "Tensor? bias=None, float eps=1e-05)")
      .exposed(kFunction | kFunctional)
      .composite([](const Call& c) { return c.runtime.call("native_layer_norm", c.args); });
  family
      .add(
          "batch_norm(Tensor input, Tensor? weight, Tensor? bias, Tensor? running_mean, "
          "Tensor? running_var, bool training, float momentum, float eps, bool cudnn_enabled)")
      .exposed(kFunction)
      .composite(batch_norm);
}

}  // namespace lockstep::reference
