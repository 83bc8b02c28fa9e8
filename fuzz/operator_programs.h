#pragma once

// The form of the programs that are written from PyTorch's databases
// (python/lockstep/worker/operators/).

#include <string_view>

#include "fuzz/features.h"
#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {

/// `filled(shape, values, dtype)` makes each tensor, by repeating the values.
inline constexpr std::string_view kFilled = "filled";
/// `differentiate(results)` runs a backward pass through them all.
inline constexpr std::string_view kDifferentiate = "differentiate";

/// Whether it has a function named `operation`, which is what such a program compiles.
bool is_operator_program(const Node& program);

/// A definition that every such program has in the same words.
bool is_operator_helper(const Node& statement);

/// Its operators and layers, as "operator.gelu" and "layer.Conv2d". A function, its method and its
/// in-place form are one operator.
Features subjects_of(const Node& program);

}  // namespace lockstep::fuzz
