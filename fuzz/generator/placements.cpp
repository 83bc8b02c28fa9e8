#include "fuzz/generator/placements.h"

#include <array>

#include "core/text.h"

namespace lockstep::fuzz {
namespace {

constexpr std::string_view kReplicate = "Replicate()";

std::string listed(const std::vector<std::string>& items) {
  return "[" + core::join(items, ", ") + "]";
}

}  // namespace

Sizes draw_mesh(int ranks, bool is_grid, Random& random) {
  if (!is_grid) return {ranks};
  std::vector<Sizes> grids;
  for (int rows = 2; rows < ranks; ++rows) {
    if (ranks % rows == 0) grids.push_back({rows, ranks / rows});
  }
  if (grids.empty()) grids = {{1, ranks}, {ranks, 1}};
  return random.pick(grids);
}

Sizes draw_distributed_shape(int ranks, Random& random) {
  static const std::array<Sizes, 10> for_few = {Sizes{4},    Sizes{5},    Sizes{2, 2}, Sizes{2, 2},
                                                Sizes{2, 3}, Sizes{3, 2}, Sizes{3, 3}, Sizes{4, 2},
                                                Sizes{4, 4}, Sizes{1, 4}};
  static const std::array<Sizes, 7> for_many = {Sizes{8},    Sizes{11},   Sizes{4, 4}, Sizes{8, 2},
                                                Sizes{2, 8}, Sizes{5, 4}, Sizes{4, 6}};
  return ranks <= 3 ? random.pick(for_few) : random.pick(for_many);
}

std::string draw_placements(const Sizes& mesh, const Sizes& sizes, Random& random) {
  std::vector<std::string> placements(mesh.size(), std::string(kReplicate));
  for (std::size_t axis = 0; axis < mesh.size() && !sizes.empty(); ++axis) {
    const std::size_t dim = random.below(sizes.size());
    if (random.chance(sizes[dim] >= mesh[axis] ? 0.75 : 0.3)) {
      placements[axis] = "Shard(" + std::to_string(dim) + ")";
    }
  }
  return listed(placements);
}

std::string placed_on(const Sizes& mesh, std::size_t axis, std::string_view placement) {
  std::vector<std::string> placements(mesh.size(), std::string(kReplicate));
  placements[axis] = placement;
  return listed(placements);
}

std::string replicated_on(const Sizes& mesh) { return placed_on(mesh, 0, kReplicate); }

}  // namespace lockstep::fuzz
