#pragma once

#include <string>

#include "language/syntax/ast.h"

namespace lockstep::language {

/// Source text that parses back to the same tree. A block or a statement ends in a newline; an
/// expression does not. An empty block inside a statement prints as `pass`.
std::string print(const Node& node);

}  // namespace lockstep::language
