#pragma once

#include <array>

#include "reference_engine/bindings/python.h"
#include "reference_engine/dtensor/spec.h"

/// Placements as Python objects. Each is a Record of its kind and its detail.
namespace lockstep::reference::dtensor {

/// Gives `Replicate`, `Shard` and `Partial` their members, and returns them.
std::array<Class*, 3> define_placements();

Value placement_value(Run& run, Placement placement);
/// For a tensor of `dims` dimensions. Absent or None is replicated everywhere.
Placements to_placements(Run& run, Value given, const Shape& mesh, std::int64_t dims);

}  // namespace lockstep::reference::dtensor
