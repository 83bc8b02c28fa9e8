#include "reference_engine/dtensor/sharding.h"

#include <algorithm>
#include <functional>
#include <string>

#include "reference_engine/dispatch/runtime.h"

namespace lockstep::reference::dtensor {
namespace {

using Kind = Placement::Kind;

[[noreturn]] void refuse_site(const Site& site) {
  refuse("{} on a DTensor placed as {}", site.call.op.name, site.operands.front().spec.str());
}

/// The argument of this name, or None.
Arg argument(const Call& call, std::string_view name) {
  const auto& parameters = call.op.schema.parameters;
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return found == parameters.end() ? Arg() : call[found - parameters.begin()];
}

Sharding unchanged(const Site& site) {
  const Placements& placements = site.operands.front().spec.placements;
  for (const Operand& operand : site.operands) {
    if (operand.spec.placements != placements) refuse_site(site);
  }
  return {placements, std::vector(site.operands.size(), placements)};
}

/// `sharding`, with each shard of the result moved to the dimension that `destination` gives.
Sharding move_shards(Sharding sharding,
                     const std::function<std::int64_t(std::int64_t)>& destination) {
  for (Placement& each : sharding.result) {
    if (each.is_shard()) each = Placement::shard(destination(each.dim()));
  }
  return sharding;
}

Sharding only_replicated(const Site& site) {
  const Spec& spec = site.operands.front().spec;
  if (spec.has(Kind::kShard) || spec.has(Kind::kPartial)) refuse_site(site);
  return unchanged(site);
}

Sharding replicated_first(const Site& site) {
  const Placements everywhere(site.operands.front().spec.mesh.size());
  return {everywhere, {everywhere}};
}

/// PyTorch gives `sgn` a plain tensor as its gradient.
Sharding without_gradient(const Site& site) {
  if (site.call.runtime.modes.grad_enabled && site.call.self().requires_grad()) refuse_site(site);
  return shard_pointwise(site);
}

Sharding converted(const Site& site) {
  const Operand& self = site.operands.front();
  const bool stays_linear = is_floating(self.layout.dtype) && is_floating(site.results[0].dtype);
  if (self.spec.has(Kind::kPartial) && !stays_linear) refuse_site(site);
  return unchanged(site);
}

Sharding filled_like(const Site& site) {
  const Spec& spec = site.operands.front().spec;
  return {spec.settled().placements, {spec.placements}};
}

Sharding allocated_like(const Site& site) {
  if (site.results.front().sizes != site.call.self().sizes()) refuse_site(site);
  return unchanged(site);
}

/// For an operator that works along `dim`, and on each index of the other dimensions apart.
Sharding along_whole_dim(const Site& site) {
  const Operand& first = site.operands.front();
  const std::int64_t dim = wrap_dim(argument(site.call, "dim").integer(), first.layout.dim());
  if (first.spec.has(Kind::kPartial)) refuse_site(site);
  return move_shards(unchanged(site), [&](std::int64_t cut) {
    if (cut == dim || first.layout.sizes[cut] < first.spec.pieces(cut)) refuse_site(site);
    return cut;
  });
}

Sharding transposed(const Site& site) {
  const Call& call = site.call;
  const bool names_dims = call.args.size() > 1;
  const std::int64_t a = names_dims ? call.dim(1) : 0;
  const std::int64_t b = names_dims ? call.dim(2) : call.self().dim() - 1;
  return move_shards(unchanged(site),
                     [&](std::int64_t cut) { return cut == a || cut == b ? a + b - cut : cut; });
}

Sharding permuted(const Site& site) {
  Shape order = site.call[1].integers();
  for (std::int64_t& dim : order) dim = wrap_dim(dim, std::ssize(order));
  return move_shards(unchanged(site), [&](std::int64_t cut) {
    return std::ranges::find(order, cut) - order.begin();
  });
}

/// A shard survives if its dimension stays as it is, or leads a merge or a split that is even.
Sharding reshaped(const Site& site) {
  const Operand& self = site.operands.front();
  const Shape& sizes = site.results.front().sizes;
  return move_shards(unchanged(site), [&](std::int64_t cut) {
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
    refuse_site(site);
  });
}

Sharding expanded(const Site& site) {
  const Layout& self = site.operands.front().layout;
  const Layout& result = site.results.front();
  return move_shards(unchanged(site), [&](std::int64_t cut) {
    if (self.sizes[cut] == 1) refuse_site(site);
    return cut + result.dim() - self.dim();
  });
}

/// Gathers the dimension that is indexed.
Sharding indexed(const Site& site) {
  const Operand& self = site.operands.front();
  const Layout& result = site.results.front();
  const std::int64_t dim = site.call.dim(1);
  Placements placements = self.spec.placements;
  if (result.sizes != self.layout.sizes) {
    std::ranges::replace(placements, Placement::shard(dim), kReplicate);
  } else if (site.call[2].integer_or(0) != 0 || site.call[4].integer() != 1) {
    refuse_site(site);
  }
  return move_shards({placements, {placements}}, [&](std::int64_t cut) {
    return cut > dim ? cut - (self.layout.dim() - result.dim()) : cut;
  });
}

Reduce reduce_of(const Operator& op) {
  const std::string& name = op.schema.name;
  if (name.ends_with("max")) return Reduce::kMax;
  if (name.ends_with("min")) return Reduce::kMin;
  return name == "mean" ? Reduce::kAvg : Reduce::kSum;
}

/// Reducing a sharded dimension leaves the reduction over ranks pending, where that is exact.
Sharding reduced(const Site& site) {
  const Operand& self = site.operands.front();
  const Arg dims = argument(site.call, "dim");
  std::vector<bool> is_reduced(self.layout.dim(), true);
  if (!dims.is_none() && !dims.integers().empty()) {
    is_reduced = dim_mask(dims.integers(), self.layout.dim());
  }
  const Placement pending = Placement::partial(reduce_of(site.call.op));
  const auto is_consumed = [&](Placement each) {
    return each.is_partial() || (each.is_shard() && is_reduced[each.dim()]);
  };
  const auto is_inexact = [&](Placement each) {
    if (!each.is_shard()) return each.is_partial() && each != pending;
    return is_reduced[each.dim()] && pending.reduce() == Reduce::kAvg &&
           self.layout.sizes[each.dim()] % self.spec.pieces(each.dim()) != 0;
  };
  Placements placements = self.spec.placements;
  if (std::ranges::any_of(placements, is_inexact)) {
    std::ranges::replace_if(placements, is_consumed, kReplicate);
  }
  Sharding sharding{placements, {placements}};
  std::ranges::replace_if(sharding.result, is_consumed, pending);
  if (site.results.front().dim() == self.layout.dim()) return sharding;
  return move_shards(sharding, [&](std::int64_t cut) {
    return std::count(is_reduced.begin(), is_reduced.begin() + cut, false);
  });
}

struct Entry {
  std::string_view operators;  ///< Full names, each between spaces.
  ShardingRule rule;
};

constexpr std::array kRules = {
    Entry{" clone copy_ masked_fill.Scalar masked_fill_.Scalar ", shard_pointwise},
    Entry{" sgn sgn_ ", without_gradient},
    Entry{" mm bmm addmm ", shard_product},
    Entry{" alias detach empty_like fill_.Scalar zero_ ", unchanged},
    Entry{" _local_scalar_dense ", replicated_first},
    Entry{" _to_copy ", converted},
    Entry{" full_like ones_like zeros_like ", filled_like},
    Entry{" new_empty_strided ", allocated_like},
    Entry{" _log_softmax _log_softmax_backward_data _softmax _softmax_backward_data cat cumsum "
          "split.Tensor split_with_sizes ",
          along_whole_dim},
    Entry{" t transpose.int ", transposed},
    Entry{" permute ", permuted},
    Entry{" _unsafe_view squeeze squeeze.dim squeeze.dims unsqueeze view ", reshaped},
    Entry{" expand ", expanded},
    Entry{" select.int slice.Tensor ", indexed},
    Entry{" amax amin max mean mean.dim min sum sum.dim_IntList ", reduced},
    Entry{" dot flip select_backward slice_backward stack tril triu ", only_replicated},
};

/// Pointwise here, but without a rule of their own in PyTorch.
constexpr std::string_view kIrregular = " hardtanh hardtanh_ hardtanh_backward ";

}  // namespace

ShardingRule rule_for(const Operator& op) {
  const std::string word = " " + op.name + " ";
  for (const Entry& entry : kRules) {
    if (entry.operators.find(word) != std::string_view::npos) return entry.rule;
  }
  const bool is_regular = kIrregular.find(word) == std::string_view::npos;
  if (op.pointwise && op.effect != Effect::kOut && is_regular) return shard_pointwise;
  refuse("{} on a DTensor", op.name);
}

}  // namespace lockstep::reference::dtensor
