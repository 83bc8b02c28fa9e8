#pragma once

#include <cstddef>
#include <string_view>

#include "language/syntax/ast.h"

namespace lockstep::language {

constexpr std::size_t kMaxSourceBytes = 4 << 20;
/// The greatest height of a syntax tree.
constexpr int kMaxNesting = 150;

/// Parses a program into a kBlock. Throws Unsupported, with the line, for invalid syntax as for
/// syntax outside the subset: only CPython can tell which it is.
Node parse(std::string_view source);

/// Parses a single expression.
Node parse_expression(std::string_view source);

}  // namespace lockstep::language
