#include <algorithm>

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/dtensor/sharding.h"

namespace lockstep::reference::dtensor {
namespace {

/// The result of such a view does not share memory with its base, as in PyTorch.
Sharding gathered(const Site& site, std::int64_t dim) {
  return site.all_as(site.self().spec.gathered(dim).placements);
}

Sharding without_dim(Sharding sharding, std::int64_t dim) {
  return std::move(sharding).moved([&](std::int64_t cut) { return cut > dim ? cut - 1 : cut; });
}

Sharding with_new_dim(Sharding sharding, std::int64_t dim) {
  return std::move(sharding).moved([&](std::int64_t cut) { return cut >= dim ? cut + 1 : cut; });
}

}  // namespace

Sharding shard_transpose(const Site& site) {
  const Call& call = site.call;
  const bool names_dims = call.args.size() > 1;
  const std::int64_t a = names_dims ? call.dim(1) : 0;
  const std::int64_t b = names_dims ? call.dim(2) : call.self().dim() - 1;
  return unchanged(site).moved(
      [&](std::int64_t cut) { return cut == a || cut == b ? a + b - cut : cut; });
}

Sharding shard_permute(const Site& site) {
  Shape order = site.call[1].integers();
  for (std::int64_t& dim : order) dim = wrap_dim(dim, std::ssize(order));
  return unchanged(site).moved(
      [&](std::int64_t cut) { return std::ranges::find(order, cut) - order.begin(); });
}

/// A shard survives if its dimension stays as it is, or leads a merge or a split that is even.
Sharding shard_reshape(const Site& site) {
  const Operand& self = site.self();
  const Shape& sizes = site.results.front().sizes;
  if (sizes == self.layout.sizes) return unchanged(site);
  return unchanged(site).moved([&](std::int64_t cut) {
    const std::int64_t size = self.layout.sizes[cut];
    const std::int64_t pieces = self.spec.pieces(cut);
    const std::int64_t before =
        numel_of({self.layout.sizes.begin(), self.layout.sizes.begin() + cut});
    std::int64_t leading = 1;
    for (std::int64_t dim = 0; size > 1 && dim < std::ssize(sizes); leading *= sizes[dim++]) {
      if (leading != before || sizes[dim] <= 1) continue;
      const auto [less, more] = std::minmax(size, sizes[dim]);
      if (less == more || (more % less == 0 && less % pieces == 0)) return dim;
    }
    site.refuse_placement();
  });
}

Sharding shard_unsqueeze(const Site& site) {
  return with_new_dim(unchanged(site), wrap_dim(site.call[1].integer(), site.results[0].dim()));
}

Sharding shard_expand(const Site& site) {
  const Layout& self = site.self().layout;
  const Layout& result = site.results.front();
  return unchanged(site).moved([&](std::int64_t cut) {
    const std::int64_t dim = cut + result.dim() - self.dim();
    if (self.sizes[cut] != result.sizes[dim]) site.refuse_placement();
    return dim;
  });
}

Sharding shard_select(const Site& site) {
  const std::int64_t dim = site.call.dim(1);
  return without_dim(gathered(site, dim), dim);
}

Sharding shard_slice(const Site& site) {
  const Call& call = site.call;
  const std::int64_t dim = call.dim(1);
  const std::int64_t size = call.self().size(dim);
  const std::int64_t start = call[2].integer_or(0);
  const bool takes_all =
      (start == 0 || start == -size) && call[3].integer_or(size) >= size && call[4].integer() == 1;
  return takes_all ? unchanged(site) : gathered(site, dim);
}

Sharding shard_split(const Site& site) { return gathered(site, site.call.dim(2)); }

Sharding shard_unbind(const Site& site) {
  const std::int64_t dim = site.call.dim(1);
  require(!site.self().spec.cuts(dim), "cannot unbind a DTensor along its sharded dimension");
  return without_dim(unchanged(site), dim);
}

// PyTorch takes a negative dimension literally in these two, and then computes nonsense.

Sharding shard_select_backward(const Site& site) {
  const std::int64_t dim = site.call[2].integer();
  if (dim < 0 && site.self().spec.has(Placement::Kind::kShard)) site.refuse_placement();
  return with_new_dim(unchanged(site), dim);
}

Sharding shard_slice_backward(const Site& site) {
  const std::int64_t dim = site.call.dim(2);
  if (site.call[2].integer() < 0 && site.self().spec.cuts(dim)) site.refuse_placement();
  return gathered(site, dim);
}

}  // namespace lockstep::reference::dtensor
