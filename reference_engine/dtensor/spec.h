#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "reference_engine/tensor/layout.h"

/// How a tensor is spread over a mesh, and the way from one spread to another.
namespace lockstep::reference::dtensor {

enum class Reduce : std::uint8_t { kSum, kAvg, kMax, kMin };
inline constexpr std::array<std::string_view, 4> kReduceNames = {"sum", "avg", "max", "min"};

struct Placement {
  enum class Kind : std::uint8_t { kReplicate, kShard, kPartial };
  Kind kind = Kind::kReplicate;
  std::int64_t detail = 0;  ///< A shard's dimension, or a Reduce.

  static constexpr Placement shard(std::int64_t dim) { return {Kind::kShard, dim}; }
  static constexpr Placement partial(Reduce reduce) {
    return {Kind::kPartial, static_cast<std::int64_t>(reduce)};
  }

  [[nodiscard]] bool is_replicate() const { return kind == Kind::kReplicate; }
  [[nodiscard]] bool is_shard() const { return kind == Kind::kShard; }
  [[nodiscard]] bool is_partial() const { return kind == Kind::kPartial; }
  [[nodiscard]] std::int64_t dim() const { return detail; }
  [[nodiscard]] Reduce reduce() const { return static_cast<Reduce>(detail); }
  [[nodiscard]] std::string str() const;
  bool operator==(const Placement&) const = default;
};
/// One for each axis of the mesh.
using Placements = std::vector<Placement>;
inline constexpr Placement kReplicate;
/// Whether the pending reductions among them can be done in any order.
bool reductions_commute(const Placements& placements);

/// A part of a dimension.
struct Chunk {
  std::int64_t start;
  std::int64_t length;
};
/// As `torch.chunk` cuts: the last chunks may be short or empty.
Chunk chunk_of(std::int64_t size, std::int64_t count, std::int64_t index);

/// A mesh is given by its sizes. It holds all ranks, in row-major order.
std::int64_t coordinate(const Shape& mesh, std::size_t axis, std::int64_t rank);
/// The ranks that differ from `rank` only along `axis`, itself included.
Shape peers(const Shape& mesh, std::size_t axis, std::int64_t rank);

struct Spec {
  Shape mesh;
  Placements placements;

  /// As integers, which guards compare and autograd nodes keep.
  [[nodiscard]] Shape encode() const;
  static Spec decode(const Shape& encoded);

  [[nodiscard]] bool has(Placement::Kind kind) const;
  [[nodiscard]] bool cuts(std::int64_t dim) const;
  /// Into how many pieces the tensor is cut, or its dimension `dim`.
  [[nodiscard]] std::int64_t pieces() const;
  [[nodiscard]] std::int64_t pieces(std::int64_t dim) const;
  /// What `rank` holds of a tensor of these sizes, once the first `axes` axes have cut it.
  [[nodiscard]] Shape local_sizes(Shape sizes, std::int64_t rank, std::size_t axes) const;
  /// The whole tensor's layout, if every rank holds as much as `local`.
  [[nodiscard]] Layout whole_layout(Layout local) const;
  /// With each pending reduction done.
  [[nodiscard]] Spec settled() const;
  /// With dimension `dim` whole.
  [[nodiscard]] Spec gathered(std::int64_t dim) const;
  [[nodiscard]] std::string str() const;
  /// The mesh's ranks, as nested lists.
  [[nodiscard]] std::string mesh_text() const;
};

/// A change of placement along one axis.
struct Step {
  std::size_t axis;
  Placement from;
  Placement to;
};
std::vector<Step> steps_between(const Spec& spec, const Placements& to);

}  // namespace lockstep::reference::dtensor
