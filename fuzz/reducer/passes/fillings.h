#pragma once

// The tensors of programs from PyTorch's databases (fuzz/operator_programs.h).

#include <set>

#include "fuzz/reducer/edit.h"

namespace lockstep::fuzz::passes {

/// Shrinks the shape, the values, the dtype and the layout of each `filled(...)`.
void fillings(const Node& program, Edits& edits);

/// What no other pass may edit: the helpers, and the arguments of `filled`.
std::set<NodeId> reserved_nodes(const Node& program);

/// Writes each tensor as PyTorch's own `tensor` or `full`, where that is short.
void spell_out_fillings(Node& program);

}  // namespace lockstep::fuzz::passes
