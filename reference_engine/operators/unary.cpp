#include <cmath>
#include <numbers>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/pointwise.h"

namespace lockstep::reference {
namespace {

using enum Saves;
using enum Promotion;

constexpr unsigned kBoth = kFunction | kMethod;

Tensor one_minus(Tensor x) { return op("rsub.Scalar", {x, 1}); }
void zero_gradient(Backward& b) { b.set(op("zeros_like", {b.grad()})); }
std::int64_t same_integer(Integers x) { return x[0]; }

Definition add_unary(Family& family, const std::string& name, Pointwise function) {
  function.operands = 1;
  return family.add(name + "(Tensor self)").pointwise(function);
}

/// A function of real numbers. Integers become floats.
void add_real(Family& family, const std::string& name, Pointwise::Real real, Saves saves,
              Operator::Derivative derivative, unsigned in_place = kBoth) {
  add_unary(family, name, {.promotion = kIntToFloat, .real = real})
      .derivative(derivative, saves)
      .in_place(in_place)
      .out(OutDType::kCast);
}

void add_rounding(Family& family, const std::string& name, Pointwise::Real real) {
  add_unary(family, name, {.real = real, .integer = same_integer, .takes_bool = false})
      .derivative(zero_gradient)
      .in_place(kBoth)
      .out(OutDType::kError);
}

void define_exponentials(Family& f) {
  add_real(
      f, "exp", [](Reals x) { return std::exp(x[0]); }, kResult,
      [](Backward& b) { b.set(b.grad() * b.result()); });
  add_real(
      f, "exp2", [](Reals x) { return std::exp2(x[0]); }, kResult,
      [](Backward& b) { b.set(b.grad() * b.result() * std::numbers::ln2); });
  add_real(
      f, "expm1", [](Reals x) { return std::expm1(x[0]); }, kResult,
      [](Backward& b) { b.set(b.grad() * (b.result() + 1)); });
  add_real(
      f, "log", [](Reals x) { return std::log(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() / b.self()); });
  add_real(
      f, "log2", [](Reals x) { return std::log2(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() / (b.self() * std::numbers::ln2)); });
  add_real(
      f, "log10", [](Reals x) { return std::log10(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() / (b.self() * std::numbers::ln10)); });
  add_real(
      f, "log1p", [](Reals x) { return std::log1p(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() / (b.self() + 1)); });
  add_real(
      f, "sqrt", [](Reals x) { return std::sqrt(x[0]); }, kResult,
      [](Backward& b) { b.set(b.grad() / (b.result() * 2)); });
  add_real(
      f, "rsqrt", [](Reals x) { return 1 / std::sqrt(x[0]); }, kResult,
      [](Backward& b) { b.set(b.grad() * -0.5 * op("pow.Tensor_Scalar", {b.result(), 3})); });
  add_real(
      f, "reciprocal", [](Reals x) { return 1 / x[0]; }, kResult,
      [](Backward& b) { b.set(-b.grad() * square(b.result())); });
  add_real(
      f, "sigmoid", [](Reals x) { return 1 / (1 + std::exp(-x[0])); }, kResult,
      [](Backward& b) { b.set(op("sigmoid_backward", {b.grad(), b.result()})); });
  add_real(
      f, "erf", [](Reals x) { return std::erf(x[0]); }, kSelf,
      [](Backward& b) {
        b.set(op("exp", {-square(b.self())}) * (2 * std::numbers::inv_sqrtpi) * b.grad());
      });
}

void define_trigonometry(Family& f) {
  add_real(
      f, "sin", [](Reals x) { return std::sin(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() * op("cos", {b.self()})); });
  add_real(
      f, "cos", [](Reals x) { return std::cos(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() * -op("sin", {b.self()})); });
  add_real(
      f, "tan", [](Reals x) { return std::tan(x[0]); }, kResult,
      [](Backward& b) { b.set(b.grad() * (square(b.result()) + 1)); });
  add_real(
      f, "asin", [](Reals x) { return std::asin(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() * op("rsqrt", {one_minus(square(b.self()))})); });
  add_real(
      f, "acos", [](Reals x) { return std::acos(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() * -op("rsqrt", {one_minus(square(b.self()))})); });
  add_real(
      f, "atan", [](Reals x) { return std::atan(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() / (square(b.self()) + 1)); });
  add_real(
      f, "sinh", [](Reals x) { return std::sinh(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() * op("cosh", {b.self()})); });
  add_real(
      f, "cosh", [](Reals x) { return std::cosh(x[0]); }, kSelf,
      [](Backward& b) { b.set(b.grad() * op("sinh", {b.self()})); });
  add_real(
      f, "tanh", [](Reals x) { return std::tanh(x[0]); }, kResult,
      [](Backward& b) { b.set(op("tanh_backward", {b.grad(), b.result()})); });
}

void define_signs(Family& f) {
  add_unary(f, "neg",
            {.real = [](Reals x) { return -x[0]; },
             .integer = [](Integers x) { return signed_of(-unsigned_of(x[0])); },
             .takes_bool = false,
             .rejection = ErrorKind::kRuntime})
      .derivative([](Backward& b) { b.set(-b.grad()); })
      .in_place(kBoth)
      .out(OutDType::kError);
  add_unary(f, "abs",
            {.real = [](Reals x) { return std::abs(x[0]); },
             .integer = [](Integers x) { return x[0] < 0 ? signed_of(-unsigned_of(x[0])) : x[0]; },
             .takes_bool = false})
      .derivative([](Backward& b) { b.set(b.grad() * op("sgn", {b.self()})); }, kSelf)
      .in_place(kBoth)
      .out(OutDType::kError);
  for (const char* name : {"sign", "sgn"}) {
    add_unary(f, name,
              {.real = [](Reals x) -> double { return int{x[0] > 0} - int{x[0] < 0}; },
               .integer = [](Integers x) -> std::int64_t { return int{x[0] > 0} - int{x[0] < 0}; }})
        .derivative(zero_gradient)
        .in_place()
        .out(OutDType::kError);
  }
  f.alias("negative", "neg");
  f.add("positive(Tensor self)").composite([](const Call& c) {
    require(c.self().dtype() != DType::kBool,
            "The `+` operator on a bool tensor is not supported.");
    return c.self();
  });
}

void define_tests(Family& f) {
  constexpr auto kNever = [](Integers) -> std::int64_t { return 0; };
  add_unary(f, "isnan", {kPredicate, [](Reals x) -> double { return std::isnan(x[0]); }, kNever});
  add_unary(f, "isinf", {kPredicate, [](Reals x) -> double { return std::isinf(x[0]); }, kNever});
  add_unary(f, "isfinite",
            {kPredicate, [](Reals x) -> double { return std::isfinite(x[0]); },
             [](Integers) -> std::int64_t { return 1; }});
  add_unary(f, "logical_not",
            {kPredicate, [](Reals x) -> double { return x[0] == 0; },
             [](Integers x) -> std::int64_t { return x[0] == 0; }})
      .not_differentiable()
      .in_place()
      .out(OutDType::kCast);
  add_unary(f, "bitwise_not", {.variant = [](const Call& c) -> Pointwise {
              if (c.self().dtype() == DType::kBool) {
                return {.integer = [](Integers x) { return 1 - x[0]; }, .operands = 1};
              }
              return {.integer = [](Integers x) { return ~x[0]; }, .operands = 1};
            }})
      .in_place()
      .out(OutDType::kError);
}

}  // namespace

void define_unary(Family family) {
  define_exponentials(family);
  define_trigonometry(family);
  define_signs(family);
  define_tests(family);

  add_rounding(family, "floor", [](Reals x) { return std::floor(x[0]); });
  add_rounding(family, "ceil", [](Reals x) { return std::ceil(x[0]); });
  add_rounding(family, "trunc", [](Reals x) { return std::trunc(x[0]); });
  add_rounding(family, "round", [](Reals x) { return std::nearbyint(x[0]); });
  add_unary(family, "frac", {.real = [](Reals x) { return x[0] - std::trunc(x[0]); }})
      .derivative([](Backward& b) { b.set(b.grad()); })
      .in_place(kBoth)
      .out(OutDType::kError);

  family.add("square(Tensor self)").composite([](const Call& c) {
    return op("pow.Tensor_Scalar", {c[0], 2});
  });
  family.add("square_(Tensor self)").composite([](const Call& c) {
    return op("pow_.Scalar", {c[0], 2});
  });
}

}  // namespace lockstep::reference
