#pragma once

#include <array>

#include "language/objects/table.h"

namespace lockstep::language {

struct BinaryMethods {
  Key forward;
  Key reflected;
  Key in_place;
};

/// In the order of BinaryOperator.
inline constexpr std::array<BinaryMethods, 13> kBinaryMethods = {{
    {"__add__", "__radd__", "__iadd__"},
    {"__sub__", "__rsub__", "__isub__"},
    {"__mul__", "__rmul__", "__imul__"},
    {"__matmul__", "__rmatmul__", "__imatmul__"},
    {"__truediv__", "__rtruediv__", "__itruediv__"},
    {"__floordiv__", "__rfloordiv__", "__ifloordiv__"},
    {"__mod__", "__rmod__", "__imod__"},
    {"__pow__", "__rpow__", "__ipow__"},
    {"__lshift__", "__rlshift__", "__ilshift__"},
    {"__rshift__", "__rrshift__", "__irshift__"},
    {"__and__", "__rand__", "__iand__"},
    {"__or__", "__ror__", "__ior__"},
    {"__xor__", "__rxor__", "__ixor__"},
}};

/// In the order of UnaryOperator.
inline constexpr std::array<Key, 3> kUnaryMethods = {"__neg__", "__pos__", "__invert__"};

/// In the order of Comparison.
inline constexpr std::array<Key, 6> kComparisonMethods = {"__eq__", "__ne__", "__lt__",
                                                          "__le__", "__gt__", "__ge__"};

}  // namespace lockstep::language
