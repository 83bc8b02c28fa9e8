#pragma once

// Meshes and placements, as the text of a program.

#include <string>

#include "fuzz/generator/rehearsal.h"
#include "fuzz/random.h"

namespace lockstep::fuzz {

/// A line of all the ranks or, if `is_grid`, two axes.
Sizes draw_mesh(int ranks, bool is_grid, Random& random);
/// A shape that most meshes of so many ranks cut unevenly, or not at all.
Sizes draw_distributed_shape(int ranks, Random& random);

/// `[Shard(0), Replicate()]`, for a tensor of these sizes. A few leave a rank with no elements.
std::string draw_placements(const Sizes& mesh, const Sizes& sizes, Random& random);
/// `placement` on one axis of the mesh, and replicated on any other.
std::string placed_on(const Sizes& mesh, std::size_t axis, std::string_view placement);
std::string replicated_on(const Sizes& mesh);

}  // namespace lockstep::fuzz
