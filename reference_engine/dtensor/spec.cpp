#include "reference_engine/dtensor/spec.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace lockstep::reference::dtensor {
namespace {

std::int64_t distance_along(const Shape& mesh, std::size_t axis) {
  return numel_of({mesh.begin() + static_cast<std::ptrdiff_t>(axis) + 1, mesh.end()});
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return "[" + text + "]";
}

std::string mesh_text(const Shape& mesh, std::size_t axis, std::int64_t first) {
  if (axis == mesh.size()) return std::to_string(first);
  std::vector<std::string> rows;
  for (const std::int64_t rank : peers(mesh, axis, first)) {
    rows.push_back(mesh_text(mesh, axis + 1, rank));
  }
  return listed(rows);
}

/// Whether the axes outside `axis` already cut its dimension as they will in the end.
bool is_nested_as_wanted(const Placements& from, const Placements& to, std::size_t axis) {
  for (std::size_t outer = 0; outer < axis; ++outer) {
    if ((from[outer] == to[axis]) != (to[outer] == to[axis])) return false;
  }
  return true;
}

}  // namespace

std::string Placement::str() const {
  if (is_shard()) return fmt::format("Shard({})", dim());
  return is_partial() ? fmt::format("Partial({})", kReduceNames.at(detail)) : "Replicate()";
}

bool reductions_commute(const Placements& placements) {
  std::optional<Reduce> kind;
  for (const Placement each : placements) {
    if (!each.is_partial()) continue;
    const Reduce own = each.reduce() == Reduce::kAvg ? Reduce::kSum : each.reduce();
    if (std::exchange(kind, own).value_or(own) != own) return false;
  }
  return true;
}

Chunk chunk_of(std::int64_t size, std::int64_t count, std::int64_t index) {
  const std::int64_t full = (size + count - 1) / count;
  const std::int64_t start = std::min(size, full * index);
  return {start, std::min(full, size - start)};
}

std::int64_t coordinate(const Shape& mesh, std::size_t axis, std::int64_t rank) {
  return rank / distance_along(mesh, axis) % mesh[axis];
}

Shape peers(const Shape& mesh, std::size_t axis, std::int64_t rank) {
  Shape ranks;
  for (std::int64_t i = 0; i < mesh[axis]; ++i) {
    ranks.push_back(rank + (i - coordinate(mesh, axis, rank)) * distance_along(mesh, axis));
  }
  return ranks;
}

Shape Spec::encode() const {
  Shape encoded;
  for (std::size_t axis = 0; axis < mesh.size(); ++axis) {
    const Placement placement = placements[axis];
    encoded.insert(encoded.end(),
                   {mesh[axis], static_cast<std::int64_t>(placement.kind), placement.detail});
  }
  return encoded;
}

Spec Spec::decode(const Shape& encoded) {
  Spec spec;
  for (std::size_t i = 0; i < encoded.size(); i += 3) {
    spec.mesh.push_back(encoded[i]);
    spec.placements.push_back({static_cast<Placement::Kind>(encoded[i + 1]), encoded[i + 2]});
  }
  return spec;
}

bool Spec::has(Placement::Kind kind) const {
  return std::ranges::count(placements, kind, &Placement::kind) > 0;
}

bool Spec::cuts(std::int64_t dim) const {
  return std::ranges::count(placements, Placement::shard(dim)) > 0;
}

std::int64_t Spec::pieces() const {
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < mesh.size(); ++axis) {
    if (placements[axis].is_shard()) count *= mesh[axis];
  }
  return count;
}

std::int64_t Spec::pieces(std::int64_t dim) const {
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < mesh.size(); ++axis) {
    if (placements[axis] == Placement::shard(dim)) count *= mesh[axis];
  }
  return count;
}

Shape Spec::local_sizes(Shape sizes, std::int64_t rank, std::size_t axes) const {
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (!placements[axis].is_shard()) continue;
    std::int64_t& size = sizes[placements[axis].dim()];
    size = chunk_of(size, mesh[axis], coordinate(mesh, axis, rank)).length;
  }
  return sizes;
}

Layout Spec::whole_layout(Layout local) const {
  for (std::size_t axis = 0; axis < mesh.size(); ++axis) {
    if (!placements[axis].is_shard()) continue;
    const std::int64_t cut = placements[axis].dim();
    local.sizes[cut] *= mesh[axis];
    for (std::int64_t d = 0; d < local.dim(); ++d) {
      if (d != cut && local.strides[d] >= local.strides[cut]) local.strides[d] *= mesh[axis];
    }
  }
  return local;
}

Spec Spec::settled() const {
  Spec spec = *this;
  std::ranges::replace_if(spec.placements, &Placement::is_partial, kReplicate);
  return spec;
}

Spec Spec::gathered(std::int64_t dim) const {
  Spec spec = *this;
  std::ranges::replace(spec.placements, Placement::shard(dim), kReplicate);
  return spec;
}

std::string Spec::str() const {
  std::vector<std::string> names;
  names.reserve(placements.size());
  for (const Placement placement : placements) names.push_back(placement.str());
  return listed(names) + " on mesh " + mesh_text();
}

std::string Spec::mesh_text() const { return dtensor::mesh_text(mesh, 0, 0); }

std::vector<Step> steps_between(const Spec& spec, const Placements& to) {
  Placements from = spec.placements;
  std::vector<Step> steps;
  const auto move = [&](std::size_t axis, Placement target) {
    if (from[axis] != target) steps.push_back({axis, std::exchange(from[axis], target), target});
  };
  // Shards of shards come apart from the inside, and are cut again from the outside.
  if (spec.pieces() > 1) {
    for (std::size_t axis = from.size(); axis-- > 0;) {
      move(axis,
           !to[axis].is_shard() || is_nested_as_wanted(from, to, axis) ? to[axis] : kReplicate);
    }
  }
  for (std::size_t axis = 0; axis < from.size(); ++axis) move(axis, to[axis]);
  return steps;
}

}  // namespace lockstep::reference::dtensor
