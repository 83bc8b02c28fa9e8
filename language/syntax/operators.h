#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep::language {

enum class BinaryOperator : std::uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kMatrixMultiply,
  kDivide,
  kFloorDivide,
  kModulo,
  kPower,
  kShiftLeft,
  kShiftRight,
  kAnd,
  kOr,
  kXor,
};

enum class UnaryOperator : std::uint8_t { kNegate, kPlus, kInvert, kNot };

enum class Comparison : std::uint8_t {
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kIs,
  kIsNot,
  kIn,
  kNotIn,
};

/// The operator as it is written.
std::string_view spelling(BinaryOperator op);
std::string_view spelling(UnaryOperator op);
std::string_view spelling(Comparison op);

std::optional<BinaryOperator> binary_operator(std::string_view spelling);
std::optional<UnaryOperator> unary_operator(std::string_view spelling);
std::optional<Comparison> comparison(std::string_view spelling);

/// How tightly an expression binds, loosest first.
enum class Precedence : std::uint8_t {
  kLambda,
  kConditional,
  kOr,
  kAnd,
  kNot,
  kComparison,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kUnary,
  kPower,
  kAtom,
};

Precedence precedence(BinaryOperator op);
Precedence tighter(Precedence level);

}  // namespace lockstep::language
