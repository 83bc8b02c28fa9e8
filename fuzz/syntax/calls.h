#pragma once

// A function's signature and the places that call it, edited together.

#include <cstddef>
#include <vector>

#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {

/// The names whose calls reach this function of the program: its own, those of the instances of
/// the module whose `forward` it is, and those of what `torch.compile` makes of them.
Names callers_names(const Node& program, const Node& function);

/// The top-level names that hold something compiled.
Names compiled_names(const Node& program);

bool calls_one_of(const Node& node, const Names& names);

/// What a `return` statement gives: the items of a tuple, or the one value.
std::vector<const Node*> results_of(const Node& statement);

/// Leaves a tuple of one as that item.
void drop_item(Node& tuple, std::size_t index);

/// Takes one result out of a `return` in this function, and out of the assignments that unpack it.
void drop_result(Node& program, const Node& function, Node& statement, std::size_t index);

/// Takes a parameter out of a function, and the argument out of its calls.
void drop_parameter(Node& program, Node& function, std::size_t index);

}  // namespace lockstep::fuzz
