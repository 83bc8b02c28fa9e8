#pragma once

#include <vector>

#include "language/syntax/ast.h"
#include "language/syntax/lexer.h"

namespace lockstep::language {

/// Appends the kString and kFormatted nodes of a string token, joining neighbouring kStrings.
/// The nodes of a replacement field all have the span of the whole token.
void append_string_parts(const Token& token, std::vector<Node>& parts);

}  // namespace lockstep::language
