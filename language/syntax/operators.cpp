#include "language/syntax/operators.h"

#include <array>

namespace lockstep::language {
namespace {

// In the order of the enumerations.
constexpr std::array<std::string_view, 13> kBinary = {"+",  "-",  "*",  "@", "/", "//", "%",
                                                      "**", "<<", ">>", "&", "|", "^"};
constexpr std::array<std::string_view, 4> kUnary = {"-", "+", "~", "not"};
constexpr std::array<std::string_view, 10> kComparisons = {"==", "!=", "<",      "<=", ">",
                                                           ">=", "is", "is not", "in", "not in"};

template <class Operator, std::size_t N>
std::optional<Operator> look_up(const std::array<std::string_view, N>& table,
                                std::string_view text) {
  for (std::size_t i = 0; i < N; ++i) {
    if (text.starts_with(table[i][0]) && table[i] == text) {
      return static_cast<Operator>(i);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view spelling(BinaryOperator op) { return kBinary[static_cast<std::size_t>(op)]; }
std::string_view spelling(UnaryOperator op) { return kUnary[static_cast<std::size_t>(op)]; }
std::string_view spelling(Comparison op) { return kComparisons[static_cast<std::size_t>(op)]; }

std::optional<BinaryOperator> binary_operator(std::string_view spelling) {
  return look_up<BinaryOperator>(kBinary, spelling);
}

std::optional<UnaryOperator> unary_operator(std::string_view spelling) {
  return look_up<UnaryOperator>(kUnary, spelling);
}

std::optional<Comparison> comparison(std::string_view spelling) {
  return look_up<Comparison>(kComparisons, spelling);
}

Precedence precedence(BinaryOperator op) {
  switch (op) {
    case BinaryOperator::kOr:
      return Precedence::kBitOr;
    case BinaryOperator::kXor:
      return Precedence::kBitXor;
    case BinaryOperator::kAnd:
      return Precedence::kBitAnd;
    case BinaryOperator::kShiftLeft:
    case BinaryOperator::kShiftRight:
      return Precedence::kShift;
    case BinaryOperator::kAdd:
    case BinaryOperator::kSubtract:
      return Precedence::kSum;
    case BinaryOperator::kPower:
      return Precedence::kPower;
    default:
      return Precedence::kProduct;
  }
}

Precedence tighter(Precedence level) {
  return static_cast<Precedence>(static_cast<int>(level) + 1);
}

}  // namespace lockstep::language
