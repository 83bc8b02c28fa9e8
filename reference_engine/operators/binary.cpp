#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/pointwise.h"
#include "reference_engine/operators/table.h"

namespace lockstep::reference {
namespace {

using enum Saves;
using enum Promotion;

Tensor scaled(Tensor tensor, Scalar factor) { return factor == 1 ? tensor : tensor * factor; }

bool is_bool(const Arg& operand) {
  return operand.is_tensor() ? operand.tensor().dtype() == DType::kBool
                             : operand.scalar().category() == Category::kBool;
}

void check_alpha(const Call& c) {
  const DType dtype = PointwisePlan(c).dtype;
  const Scalar alpha = c[2].scalar();
  require(!is_bool(alpha) || dtype == DType::kBool,
          "Boolean alpha only supported for Boolean results.");
  require(is_floating(dtype) || !alpha.is_floating(),
          "For integral input tensors, argument alpha must not be a floating point number.");
}

void check_subtraction(const Call& c) {
  require(!is_bool(c[0]) && !is_bool(c[1]),
          "Subtraction, the `-` operator, with a bool tensor is not supported.");
  check_alpha(c);
}

void require_divisor(std::int64_t divisor) { require(divisor != 0, "ZeroDivisionError"); }

std::int64_t truncating_quotient(Integers x) {
  require_divisor(x[1]);
  return x[1] == -1 ? signed_of(-unsigned_of(x[0])) : x[0] / x[1];
}

std::int64_t truncating_remainder(Integers x) {
  require_divisor(x[1]);
  return x[1] == -1 ? 0 : x[0] % x[1];
}

bool rounds_down(Integers x) { return truncating_remainder(x) != 0 && (x[0] < 0) != (x[1] < 0); }

double flooring_remainder(Reals x) {
  const double rest = std::fmod(x[0], x[1]);
  return rest != 0 && (rest < 0) != (x[1] < 0) ? rest + x[1] : rest;
}

double flooring_quotient(Reals x) {
  if (x[1] == 0) return x[0] / x[1];
  const double rest = std::fmod(x[0], x[1]);
  const double quotient = ((x[0] - rest) / x[1]) - (rest != 0 && (rest < 0) != (x[1] < 0) ? 1 : 0);
  return quotient == 0 ? std::copysign(0.0, x[0] / x[1]) : std::round(quotient);
}

/// Starts from the nearer end, so that it is exact at both.
double interpolate(Reals x) {
  const bool near_start = std::abs(x[2]) < 0.5;
  return near_start ? x[0] + (x[2] * (x[1] - x[0])) : x[1] + ((x[2] - 1) * (x[1] - x[0]));
}

std::int64_t integer_power(Integers x) {
  if (x[1] < 0) return x[0] == 1 || x[0] == -1 ? (x[1] % 2 == 0 ? 1 : x[0]) : 0;
  std::uint64_t result = 1;
  std::uint64_t base = unsigned_of(x[0]);
  for (std::int64_t exponent = x[1]; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) result *= base;
  }
  return signed_of(result);
}

constexpr Pointwise kTrueDivision{.promotion = kIntToFloat,
                                  .real = [](Reals x) { return x[0] / x[1]; },
                                  .operands = 2,
                                  .keeps_number_precision = true};
constexpr Pointwise kFloorDivision{
    .real = flooring_quotient,
    .integer = [](Integers x) { return truncating_quotient(x) - (rounds_down(x) ? 1 : 0); },
    .operands = 2,
    .takes_bool = false,
    .keeps_number_precision = true};
constexpr Pointwise kPower{.real = [](Reals x) { return std::pow(x[0], x[1]); },
                           .integer = integer_power,
                           .operands = 2,
                           .takes_bool = false};

Pointwise division_for_mode(const Call& c) {
  if (c[2].is_none()) return kTrueDivision;
  if (c[2].text() == "floor") return kFloorDivision;
  require(c[2].text() == "trunc", "div expected rounding_mode to be None, 'trunc', or 'floor'");
  Pointwise function = kFloorDivision;
  function.integer = truncating_quotient;
  // The quotient is rounded to its dtype first, which can carry it over an integer.
  function.real = [](Reals x) { return std::trunc(double{static_cast<float>(x[0] / x[1])}); };
  if (result_type(std::span(c.args).first(2), DType::kFloat32) == DType::kFloat64) {
    function.real = [](Reals x) { return std::trunc(x[0] / x[1]); };
  }
  return function;
}

Tensor as_tensor(const Arg& operand, Tensor like) {
  if (operand.is_tensor()) return operand.tensor();
  return like.runtime().call("scalar_tensor", {operand, like.dtype()});
}

void division_derivative(Backward& b) {
  if (b.needs(0)) b.set(0, b.grad() / b.operand(1));
  if (b.needs(1))
    b.set(1, -b.grad() * (op("div.Tensor", {b.operand(0), b.tensor(1)}) / b.tensor(1)));
}

void power_derivative(Backward& b) {
  const Tensor base = as_tensor(b.operand(0), b.grad());
  const Tensor exponent = as_tensor(b.operand(1), b.grad());
  if (b.needs(0)) {
    const Tensor lowered =
        op("pow.Tensor_Tensor", {base, to_dtype(exponent, b.grad().dtype()) - 1});
    b.set(0, masked(op("ne.Scalar", {exponent, 0}), b.grad() * (exponent * lowered)));
  }
  const Tensor result = b.result();
  if (!b.needs(1)) return;
  const Tensor varies =
      op("logical_or", {op("ne.Scalar", {base, 0}), op("lt.Scalar", {exponent, 0})});
  b.set(1, b.grad() * masked(varies, result * op("log", {to_dtype(base, result.dtype())})));
}

void define_arithmetic(Family& f) {
  f.add("add.Tensor(Operand self, Operand other, *, Scalar alpha=1)")
      .pointwise({.real = [](Reals x) { return x[0] + (x[2] * x[1]); },
                  .integer = [](Integers x) { return (Scalar(x[2]) * x[1] + x[0]).integer(); },
                  .operands = 2})
      .check(check_alpha)
      .derivative([](Backward& b) {
        if (b.needs(0)) b.set(0, b.grad());
        if (b.needs(1)) b.set(1, scaled(b.grad(), b[2].scalar()));
      })
      .in_place()
      .out(OutDType::kCast, "out");
  f.add("sub.Tensor(Operand self, Operand other, *, Scalar alpha=1)")
      .pointwise({.real = [](Reals x) { return x[0] - (x[2] * x[1]); },
                  .integer = [](Integers x) { return (x[0] - Scalar(x[2]) * x[1]).integer(); },
                  .operands = 2})
      .check(check_subtraction)
      .derivative([](Backward& b) {
        if (b.needs(0)) b.set(0, b.grad());
        if (b.needs(1)) b.set(1, scaled(-b.grad(), b[2].scalar()));
      })
      .in_place()
      .out(OutDType::kCast, "out");
  f.add("rsub.Tensor(Tensor self, Tensor other, *, Scalar alpha=1)")
      .exposed(kFunction)
      .composite([](const Call& c) { return op("sub.Tensor", {c[1], c[0], c[2]}); });
  f.add("rsub.Scalar(Tensor self, Scalar other, Scalar alpha=1)")
      .exposed(kFunction)
      .pointwise({.real = [](Reals x) { return x[1] - (x[2] * x[0]); },
                  .integer = [](Integers x) { return (x[1] - Scalar(x[2]) * x[0]).integer(); },
                  .operands = 2})
      .check(check_subtraction)
      .derivative([](Backward& b) { b.set(scaled(-b.grad(), b[2].scalar())); });
  f.add("mul.Tensor(Operand self, Operand other)")
      .pointwise({.real = [](Reals x) { return x[0] * x[1]; },
                  .integer = [](Integers x) { return (Scalar(x[0]) * x[1]).integer(); },
                  .operands = 2,
                  .keeps_number_precision = true})
      .derivative(
          [](Backward& b) {
            if (b.needs(1)) b.set(1, b.grad() * b.operand(0));
            if (b.needs(0)) b.set(0, b.grad() * b.operand(1));
          },
          kSelfForOthers)
      .in_place()
      .out(OutDType::kCast, "out");
  f.alias("subtract", "sub");
  f.alias("multiply", "mul");
}

void define_division(Family& f) {
  f.add("div.Tensor(Operand self, Operand other)")
      .pointwise(kTrueDivision)
      .derivative(division_derivative, kSelfForOthers)
      .in_place()
      .out(OutDType::kCast, "out");
  f.alias("true_divide", "div");
  f.add("div.Tensor_mode(Operand self, Operand other, *, str? rounding_mode)")
      .checks_data()
      .pointwise({.operands = 2, .variant = division_for_mode})
      .derivative(
          [](Backward& b) {
            if (b[2].is_none()) return division_derivative(b);
            for (const std::size_t i : {0, 1}) {
              if (b.needs(i)) b.set(i, op("zeros_like", {b.grad()}));
            }
          },
          kSelfForOthers)
      .in_place()
      .out(OutDType::kCast, "out_mode");
  f.alias("divide", "div");
  f.add("div.Scalar(Tensor self, Scalar other)")
      .exposed(kInternal)
      .pointwise(kTrueDivision)
      .derivative(division_derivative);
  f.add("floor_divide(Operand self, Operand other)")
      .checks_data()
      .pointwise(kFloorDivision)
      .check([](const Call& c) {
        const Tensors tensors = tensors_in(c.args);
        if (c.op.effect == Effect::kOut && std::ranges::any_of(tensors, &Tensor::requires_grad)) {
          refuse("floor_divide with out= and a tensor that requires grad");
        }
      })
      .derivative([](Backward&) {
        fail(ErrorKind::kRuntime, "derivative for aten::floor_divide is not implemented");
      })
      .in_place(kMethod, "floor_divide_.Tensor")
      .out(OutDType::kCast);

  const Pointwise remainder{
      .real = flooring_remainder,
      .integer = [](Integers x) { return truncating_remainder(x) + (rounds_down(x) ? x[1] : 0); },
      .operands = 2,
      .takes_bool = false};
  const Pointwise fmod{.real = [](Reals x) { return std::fmod(x[0], x[1]); },
                       .integer = truncating_remainder,
                       .operands = 2,
                       .takes_bool = false};
  const Operator::Derivative derivative = [](Backward& b) {
    if (b.needs(0)) b.set(0, b.grad());
    if (!b.needs(1)) return;
    const char* mode = b.node().op.functional->schema.name == "fmod" ? "trunc" : "floor";
    b.set(1, -b.grad() * op("div.Tensor_mode", {b.operand(0), b.tensor(1), mode}));
  };
  for (const std::string rest :
       {".Tensor(Tensor self, Tensor other)", ".Scalar(Tensor self, Scalar other)"}) {
    for (const auto& [name, function] : {std::pair{"remainder", remainder}, {"fmod", fmod}}) {
      f.add(name + rest)
          .checks_data()
          .pointwise(function)
          .derivative(derivative, kSelfForOthers)
          .in_place()
          .out(OutDType::kCast);
    }
  }
  f.add("remainder.Scalar_Tensor(Scalar self, Tensor other)")
      .exposed(kFunction)
      .checks_data()
      .pointwise(remainder);
}

void define_powers(Family& f) {
  f.add("pow.Tensor_Tensor(Tensor self, Tensor exponent)")
      .pointwise(kPower)
      .derivative(power_derivative, kSelfAndResult)
      .in_place(kMethod, "pow_.Tensor")
      .out(OutDType::kCast);
  f.add("pow.Tensor_Scalar(Tensor self, Scalar exponent)")
      .pointwise(
          {.real = [](Reals x) { return x[1] == 0.5 ? std::sqrt(x[0]) : std::pow(x[0], x[1]); },
           .integer = integer_power,
           .operands = 2})
      .check([](const Call& c) {
        require(is_floating(PointwisePlan(c).dtype) || c[1].integer() >= 0,
                "Integers to negative integer powers are not allowed.");
      })
      .derivative(
          [](Backward& b) {
            const Tensor self = b.self();
            const double exponent = b[1].real();
            if (exponent == 0)
              return b.set(op("zeros_like", {self, {}, {}, {}, {}, "contiguous_format"}));
            b.set(b.grad() * (op("pow.Tensor_Scalar", {self, exponent - 1}) * exponent));
          },
          kSelf)
      .in_place(kMethod, "pow_.Scalar")
      .out(OutDType::kCast);
  f.add("pow.Scalar(Scalar self, Tensor exponent)")
      .exposed(kFunction)
      .pointwise(kPower)
      .rule([](const Call& c) {
        const Layout result = pointwise_rule(c);
        return contiguous_layout(result.sizes, result.dtype);
      })
      .derivative(power_derivative, kResult);
  f.add("ldexp.Tensor(Tensor self, Tensor other)")
      .check([](const Call& c) {
        if (c[1].tensor().dtype() == DType::kBool) refuse("ldexp with a bool exponent");
      })
      .pointwise({.promotion = kIntToFloat,
                  .real = [](Reals x) { return x[0] * std::exp2(x[1]); },
                  .operands = 2})
      .derivative(
          [](Backward& b) {
            // PyTorch takes the power in integers here, so a negative exponent gives zero.
            if (!is_floating(b.layout(1).dtype)) refuse("the derivative of ldexp by an integer");
            const Tensor result = b.result();
            if (b.needs(0))
              b.set(0, b.grad() * op("exp2", {to_dtype(b.tensor(1), result.dtype())}));
            if (b.needs(1)) b.set(1, b.grad() * result * std::numbers::ln2);
          },
          kResult);
  f.add("atan2(Tensor self, Tensor other)")
      .pointwise({.promotion = kIntToFloat,
                  .real = [](Reals x) { return std::atan2(x[0], x[1]); },
                  .operands = 2})
      .derivative(
          [](Backward& b) {
            const Tensor norm = square(b.self()) + square(b.tensor(1));
            const Tensor scale = masked(op("ne.Scalar", {norm, 0}), op("reciprocal", {norm}));
            b.set(0, b.grad() * b.tensor(1) * scale);
            b.set(1, b.grad() * -b.self() * scale);
          },
          kSelf)
      .in_place()
      .out(OutDType::kCast);
}

void define_ternary(Family& f) {
  f.add("addcmul(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1)")
      .pointwise(
          {.real = [](Reals x) { return x[0] + (x[3] * x[1] * x[2]); },
           .integer = [](Integers x) { return (Scalar(x[3]) * x[1] * x[2] + x[0]).integer(); },
           .operands = 3,
           .takes_bool = false})
      .derivative([](Backward& b) {
        b.set(0, b.grad());
        if (b.needs(1)) b.set(1, b.grad() * (b.tensor(2) * b[3]));
        if (b.needs(2)) b.set(2, b.grad() * (b.tensor(1) * b[3]));
      })
      .in_place()
      .out(OutDType::kCast);
  f.add("addcdiv(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1)")
      .pointwise({.real = [](Reals x) { return x[0] + (x[3] * x[1] / x[2]); }, .operands = 3})
      .check([](const Call& c) {
        require(is_floating(c[1].tensor().dtype()) || is_floating(c[2].tensor().dtype()),
                "Integer division with addcdiv is no longer supported");
      })
      .derivative([](Backward& b) {
        if (!is_floating(b.layout(2).dtype)) refuse("the derivative of addcdiv by integers");
        b.set(0, b.grad());
        if (b.needs(1)) b.set(1, b.grad() * op("div.Tensor", {b[3], b.tensor(2)}));
        if (b.needs(2)) b.set(2, -b.grad() * (b.tensor(1) * b[3] / square(b.tensor(2))));
      })
      .in_place()
      .out(OutDType::kCast);
  f.add("lerp.Scalar(Tensor self, Tensor end, Scalar weight)")
      .pointwise({.real = interpolate, .operands = 2})
      .check([](const Call& c) {
        require(c.self().dtype() == c[1].tensor().dtype(), "lerp expected `end` of the same dtype");
      })
      .derivative([](Backward& b) {
        b.set(0, b.grad() * (1 - b[2].real()));
        b.set(1, b.grad() * b[2]);
      })
      .in_place();
}

void add_bitwise(Family& f, const std::string& name, Pointwise::Integer function) {
  for (const char* rest :
       {".Tensor(Tensor self, Tensor other)", ".Scalar(Tensor self, Scalar other)"}) {
    f.add(name + rest)
        .pointwise({.integer = function, .operands = 2})
        .in_place()
        .out(OutDType::kCast);
  }
}

}  // namespace

void define_binary(Family family) {
  define_arithmetic(family);
  define_division(family);
  define_powers(family);
  define_ternary(family);
  add_bitwise(family, "bitwise_and", [](Integers x) { return x[0] & x[1]; });
  add_bitwise(family, "bitwise_or", [](Integers x) { return x[0] | x[1]; });
  add_bitwise(family, "bitwise_xor", [](Integers x) { return x[0] ^ x[1]; });
}

}  // namespace lockstep::reference
