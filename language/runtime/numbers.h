#pragma once

#include <compare>

#include "language/objects/value.h"
#include "language/syntax/operators.h"

namespace lockstep::language {

// Python's arithmetic on bools, ints and floats. An int that leaves 64 bits is refused.

Value arithmetic(BinaryOperator op, Value left, Value right);
Value arithmetic(UnaryOperator op, Value operand);
/// Exact, even between an int and a float.
std::partial_ordering order_numbers(Value left, Value right);
/// Whether an ordering satisfies one of the six ordering comparisons.
bool satisfies(std::partial_ordering order, Comparison op);
/// `int(number)`.
Value truncate(double number);

[[noreturn]] void refuse_big_integer();

}  // namespace lockstep::language
