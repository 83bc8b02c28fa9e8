#include <algorithm>
#include <cmath>
#include <limits>

#include "reference_engine/dtensor/sharding.h"

namespace lockstep::reference::dtensor {
namespace {

/// A way to run along one axis of the mesh: the result's placement, then each operand's.
using Strategy = std::vector<Placement>;
using Strategies = std::vector<Strategy>;

constexpr Placement kSum = Placement::partial(Reduce::kSum);
constexpr Placement kAvg = Placement::partial(Reduce::kAvg);
constexpr double kImpossible = std::numeric_limits<double>::infinity();

/// PyTorch's estimate, in microseconds, of a ring of `count` CPU ranks passing `gigabytes` around.
double ring_cost(double gigabytes, double count, double rounds) {
  constexpr double kStartUp = 6.6;
  constexpr double kPerHop = 2.7;
  constexpr double kGigabytesPerSecond = 87.7 * 0.22;
  const double hops = rounds * (count - 1);
  return kStartUp + hops * kPerHop + gigabytes * hops / count / kGigabytesPerSecond * 1e6;
}

double cost_of_moving(const Operand& operand, const Placements& to) {
  const Layout& layout = operand.layout;
  double gigabytes = std::ldexp(static_cast<double>(layout.numel() * size_of(layout.dtype)), -30);
  for (std::int64_t d = 0; d < layout.dim(); ++d) {
    gigabytes /= static_cast<double>(operand.spec.pieces(d));
  }
  double cost = 0;
  for (const auto& [axis, source, target] : steps_between(operand.spec.placements, to)) {
    const auto count = static_cast<double>(operand.spec.mesh[axis]);
    if (target.is_partial() && !source.is_replicate()) return kImpossible;
    if (source.is_shard() && target.is_replicate()) gigabytes *= count;
    if (!source.is_replicate()) {
      cost += ring_cost(gigabytes, count, source.is_partial() && target.is_replicate() ? 2 : 1);
    }
    if (source.is_shard() && target.is_shard()) cost += 1;
    if (!source.is_shard() && target.is_shard()) gigabytes /= count;
  }
  return cost;
}

/// Every choice of one strategy per axis, the last axis changing fastest.
std::vector<Sharding> combinations(const Strategies& strategies, const Operands& operands) {
  std::vector<Sharding> all{{.operands = std::vector<Placements>(operands.size())}};
  for (std::size_t axis = 0; axis < operands.front().spec.mesh.size(); ++axis) {
    std::vector<Sharding> longer;
    for (const Sharding& start : all) {
      for (const Strategy& strategy : strategies) {
        Sharding& next = longer.emplace_back(start);
        next.result.push_back(strategy.front());
        for (std::size_t i = 0; i < operands.size(); ++i)
          next.operands[i].push_back(strategy[i + 1]);
      }
    }
    all = std::move(longer);
  }
  return all;
}

bool leaves_no_rank_empty(const Operand& operand, const Placements& placements) {
  const Spec spec{operand.spec.mesh, placements};
  return std::ranges::all_of(placements, [&](Placement each) {
    return !each.is_shard() || operand.layout.sizes[each.dim()] >= spec.pieces(each.dim());
  });
}

bool is_allowed(const Site& site, const Sharding& sharding, bool keeps_empty_shards) {
  const Placements& self = site.operands.front().spec.placements;
  if (site.call.op.effect == Effect::kInPlace &&
      (sharding.operands.front() != self || sharding.result != self)) {
    return false;
  }
  for (std::size_t i = 0; i < site.operands.size(); ++i) {
    const Operand& operand = site.operands[i];
    const bool is_kept = keeps_empty_shards && sharding.operands[i] == operand.spec.placements;
    if (!is_kept && !leaves_no_rank_empty(operand, sharding.operands[i])) return false;
  }
  return true;
}

/// The last that moves nothing, or else the first of the cheapest.
Sharding cheapest(const Site& site, Strategies strategies, bool keeps_empty_shards) {
  const Operands& operands = site.operands;
  const auto is_sharded = [](const Operand& each) {
    return each.spec.has(Placement::Kind::kShard);
  };
  std::erase_if(strategies, [&](const Strategy& strategy) {
    return strategy.size() != operands.size() + 1 ||
           (std::ranges::any_of(strategy, &Placement::is_shard) &&
            std::ranges::none_of(operands, is_sharded));
  });
  strategies.insert(strategies.begin(), Strategy(operands.size() + 1, kReplicate));

  std::optional<Sharding> best;
  double least = kImpossible;
  for (Sharding& sharding : combinations(strategies, operands)) {
    if (!is_allowed(site, sharding, keeps_empty_shards)) continue;
    double cost = 0;
    bool moves = false;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      cost += cost_of_moving(operands[i], sharding.operands[i]);
      moves = moves || sharding.operands[i] != operands[i].spec.placements;
    }
    if (moves && cost >= least) continue;
    least = cost;
    best = std::move(sharding);
  }
  if (!best) refuse("{} on a DTensor whose placement it would have to change", site.call.op.name);
  return *best;
}

/// Where an operand must be for a result that is sharded along `dim`.
Placement broadcast_to_shard(const Layout& operand, const Layout& result, std::int64_t dim) {
  const std::int64_t own = dim - (result.dim() - operand.dim());
  return own >= 0 && operand.sizes[own] == result.sizes[dim] ? Placement::shard(own) : kReplicate;
}

/// The ways in which an operator commutes with a pending sum or average.
Strategies linear_strategies(std::string_view name) {
  const Placement r = kReplicate;
  if (name == "add.Tensor" || name == "sub.Tensor") {
    return {{kSum, kSum, kSum}, {kAvg, kAvg, kAvg}, {kAvg, kAvg, r}, {kAvg, r, kAvg}};
  }
  if (name == "copy") return {{kSum, kSum, kSum}, {kAvg, kAvg, kAvg}};
  const bool multiplies = name == "mul.Tensor" || name == "mul.Scalar";
  if (!multiplies && name != "div.Tensor" && name != "div.Scalar" && name != "neg") return {};
  Strategies strategies{{kSum, kSum}, {kAvg, kAvg}, {kSum, kSum, r}, {kAvg, kAvg, r}};
  if (multiplies) strategies.insert(strategies.end(), {{kSum, r, kSum}, {kAvg, r, kAvg}});
  return strategies;
}

}  // namespace

