#include "language/runtime/numbers.h"

#include <cmath>
#include <string>

#include "language/objects/errors.h"

namespace lockstep::language {
namespace {

constexpr double kTwoToThe63 = 0x1p63;

[[noreturn]] void raise_unsupported_operands(std::string_view op) {
  raise(Error::kTypeError, "unsupported operand types for " + std::string(op));
}

void check_divisor(bool is_zero) {
  if (is_zero) {
    raise(Error::kZeroDivisionError, "division by zero");
  }
}

std::int64_t multiply(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    refuse_big_integer();
  }
  return product;
}

std::int64_t integer_power(std::int64_t base, std::int64_t exponent) {
  std::int64_t result = 1;
  while (exponent > 0) {
    result = exponent % 2 == 1 ? multiply(result, base) : result;
    exponent /= 2;
    base = exponent > 0 ? multiply(base, base) : base;
  }
  return result;
}

double float_power(double base, double exponent) {
  check_divisor(base == 0 && exponent < 0 && std::isfinite(exponent));
  const double result = std::pow(base, exponent);
  if (std::isfinite(base) && std::isfinite(exponent)) {
    if (std::isnan(result)) {
      unsupported("a complex number");
    }
    if (std::isinf(result)) {
      raise(Error::kOverflowError, "the result is out of range");
    }
  }
  return result;
}

/// Has the sign of the divisor.
double float_modulo(double a, double b) {
  check_divisor(b == 0);
  const double remainder = std::fmod(a, b);
  if (remainder == 0) {
    return std::copysign(0.0, b);
  }
  return (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

double float_floor_divide(double a, double b) {
  check_divisor(b == 0);
  const double remainder = std::fmod(a, b);
  const bool adjust = remainder != 0 && (remainder < 0) != (b < 0);
  const double quotient = (a - remainder) / b - (adjust ? 1 : 0);
  if (quotient == 0) {
    return std::copysign(0.0, a / b);
  }
  const double floor = std::floor(quotient);
  return quotient - floor > 0.5 ? floor + 1 : floor;
}

double float_arithmetic(BinaryOperator op, double a, double b) {
  switch (op) {
    case BinaryOperator::kAdd:
      return a + b;
    case BinaryOperator::kSubtract:
      return a - b;
    case BinaryOperator::kMultiply:
      return a * b;
    case BinaryOperator::kDivide:
      check_divisor(b == 0);
      return a / b;
    case BinaryOperator::kFloorDivide:
      return float_floor_divide(a, b);
    case BinaryOperator::kModulo:
      return float_modulo(a, b);
    case BinaryOperator::kPower:
      return float_power(a, b);
    default:
      raise_unsupported_operands(spelling(op));
  }
}

std::int64_t shift(BinaryOperator op, std::int64_t a, std::int64_t b) {
  if (b < 0) {
    raise(Error::kValueError, "negative shift count");
  }
  if (op == BinaryOperator::kShiftRight) {
    return a >> std::min<std::int64_t>(b, 63);
  }
  return a == 0 ? 0 : multiply(a, integer_power(2, b));
}

std::int64_t floor_division(BinaryOperator op, std::int64_t a, std::int64_t b) {
  check_divisor(b == 0);
  if (b == -1) {
    return op == BinaryOperator::kModulo ? 0 : multiply(a, -1);
  }
  const bool adjust = a % b != 0 && (a < 0) != (b < 0);
  return op == BinaryOperator::kModulo ? a % b + (adjust ? b : 0) : a / b - (adjust ? 1 : 0);
}

std::int64_t integer_arithmetic(BinaryOperator op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (op) {
    case BinaryOperator::kAdd:
    case BinaryOperator::kSubtract:
      if (op == BinaryOperator::kAdd ? __builtin_add_overflow(a, b, &result)
                                     : __builtin_sub_overflow(a, b, &result)) {
        refuse_big_integer();
      }
      return result;
    case BinaryOperator::kMultiply:
      return multiply(a, b);
    case BinaryOperator::kFloorDivide:
    case BinaryOperator::kModulo:
      return floor_division(op, a, b);
    case BinaryOperator::kPower:
      return integer_power(a, b);
    case BinaryOperator::kShiftLeft:
    case BinaryOperator::kShiftRight:
      return shift(op, a, b);
    case BinaryOperator::kAnd:
      return a & b;
    case BinaryOperator::kOr:
      return a | b;
    case BinaryOperator::kXor:
      return a ^ b;
    default:
      raise_unsupported_operands(spelling(op));
  }
}

}  // namespace

void refuse_big_integer() { unsupported("an integer of more than 64 bits"); }

Value arithmetic(BinaryOperator op, Value left, Value right) {
  const bool integral = left.is_integral() && right.is_integral();
  if (integral && op == BinaryOperator::kDivide &&
      std::max(std::abs(left.as_float()), std::abs(right.as_float())) >= 0x1p53) {
    unsupported("true division of integers that a float cannot hold");
  }
  if (!integral || op == BinaryOperator::kDivide ||
      (op == BinaryOperator::kPower && right.as_int() < 0)) {
    return Value::real(float_arithmetic(op, left.as_float(), right.as_float()));
  }
  const std::int64_t result = integer_arithmetic(op, left.as_int(), right.as_int());
  const bool logical = left.is_bool() && right.is_bool() && op >= BinaryOperator::kAnd;
  return logical ? Value::boolean(result != 0) : Value::integer(result);
}

Value arithmetic(UnaryOperator op, Value operand) {
  if (operand.is_float()) {
    if (op == UnaryOperator::kInvert) {
      raise_unsupported_operands(spelling(op));
    }
    return op == UnaryOperator::kNegate ? Value::real(-operand.as_float()) : operand;
  }
  if (op == UnaryOperator::kInvert) {
    return Value::integer(~operand.as_int());
  }
  return Value::integer(multiply(operand.as_int(), op == UnaryOperator::kNegate ? -1 : 1));
}

std::partial_ordering order_numbers(Value left, Value right) {
  if (left.is_integral() && right.is_integral()) {
    return left.as_int() <=> right.as_int();
  }
  const std::partial_ordering rounded = left.as_float() <=> right.as_float();
  if (rounded != 0 || (left.is_float() && right.is_float())) {
    return rounded;
  }
  if (left.is_float()) {
    return 0 <=> order_numbers(right, left);
  }
  return right.as_float() >= kTwoToThe63
             ? std::partial_ordering::less
             : std::partial_ordering(left.as_int() <=> static_cast<std::int64_t>(right.as_float()));
}

bool satisfies(std::partial_ordering order, Comparison op) {
  switch (op) {
    case Comparison::kEqual:
      return order == 0;
    case Comparison::kLess:
      return order < 0;
    case Comparison::kLessEqual:
      return order <= 0;
    case Comparison::kGreater:
      return order > 0;
    case Comparison::kGreaterEqual:
      return order >= 0;
    default:
      return order != 0;
  }
}

Value truncate(double number) {
  if (!std::isfinite(number)) {
    raise(std::isnan(number) ? Error::kValueError : Error::kOverflowError,
          "cannot convert this float to an integer");
  }
  if (number < -kTwoToThe63 || number >= kTwoToThe63) {
    refuse_big_integer();
  }
  return Value::integer(static_cast<std::int64_t>(number));
}

}  // namespace lockstep::language
