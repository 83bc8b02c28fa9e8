#include "compiled_engine/cpu/vector_kernels.h"

#include <array>
#include <cmath>

namespace lockstep::compiled {
namespace {

/// A loop without branches or calls of its own, which the C++ compiler vectorises.
template <typename Function, typename Stored>
void map(double* __restrict out, const double* __restrict a, const double* __restrict b,
         const double* __restrict c, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    out[i] = static_cast<Stored>(Function()(a[i], b[i], c[i]));
}

struct Entry {
  std::string_view name;
  VectorKernel to_float32;
  VectorKernel to_float64;
};

template <typename Function>
constexpr Entry entry(std::string_view name, Function /*function*/) {
  return {name, map<Function, float>, map<Function, double>};
}

/// Its results need no rounding.
template <typename Function>
constexpr Entry predicate(std::string_view name, Function /*function*/) {
  return {name, map<Function, double>, map<Function, double>};
}

// The parameters are the operator's numeric arguments, in the order of its schema.
constexpr std::array kKernels = {
    entry("clone", [](double x, double, double) { return x; }),
    entry("add", [](double x, double y, double alpha) { return x + (alpha * y); }),
    entry("sub", [](double x, double y, double alpha) { return x - (alpha * y); }),
    entry("rsub", [](double x, double y, double alpha) { return y - (alpha * x); }),
    entry("mul", [](double x, double y, double) { return x * y; }),
    entry("div", [](double x, double y, double) { return x / y; }),
    entry("neg", [](double x, double, double) { return -x; }),
    entry("abs", [](double x, double, double) { return std::fabs(x); }),
    entry("reciprocal", [](double x, double, double) { return 1 / x; }),
    entry("sqrt", [](double x, double, double) { return std::sqrt(x); }),
    entry("exp", [](double x, double, double) { return std::exp(x); }),
    entry("log", [](double x, double, double) { return std::log(x); }),
    entry("sin", [](double x, double, double) { return std::sin(x); }),
    entry("cos", [](double x, double, double) { return std::cos(x); }),
    entry("tanh", [](double x, double, double) { return std::tanh(x); }),
    entry("sigmoid", [](double x, double, double) { return 1 / (1 + std::exp(-x)); }),
    entry("relu", [](double x, double, double) { return x < 0 ? 0 : x; }),
    entry("maximum", [](double x, double y, double) { return y != y || x < y ? y : x; }),
    entry("minimum", [](double x, double y, double) { return y != y || y < x ? y : x; }),
    entry("where", [](double test, double x, double y) { return test != 0 ? x : y; }),
    predicate("eq", [](double x, double y, double) { return x == y ? 1.0 : 0.0; }),
    predicate("ne", [](double x, double y, double) { return x != y ? 1.0 : 0.0; }),
    predicate("lt", [](double x, double y, double) { return x < y ? 1.0 : 0.0; }),
    predicate("le", [](double x, double y, double) { return x <= y ? 1.0 : 0.0; }),
    predicate("gt", [](double x, double y, double) { return x > y ? 1.0 : 0.0; }),
    predicate("ge", [](double x, double y, double) { return x >= y ? 1.0 : 0.0; }),
    entry("threshold_backward",
          [](double grad, double x, double limit) { return x <= limit ? 0 : grad; }),
    entry("sigmoid_backward", [](double grad, double y, double) { return grad * (1 - y) * y; }),
    entry("tanh_backward", [](double grad, double y, double) { return grad * (1 - (y * y)); }),
};

}  // namespace

VectorKernel find_vector_kernel(std::string_view name, bool to_float32) {
  for (const Entry& kernel : kKernels) {
    if (kernel.name == name) return to_float32 ? kernel.to_float32 : kernel.to_float64;
  }
  return nullptr;
}

}  // namespace lockstep::compiled
