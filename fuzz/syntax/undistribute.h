#pragma once

// The program that a DTensor program stands for: one process, computing on whole tensors.

#include <optional>
#include <string>

#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {

/// Puts a tensor in place of `distribute_tensor`, `redistribute`, `full_tensor` and `from_local`
/// of a replica. With a `marker`, that is a call of this function on the tensor. The imports and
/// variables that only serve distribution become `pass`, so statements keep their positions.
/// Returns a word that still depends on ranks or placements, if there is one.
std::optional<std::string> undistribute(Node& program, std::string_view marker = {});

/// The same, but `to_local` and every `from_local` go too, which changes what is computed.
std::optional<std::string> strip_distribution(Node& program);

/// Keeps one axis of the program's mesh, with this many ranks along it. False if the mesh is not
/// written as `init_device_mesh(DEVICE, (...))`, or has no such axis.
bool shrink_mesh(Node& program, std::size_t axis, int ranks);

}  // namespace lockstep::fuzz