Sharding shard_pointwise(const Site& site) {
  for (const Operand& operand : site.operands) {
    for (const Placement each : operand.spec.placements) {
      if (each.is_partial() && each != kSum && each != kAvg) {
        refuse("{} on a DTensor that is {}", site.call.op.name, each.str());
      }
    }
  }
  const Layout& result = site.results.front();
  Strategies strategies;
  for (std::int64_t dim = 0; dim < result.dim(); ++dim) {
    Strategy& strategy = strategies.emplace_back(1, Placement::shard(dim));
    for (const Operand& operand : site.operands) {
      strategy.push_back(broadcast_to_shard(operand.layout, result, dim));
    }
  }
  const Strategies linear = linear_strategies(site.call.op.functional->name);
  strategies.insert(strategies.end(), linear.begin(), linear.end());
  return cheapest(site, std::move(strategies), true);
}

Sharding shard_product(const Site& site) {
  const Layout& result = site.results.front();
  const Placement rows = Placement::shard(result.dim() - 2);
  const Placement columns = Placement::shard(result.dim() - 1);
  const Placement r = kReplicate;
  Strategies strategies{{kSum, columns, rows}, {rows, rows, r}, {columns, r, columns},
                        {kSum, kSum, r},       {kSum, r, kSum}, {kAvg, kAvg, r},
                        {kAvg, r, kAvg}};
  if (result.dim() == 3) strategies.insert(strategies.begin(), Strategy(3, Placement::shard(0)));
  if (site.call.op.name == "addmm") {
    const Layout& bias = site.operands.front().layout;
    for (Strategy& strategy : strategies) {
      Placement placed = strategy.front();
      if (placed.is_shard()) placed = broadcast_to_shard(bias, result, placed.dim());
      if (placed.is_shard() && bias.sizes[placed.dim()] == 1) placed = r;
      strategy.insert(strategy.begin() + 1, placed);
    }
  }
  return cheapest(site, std::move(strategies), false);
}

}  // namespace lockstep::reference::dtensor
