#pragma once

// Tidying a program after an edit.

#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {

/// Removes the statements and results that use a name which is no longer defined, then those that
/// use theirs, and so on. `outside` holds the names that the program never defined, such as `len`.
void sweep_dangling(Node& program, const Names& outside);

/// Removes the imports, functions and classes that nothing names, but for those in `kept`.
void sweep_unused_definitions(Node& program, const Names& kept);

/// Also removes the variables that nothing reads and that no compiled code can have touched.
void sweep_unused_values(Node& program, const Names& kept);

}  // namespace lockstep::fuzz
