#include <cmath>

#include "reference_engine/nn/module.h"

namespace lockstep::reference::nn {
namespace {

Value fill(Run& run, Value tensor, const char* method, Positional arguments) {
  return without_grad(run, [&] { return call_on(run, tensor, method, arguments); });
}

Value fill_within(Run& run, Value tensor, double bound) {
  return fill(run, tensor, "uniform_", {Value::real(-bound), Value::real(bound)});
}

/// The number of inputs (dimension 1) or outputs (dimension 0) of each unit of a weight.
double fan(Run& run, Value weight, std::size_t dimension) {
  const Values sizes = collect(run, get(run, weight, "shape"));
  if (sizes.size() < 2) {
    raise(Error::kValueError, "fan in and fan out need at least 2 dimensions");
  }
  double product = to_float(run, sizes[dimension]);
  for (std::size_t i = 2; i < sizes.size(); ++i) {
    product *= to_float(run, sizes[i]);
  }
  return product;
}

// The order of the arithmetic is PyTorch's, since the bound's last bit reaches every draw.
Value kaiming_uniform(Run& run, const Args& args) {
  const auto [tensor, given] = args.bind({"tensor", "a?"});
  if (!truth(run, call_on(run, tensor, "numel"))) {
    return tensor;
  }
  const double slope = to_float(run, given.or_else(Value::real(0)));
  const double deviation = std::sqrt(2 / (1 + slope * slope)) / std::sqrt(fan(run, tensor, 1));
  return fill_within(run, tensor, std::sqrt(3.0) * deviation);
}

Value xavier_uniform(Run& run, const Args& args) {
  const auto [tensor, gain] = args.bind({"tensor", "gain?"});
  const double deviation = to_float(run, gain.or_else(Value::real(1))) *
                           std::sqrt(2 / (fan(run, tensor, 1) + fan(run, tensor, 0)));
  return fill_within(run, tensor, std::sqrt(3.0) * deviation);
}

/// A draw with two parameters that default to 0 and 1.
Native random_fill(const char* method, std::string_view first, std::string_view second) {
  return [method, first, second](Run& run, const Args& args) {
    const auto [tensor, a, b] = args.bind({"tensor", first, second});
    return fill(run, tensor, method, {a.or_else(Value::real(0)), b.or_else(Value::real(1))});
  };
}

}  // namespace

void install_init(ModuleBuilder init) {
  init.function("constant_",
                [](Run& run, const Args& args) {
                  const auto [tensor, value] = args.bind({"tensor", "val"});
                  return fill(run, tensor, "fill_", {value});
                })
      .function("ones_",
                [](Run& run, const Args& args) {
                  return fill(run, args.bind({"tensor"})[0], "fill_", {Value::real(1)});
                })
      .function("zeros_",
                [](Run& run, const Args& args) {
                  return fill(run, args.bind({"tensor"})[0], "zero_", {});
                })
      .function("uniform_", random_fill("uniform_", "a?", "b?"))
      .function("normal_", random_fill("normal_", "mean?", "std?"))
      .function("kaiming_uniform_", kaiming_uniform)
      .function("xavier_uniform_", xavier_uniform);
}

}  // namespace lockstep::reference::nn
