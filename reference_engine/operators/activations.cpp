#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/pointwise.h"

namespace lockstep::reference {
namespace {

using enum Saves;

constexpr double kGeluScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
constexpr double kGeluCubic = 0.044715;

double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double normal_cdf(double x) { return 0.5 * (1 + std::erf(x / std::numbers::sqrt2)); }
double gelu_tanh(double x) { return std::tanh(kGeluScale * (x + (kGeluCubic * x * x * x))); }

bool approximates(const Arg& mode) {
  require(mode.text() == "none" || mode.text() == "tanh",
          "approximate argument must be either none or tanh.");
  return mode.text() == "tanh";
}

Pointwise gelu_for_mode(const Call& c) {
  if (approximates(c[1])) {
    return {.real = [](Reals x) { return 0.5 * x[0] * (1 + gelu_tanh(x[0])); }, .operands = 1};
  }
  return {.real = [](Reals x) { return x[0] * normal_cdf(x[0]); }, .operands = 1};
}

Pointwise gelu_backward_for_mode(const Call& c) {
  const Pointwise::Real exact = [](Reals x) {
    return x[0] * (normal_cdf(x[1]) + (x[1] * 0.5 * kGeluScale * std::exp(-0.5 * x[1] * x[1])));
  };
  const Pointwise::Real approximate = [](Reals x) {
    const double t = gelu_tanh(x[1]);
    const double inner_slope = kGeluScale * (1 + (3 * kGeluCubic * x[1] * x[1]));
    return x[0] * 0.5 * (1 + t + (x[1] * (1 - (t * t)) * inner_slope));
  };
  return {.real = approximates(c[2]) ? approximate : exact, .operands = 2};
}

void check_backward(const Call& c) {
  const Tensor input = c[1].tensor();
  if (input.sizes() != c.self().sizes() || !is_floating(input.dtype())) {
    refuse("{} with a gradient of another shape, or of integers", c.op.name);
  }
}

/// For these the input, not the gradient, decides the strides first.
Layout input_first_rule(const Call& c) {
  return pointwise_layout({c[1].tensor().layout(), c.self().layout()}, pointwise_rule(c).dtype);
}

Definition add_backward(Family& f, std::string_view schema, Pointwise::Real real) {
  return f.add(schema)
      .exposed(kHidden)
      .check(check_backward)
      .pointwise({.real = real, .operands = 2});
}

/// For a backward operator that scales its first argument by a step function of its second.
void piecewise_linear_derivative(Backward& b) {
  Args args = b.node().args;
  args[0] = b.grad();
  args[1] = b.tensor(1);
  b.set(0, b.grad().runtime().call(b.node().op, std::move(args)).front());
  b.set(1, op("zeros_like", {b.grad()}));
}

void define_rectifiers(Family& f) {
  f.add("relu(Tensor self)")
      .pointwise({.real = [](Reals x) { return x[0] < 0 ? 0 : x[0]; },
                  .integer = [](Integers x) { return std::max<std::int64_t>(x[0], 0); },
                  .operands = 1,
                  .takes_bool = false,
                  .rejection = ErrorKind::kRuntime})
      .derivative([](Backward& b) { b.set(op("threshold_backward", {b.grad(), b.result(), 0})); },
                  kResult)
      .in_place(kFunction | kMethod | kFunctional);
  add_backward(f, "threshold_backward(Tensor grad_output, Tensor self, Scalar threshold)",
               [](Reals x) { return x[1] <= x[2] ? 0 : x[0]; })
      .rule(input_first_rule)
      .derivative(piecewise_linear_derivative);

  f.add("leaky_relu(Tensor self, Scalar negative_slope=0.01)")
      .exposed(kFunctional)
      .pointwise({.real = [](Reals x) { return x[0] > 0 ? x[0] : x[0] * x[1]; }, .operands = 1})
      .derivative(
          [](Backward& b) {
            const bool in_place = b.node().op.effect == Effect::kInPlace;
            b.set(op("leaky_relu_backward", {b.grad(), b.self(), b[1], in_place}));
          },
          kSelf)
      .in_place(kFunctional);
  add_backward(f,
               "leaky_relu_backward(Tensor grad_output, Tensor self, Scalar negative_slope, "
               "bool self_is_result)",
               [](Reals x) { return x[1] > 0 ? x[0] : x[0] * x[2]; })
      .rule([](const Call& c) {
        require(!c[3].flag() || c[2].real() >= 0,
                "in-place leaky_relu with a negative slope has no derivative");
        return input_first_rule(c);
      })
      .derivative(piecewise_linear_derivative);

  f.add("hardtanh(Tensor self, Scalar min_val=-1, Scalar max_val=1)")
      .exposed(kFunctional)
      .pointwise({.real = [](Reals x) { return std::min(std::max(x[0], x[1]), x[2]); },

                  .operands = 1})
      .check([](const Call& c) {
        if (!is_floating(c.self().dtype()) || c[2].scalar() < c[1].scalar()) {
          refuse("hardtanh of integers or with crossed bounds");
        }
      })
      .derivative(
          [](Backward& b) { b.set(op("hardtanh_backward", {b.grad(), b.self(), b[1], b[2]})); },
          kSelf)
      .in_place(kFunctional);
  add_backward(f,
               "hardtanh_backward(Tensor grad_output, Tensor self, Scalar min_val, Scalar max_val)",
               [](Reals x) { return x[1] <= x[2] || x[1] >= x[3] ? 0 : x[0]; })
      .derivative(piecewise_linear_derivative);
  f.add("relu6(Tensor self)").exposed(kFunctional).composite([](const Call& c) {
    return op("hardtanh", {c[0], 0, 6});
  });
}

void define_smooth(Family& f) {
  add_backward(f, "sigmoid_backward(Tensor grad_output, Tensor output)", [](Reals x) {
    return x[0] * (1 - x[1]) * x[1];
  }).derivative([](Backward& b) {
    b.set(0, op("sigmoid_backward", {b.grad(), b.tensor(1)}));
    b.set(1, b.grad() * b.tensor(0) * ((b.tensor(1) * -2) + 1));
  });
  add_backward(f, "tanh_backward(Tensor grad_output, Tensor output)", [](Reals x) {
    return x[0] * (1 - (x[1] * x[1]));
  }).derivative([](Backward& b) {
    b.set(0, op("tanh_backward", {b.grad(), b.tensor(1)}));
    b.set(1, b.grad() * (b.tensor(1) * -2) * b.tensor(0));
  });

  f.add("silu(Tensor self)")
      .exposed(kFunctional)
      .pointwise({.real = [](Reals x) { return x[0] * logistic(x[0]); }, .operands = 1})
      .derivative([](Backward& b) { b.set(op("silu_backward", {b.grad(), b.self()})); }, kSelf)
      .in_place(kHidden);
  add_backward(f, "silu_backward(Tensor grad_output, Tensor self)",
               [](Reals x) { return x[0] * logistic(x[1]) * (1 + (x[1] * (1 - logistic(x[1])))); });

  f.add("gelu(Tensor self, *, str approximate=none)")
      .exposed(kFunctional)
      .pointwise({.operands = 1, .variant = gelu_for_mode})
      .derivative([](Backward& b) { b.set(op("gelu_backward", {b.grad(), b.self(), b[1]})); });
  f.add("gelu_backward(Tensor grad_output, Tensor self, *, str approximate=none)")
      .exposed(kHidden)
      .check(check_backward)
      .pointwise({.operands = 2, .variant = gelu_backward_for_mode});

  f.add("softplus(Tensor self, Scalar beta=1, Scalar threshold=20)")
      .exposed(kFunctional)
      .pointwise({.real =
                      [](Reals x) {
                        return x[0] * x[1] > x[2] ? x[0] : std::log1p(std::exp(x[0] * x[1])) / x[1];
                      },
                  .operands = 1})
      .derivative(
          [](Backward& b) { b.set(op("softplus_backward", {b.grad(), b.self(), b[1], b[2]})); });
  add_backward(f,
               "softplus_backward(Tensor grad_output, Tensor self, Scalar beta, Scalar threshold)",
               [](Reals x) { return x[1] * x[2] > x[3] ? x[0] : x[0] * logistic(x[1] * x[2]); });
}

}  // namespace

void define_activations(Family family) {
  define_rectifiers(family);
  define_smooth(family);
}

}  // namespace lockstep::reference
