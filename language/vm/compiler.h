#pragma once

#include "language/syntax/ast.h"
#include "language/vm/code.h"

namespace lockstep::language {

/// Compiles a top-level statement, a block of them, or an expression (whose value the code
/// returns). The result does not refer to the tree, and any run can execute it. Throws Unsupported.
std::shared_ptr<const Code> compile(const Node& node);

}  // namespace lockstep::language
