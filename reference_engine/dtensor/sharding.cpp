#include "reference_engine/dtensor/sharding.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/table.h"

namespace lockstep::reference::dtensor {
namespace {

using Kind = Placement::Kind;

Sharding replicated(const Site& site) {
  return site.all_as(Placements(site.self().spec.placements.size()));
}

/// PyTorch gives `sgn` a plain tensor as its gradient.
Sharding without_gradient(const Site& site) {
  if (site.call.runtime.modes.grad_enabled && site.call.self().requires_grad()) {
    site.refuse_placement();
  }
  return shard_pointwise(site);
}

Sharding filled_like(const Site& site) {
  const Spec& spec = site.self().spec;
  return {spec.settled().placements, {spec.placements}};
}

/// The `new_` factories follow a tensor of the same shape, and otherwise replicate.
Sharding made_anew(const Site& site) {
  const Operand& self = site.self();
  const bool follows = site.results.front().sizes == self.layout.sizes &&
                       (self.spec.has(Kind::kShard) || site.call.op.name.starts_with("new_empty"));
  const Placements& own = self.spec.placements;
  return {follows ? own : Placements(own.size()), {own}};
}

/// For an operator that works along `dim`, and on each index of the other dimensions apart. It
/// follows the first of the operands that are cut into most pieces.
Sharding along_whole_dim(const Site& site) {
  const Operand& finest = *std::ranges::max_element(
      site.operands, {}, [](const Operand& each) { return each.spec.pieces(); });
  const std::int64_t dim = wrap_dim(site.argument("dim").integer(), finest.layout.dim());
  return site.all_as(finest.spec.settled().gathered(dim).placements);
}

/// PyTorch takes a negative dimension literally, and then scans each shard by itself.
Sharding scanned(const Site& site) {
  if (site.call[1].integer() < 0 && site.self().spec.cuts(site.call.dim(1))) {
    site.refuse_placement();
  }
  return along_whole_dim(site);
}

Placement merged(Placement a, Placement b) {
  if (a == b || b.is_replicate()) return a;
  if (a.kind == b.kind) return kReplicate;
  return a.is_shard() ? a : b;
}

Sharding stacked(const Site& site) {
  Placements common = site.self().spec.placements;
  for (const Operand& operand : site.operands) {
    std::ranges::transform(common, operand.spec.placements, common.begin(), merged);
  }
  const std::int64_t dim = wrap_dim(site.call[1].integer(), site.results.front().dim());
  return site.all_as(common).moved([&](std::int64_t cut) { return cut >= dim ? cut + 1 : cut; });
}

/// Empty for a reduction that cannot be finished over the ranks.
std::optional<Reduce> reduce_of(const Operator& op) {
  const std::string& name = op.schema.name;
  if (name == "sum") return Reduce::kSum;
  if (name == "mean") return Reduce::kAvg;
  if (name == "max" || name == "amax") return Reduce::kMax;
  if (name == "min" || name == "amin") return Reduce::kMin;
  return std::nullopt;
}

/// Reducing a sharded dimension leaves the reduction over ranks pending, where that is exact.
Sharding reduced(const Site& site) {
  const Operand& self = site.self();
  const Arg dims = site.argument("dim");
  std::vector<bool> is_reduced(self.layout.dim(), true);
  if (!dims.is_none() && !dims.integers().empty()) {
    is_reduced = dim_mask(dims.integers(), self.layout.dim());
  }
  const std::optional<Reduce> reduce = reduce_of(site.call.op);
  const auto is_consumed = [&](Placement each) {
    return each.is_partial() || (each.is_shard() && is_reduced[each.dim()]);
  };
  const auto is_inexact = [&](Placement each) {
    if (!each.is_shard()) return each.is_partial() && each.reduce() != reduce;
    return is_reduced[each.dim()] && reduce == Reduce::kAvg &&
           self.layout.sizes[each.dim()] % self.spec.pieces(each.dim()) != 0;
  };
  Placements placements = self.spec.placements;
  if (!reduce || std::ranges::any_of(placements, is_inexact)) {
    std::ranges::replace_if(placements, is_consumed, kReplicate);
  }
  Sharding sharding = site.all_as(placements);
  if (reduce) std::ranges::replace_if(sharding.result, is_consumed, Placement::partial(*reduce));
  if (site.results.front().dim() == self.layout.dim()) return sharding;
  return std::move(sharding).moved([&](std::int64_t cut) {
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
    // Pointwise here, but without a rule of their own in PyTorch.
    Entry{" hardtanh hardtanh_ hardtanh_backward ", nullptr},
    Entry{" _to_copy ", shard_conversion},
    Entry{" mm bmm addmm ", shard_product},
    Entry{" dot ", shard_dot},
    // So `item()` of a pending sum is this rank's share of it, as in PyTorch.
    Entry{" _local_scalar_dense alias detach empty_like fill_.Scalar zero_ ", unchanged},
    Entry{" full_like ones_like zeros_like ", filled_like},
    Entry{" new_empty new_empty_strided new_full new_ones new_zeros ", made_anew},
    Entry{" _log_softmax _log_softmax_backward_data _softmax _softmax_backward_data ",
          along_whole_dim},
    Entry{" cumsum ", scanned},
    Entry{" amax amin max mean mean.dim min std.correction sum sum.dim_IntList var.correction ",
          reduced},
    Entry{" max.dim min.dim ", shard_indexed_extreme},
    Entry{" cat ", shard_concatenation},
    Entry{" stack ", stacked},
    Entry{" flip ", shard_flip},
    Entry{" diagonal tril triu ", replicated},
    Entry{" t transpose.int ", shard_transpose},
    Entry{" permute ", shard_permute},
    Entry{" _unsafe_view squeeze squeeze.dim squeeze.dims view ", shard_reshape},
    Entry{" unsqueeze ", shard_unsqueeze},
    Entry{" expand ", shard_expand},
    Entry{" select.int ", shard_select},
    Entry{" slice.Tensor ", shard_slice},
    Entry{" split.Tensor split_with_sizes ", shard_split},
    Entry{" unbind.int ", shard_unbind},
    Entry{" select_backward ", shard_select_backward},
    Entry{" slice_backward ", shard_slice_backward},
};

ShardingRule find_rule(const Operator& op) {
  const std::string word = " " + op.name + " ";
  for (const Entry& entry : kRules) {
    if (entry.operators.find(word) != std::string_view::npos) return entry.rule;
  }
  return op.pointwise && op.effect != Effect::kOut ? shard_pointwise : nullptr;
}

}  // namespace

Sharding Sharding::moved(const std::function<std::int64_t(std::int64_t)>& destination) && {
  for (Placement& each : result) {
    if (each.is_shard()) each = Placement::shard(destination(each.dim()));
  }
  return std::move(*this);
}

Arg Site::argument(std::string_view name) const {
  const auto& parameters = call.op.schema.parameters;
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return found == parameters.end() ? Arg() : call[found - parameters.begin()];
}

Sharding Site::all_as(const Placements& placements) const {
  return {placements, std::vector(operands.size(), placements)};
}

void Site::refuse_placement() const {
  refuse("{} on a DTensor placed as {}", call.op.name, self().spec.str());
}

Sharding unchanged(const Site& site) { return site.all_as(site.self().spec.placements); }

ShardingRule rule_for(const Operator& op) {
  static const auto kByOperator = [] {
    std::unordered_map<const Operator*, ShardingRule> rules;
    for (const Operator& each : all_operators()) {
      if (const ShardingRule rule = find_rule(each)) rules.emplace(&each, rule);
    }
    return rules;
  }();
  const auto found = kByOperator.find(&op);
  if (found == kByOperator.end()) refuse("{} on a DTensor", op.name);
  return found->second;
}

}  // namespace lockstep::reference::dtensor
