#include "reference_engine/cuda/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/embedded_file.h"
#include "reference_engine/cuda/kernels/arguments.h"

namespace lockstep::reference::cuda {

std::span<const core::EmbeddedFile> kernel_files();

namespace {

/// Expressions in x, y, z and w, which are an operator's numeric arguments in the order of its
/// schema. One is empty if the operator's rule rejects such operands.
struct Function {
  std::string_view name;
  std::string_view real;
  std::string_view integer = {};
};

constexpr Function both(std::string_view name, std::string_view expression) {
  return {name, expression, expression};
}

// A function has its operator's name, followed by the mode if that has one.
constexpr Function kFunctions[] = {
    {"exp", "exp(x)"},
    {"exp2", "exp2(x)"},
    {"expm1", "expm1(x)"},
    {"log", "log(x)"},
    {"log2", "log2(x)"},
    {"log10", "log10(x)"},
    {"log1p", "log1p(x)"},
    {"sqrt", "sqrt(x)"},
    {"rsqrt", "1 / sqrt(x)"},
    {"reciprocal", "1 / x"},
    {"sigmoid", "logistic(x)"},
    {"erf", "erf(x)"},
    {"sin", "sin(x)"},
    {"cos", "cos(x)"},
    {"tan", "tan(x)"},
    {"asin", "asin(x)"},
    {"acos", "acos(x)"},
    {"atan", "atan(x)"},
    {"sinh", "sinh(x)"},
    {"cosh", "cosh(x)"},
    {"tanh", "tanh(x)"},
    {"neg", "-x", "0 - Bits(x)"},
    {"abs", "fabs(x)", "x < 0 ? 0 - Bits(x) : x"},
    both("sign", "int(x > 0) - int(x < 0)"),
    both("sgn", "int(x > 0) - int(x < 0)"),
    {"isnan", "is_nan(x)", "0"},
    {"isinf", "fabs(x) == infinity()", "0"},
    {"isfinite", "fabs(x) < infinity()", "1"},
    {"floor", "floor(x)", "x"},
    {"ceil", "ceil(x)", "x"},
    {"trunc", "trunc(x)", "x"},
    {"round", "rint(x)", "x"},
    {"frac", "x - trunc(x)"},

    {"add", "x + z * y", "Bits(x) + Bits(z) * y"},
    {"sub", "x - z * y", "Bits(x) - Bits(z) * y"},
    {"rsub", "y - z * x", "Bits(y) - Bits(z) * x"},
    {"mul", "x * y", "Bits(x) * y"},
    {"div", "x / y"},
    {"div floor", "flooring_quotient(x, y)",
     "quotient(x, y, problem) - rounds_down(x, y, problem)"},
    {"div trunc", "trunc(double(float(x / y)))", "quotient(x, y, problem)"},
    {"div trunc float64", "trunc(x / y)"},
    {"remainder", "flooring_remainder(x, y)",
     "rest_of(x, y, problem) + (rounds_down(x, y, problem) ? y : 0)"},
    {"fmod", "fmod(x, y)", "rest_of(x, y, problem)"},
    both("pow", "power(x, y)"),
    {"ldexp", "x * exp2(y)"},
    {"atan2", "atan2(x, y)"},
    {"addcmul", "x + w * y * z", "Bits(x) + Bits(w) * y * z"},
    {"addcdiv", "x + w * y / z"},
    {"lerp", "fabs(z) < 0.5 ? x + z * (y - x) : y + (z - 1) * (y - x)"},
    {"bitwise_not", "", "~x"},
    {"bitwise_and", "", "x & y"},
    {"bitwise_or", "", "x | y"},
    {"bitwise_xor", "", "x ^ y"},

    both("eq", "x == y"),
    both("ne", "x != y"),
    both("lt", "x < y"),
    both("le", "x <= y"),
    both("gt", "x > y"),
    both("ge", "x >= y"),
    both("logical_not", "x == 0"),
    both("logical_and", "x != 0 && y != 0"),
    both("logical_or", "x != 0 || y != 0"),
    both("logical_xor", "(x != 0) != (y != 0)"),
    both("maximum", "larger(x, y)"),
    both("minimum", "smaller(x, y)"),
    both("clamp", "smaller(larger(x, y), z)"),
    both("clamp_min", "larger(x, y)"),
    both("clamp_max", "smaller(x, y)"),
    both("where", "x != 0 ? y : z"),

    both("relu", "x < 0 ? 0 : x"),
    {"threshold_backward", "y <= z ? 0 : x"},
    {"leaky_relu", "x > 0 ? x : x * y"},
    {"leaky_relu_backward", "y > 0 ? x : x * z"},
    {"hardtanh", "x < y ? y : z < x ? z : x"},
    {"hardtanh_backward", "y <= z || y >= w ? 0 : x"},
    {"sigmoid_backward", "x * (1 - y) * y"},
    {"tanh_backward", "x * (1 - y * y)"},
    {"silu", "x * logistic(x)"},
    {"silu_backward", "x * logistic(y) * (1 + y * (1 - logistic(y)))"},
    {"gelu none", "x * normal_cdf(x)"},
    {"gelu tanh", "0.5 * x * (1 + gelu_tanh(x))"},
    {"gelu_backward none", "x * (normal_cdf(y) + y * 0.5 * kGeluScale * exp(-0.5 * y * y))"},
    {"gelu_backward tanh", "gelu_tanh_backward(x, y)"},
    {"softplus", "x * y > z ? x : log1p(exp(x * y)) / y"},
    {"softplus_backward", "y * z > w ? x : x * logistic(y * z)"},

    // Steps of operators that are not pointwise.
    both("tril", "y > z ? 0 : x"),
    both("triu", "y < z ? 0 : x"),
    {"linspace", "between(x, y, z / w)"},
    {"addmm", "w * x + (z != 0 ? z * y : 0)", "Bits(w) * x + Bits(z) * y"},
    {"coordinate", "", "x / y % z"},
    {"all_reduce max", "larger(ordered(x, problem), ordered(y, problem))", "larger(x, y)"},
    {"all_reduce min", "ordered(x, problem) < ordered(y, problem) ? x : y", "smaller(x, y)"},
};

int number_of(const Function& function) {
  return kernel::kCopy + 1 + static_cast<int>(&function - kFunctions);
}

std::string dispatcher(std::string_view name, std::string_view type,
                       std::string_view Function::* expression) {
  std::string text = fmt::format(
      "__device__ {0} {1}(int function, {0} x, {0} y, {0} z, {0} w, Int problem) {{\n"
      "  switch (function) {{\n",
      type, name);
  for (const Function& function : kFunctions) {
    if ((function.*expression).empty()) continue;
    text += fmt::format("    case {}: return {};\n", number_of(function), function.*expression);
  }
  return text + "  }\n  return 0;\n}\n";
}

KernelSource assemble(const std::string& name, const std::string& generated = "") {
  return {name, fmt::format("{}{}{}{}", kernel_file("arguments.h"), kernel_file("elements.cu"),
                            kernel_file(name + ".cu"), generated)};
}

}  // namespace

std::string_view kernel_file(std::string_view name) {
  return std::ranges::find(kernel_files(), name, &core::EmbeddedFile::name)->text;
}

const KernelSource& source_of(KernelId id) {
  static const std::array<KernelSource, kAllKernels.size()> kSources = {
      assemble("pointwise", dispatcher("real_function", "double", &Function::real) +
                                dispatcher("integer_function", "Int", &Function::integer)),
      assemble("reduce"), assemble("scan"), assemble("sort"), assemble("indexed")};
  return kSources[static_cast<std::size_t>(id)];
}

std::optional<int> find_pointwise_function(std::string_view name) {
  const Function* found = std::ranges::find(kFunctions, name, &Function::name);
  if (found == std::end(kFunctions)) return std::nullopt;
  return number_of(*found);
}

}  // namespace lockstep::reference::cuda
