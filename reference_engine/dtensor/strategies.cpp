#include <algorithm>
#include <cmath>
#include <limits>

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/dtensor/sharding.h"

// Ties are broken by position, so every list of strategies is in PyTorch's order.
namespace lockstep::reference::dtensor {
namespace {

/// A way to run along one axis of the mesh: the result's placement, then each operand's.
using Strategy = std::vector<Placement>;
using Strategies = std::vector<Strategy>;

constexpr Placement kSum = Placement::partial(Reduce::kSum);
constexpr Placement kAvg = Placement::partial(Reduce::kAvg);
constexpr Placement kMax = Placement::partial(Reduce::kMax);
constexpr Placement kMin = Placement::partial(Reduce::kMin);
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
  double gigabytes = std::ldexp(static_cast<double>(layout.numel() * size_of(layout.dtype)), -30) /
                     static_cast<double>(operand.spec.pieces());
  double cost = 0;
  for (const auto& [axis, source, target] : steps_between(operand.spec, to)) {
    const auto count = static_cast<double>(operand.spec.mesh[axis]);
    if (target.is_partial() && !source.is_replicate()) return kImpossible;
    if (source.is_shard() && target.is_replicate()) gigabytes *= count;
    if (!source.is_replicate()) {
      const double rounds = source.is_partial() && target.is_replicate() ? 2 : 1;
      cost += ring_cost(gigabytes, count, rounds) + (source.kind == target.kind ? 1 : 0);
    }
    if (!source.is_shard() && target.is_shard()) gigabytes /= count;
  }
  return cost;
}

/// Keeps the last candidate that moves nothing, or else the first of the cheapest.
class Cheapest {
 public:
  explicit Cheapest(const Site& site) : site_(site) {}

  void consider(const Sharding& candidate) {
    double cost = 0;
    for (std::size_t i = 0; i < site_.operands.size(); ++i) {
      if (candidate.operands[i] == site_.operands[i].spec.placements) continue;
      cost += cost_of_moving(site_.operands[i], candidate.operands[i]);
      if (cost >= least_) return;
    }
    least_ = cost;
    best_ = candidate;
  }

  Sharding take() && {
    if (!best_) site_.refuse_placement();
    return std::move(*best_);
  }

 private:
  const Site& site_;
  double least_ = kImpossible;
  std::optional<Sharding> best_;
};

/// Visits every choice of one strategy for each axis from `axis` on, the last changing fastest.
template <class Visit>
void combine(const Strategies& strategies, std::size_t axis, Sharding& sharding,
             const Visit& visit) {
  if (axis == sharding.result.size()) return visit(sharding);
  for (const Strategy& strategy : strategies) {
    sharding.result[axis] = strategy.front();
    for (std::size_t i = 0; i < sharding.operands.size(); ++i) {
      sharding.operands[i][axis] = strategy[i + 1];
    }
    combine(strategies, axis + 1, sharding, visit);
  }
}

bool leaves_no_rank_empty(const Operand& operand, const Placements& placements) {
  return std::ranges::all_of(placements, [&](Placement each) {
    std::int64_t pieces = 1;
    for (std::size_t axis = 0; axis < placements.size(); ++axis) {
      if (placements[axis] == each) pieces *= operand.spec.mesh[axis];
    }
    return !each.is_shard() || operand.layout.sizes[each.dim()] >= pieces;
  });
}

enum class EmptyShards : std::uint8_t { kAvoid, kKeep };

bool is_allowed(const Site& site, const Sharding& sharding, EmptyShards empty_shards) {
  const Placements& self = site.self().spec.placements;
  if (site.call.op.effect == Effect::kInPlace &&
      (sharding.operands.front() != self || sharding.result != self)) {
    return false;
  }
  for (std::size_t i = 0; i < site.operands.size(); ++i) {
    const Placements& wanted = sharding.operands[i];
    if (!reductions_commute(wanted)) return false;
    if (empty_shards == EmptyShards::kKeep && wanted == site.operands[i].spec.placements) continue;
    if (!leaves_no_rank_empty(site.operands[i], wanted)) return false;
  }
  return reductions_commute(sharding.result);
}

Sharding choose(const Site& site, Strategies strategies, EmptyShards empty_shards) {
  strategies.insert(strategies.begin(), Strategy(site.operands.size() + 1, kReplicate));
  Cheapest cheapest(site);
  bool is_possible = false;
  Sharding scratch = site.all_as(site.self().spec.placements);
  combine(strategies, 0, scratch, [&](const Sharding& candidate) {
    if (!is_allowed(site, candidate, empty_shards)) return;
    is_possible = true;
    cheapest.consider(candidate);
  });
  require(is_possible, "{} cannot change the placement of the DTensor that it writes",
          site.call.op.name);
  return std::move(cheapest).take();
}

/// The same, but nothing is sharded unless an operand already is.
Sharding follow(const Site& site, Strategies strategies, EmptyShards empty_shards) {
  const bool is_sharded = std::ranges::any_of(
      site.operands, [](const Operand& each) { return each.spec.has(Placement::Kind::kShard); });
  std::erase_if(strategies, [&](const Strategy& strategy) {
    return strategy.size() != site.operands.size() + 1 ||
           (!is_sharded && std::ranges::any_of(strategy, &Placement::is_shard));
  });
  return choose(site, std::move(strategies), empty_shards);
}

/// Where an operand must be for a result that is sharded along `dim`.
Placement broadcast_to_shard(const Layout& operand, const Layout& result, std::int64_t dim) {
  const std::int64_t own = dim - (result.dim() - operand.dim());
  return own >= 0 && operand.sizes[own] == result.sizes[dim] ? Placement::shard(own) : kReplicate;
}

Strategies elementwise_strategies(const Site& site) {
  const Layout& result = site.results.front();
  Strategies strategies;
  for (std::int64_t dim = 0; dim < result.dim(); ++dim) {
    Strategy& strategy = strategies.emplace_back(1, Placement::shard(dim));
    for (const Operand& operand : site.operands) {
      strategy.push_back(broadcast_to_shard(operand.layout, result, dim));
    }
  }
  return strategies;
}

/// The ways in which a pointwise operator commutes with a pending reduction.
const Strategies& pending_strategies(const Operator& op) {
  constexpr Placement r = kReplicate;
  static const std::vector<std::pair<std::string_view, Strategies>> kTable = {
      {" add.Tensor sub.Tensor ",
       {{kSum, kSum, kSum},
        {kAvg, kAvg, kAvg},
        {kAvg, kAvg, r},
        {kMax, kMax, r},
        {kMin, kMin, r},
        {kAvg, r, kAvg}}},
      {" mul.Scalar mul.Tensor ",
       {{kSum, kSum},
        {kAvg, kAvg},
        {kSum, kSum, r},
        {kAvg, kAvg, r},
        {kSum, r, kSum},
        {kAvg, r, kAvg}}},
      {" div.Scalar div.Tensor ", {{kSum, kSum}, {kAvg, kAvg}, {kSum, kSum, r}, {kAvg, kAvg, r}}},
      {" neg ", {{kSum, kSum}, {kAvg, kAvg}, {kMin, kMax}, {kMax, kMin}}},
      {" erfc ", {{kMin, kMax}, {kMax, kMin}}},
      {" asinh atan ceil erf exp exp2 expm1 floor nan_to_num relu round sgn sigmoid sign sinh "
       "tanh threshold trunc ",
       {{kMax, kMax}, {kMin, kMin}}},
      {" copy ", {{kSum, kSum, kSum}, {kAvg, kAvg, kAvg}, {kMax, kMax, kMax}, {kMin, kMin, kMin}}},
      {" clamp_min.Tensor fmax maximum ",
       {{kMax, kMax, r}, {kMax, r, kMax}, {kMin, kMin, r}, {kMin, r, kMin}, {kMax, kMax, kMax}}},
      {" clamp_max.Tensor fmin minimum ",
       {{kMax, kMax, r}, {kMax, r, kMax}, {kMin, kMin, r}, {kMin, r, kMin}, {kMin, kMin, kMin}}},
  };
  static const Strategies kNone;
  const std::string word = " " + op.functional->name + " ";
  for (const auto& [names, strategies] : kTable) {
    if (names.find(word) != std::string_view::npos) return strategies;
  }
  return kNone;
}

}  // namespace

Sharding shard_pointwise(const Site& site) {
  Strategies strategies = elementwise_strategies(site);
  const Strategies& pending = pending_strategies(site.call.op);
  strategies.insert(strategies.end(), pending.begin(), pending.end());
  return follow(site, std::move(strategies), EmptyShards::kKeep);
}

Sharding shard_conversion(const Site& site) {
  const DType from = site.self().layout.dtype;
  const DType to = site.results.front().dtype;
  Strategies strategies = elementwise_strategies(site);
  if (to != DType::kBool || from == to) {
    if (is_floating(to) || !is_floating(from)) {
      strategies.insert(strategies.end(), {{kSum, kSum}, {kAvg, kAvg}});
    }
    strategies.insert(strategies.end(), {{kMin, kMin}, {kMax, kMax}});
  }
  return follow(site, std::move(strategies), EmptyShards::kKeep);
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
    const Layout& bias = site.self().layout;
    for (Strategy& strategy : strategies) {
      Placement placed = strategy.front();
      if (placed.is_shard()) placed = broadcast_to_shard(bias, result, placed.dim());
      if (placed.is_shard() && bias.sizes[placed.dim()] == 1) placed = r;
      strategy.insert(strategy.begin() + 1, placed);
    }
  }
  return follow(site, std::move(strategies), EmptyShards::kAvoid);
}

Sharding shard_dot(const Site& site) {
  return choose(site, {{kSum, Placement::shard(0), Placement::shard(0)}}, EmptyShards::kAvoid);
}

Sharding shard_flip(const Site& site) {
  const std::int64_t dims = site.self().layout.dim();
  const std::vector<bool> is_flipped = dim_mask(site.call[1].integers(), dims);
  Strategies strategies;
  for (std::int64_t dim = 0; dim < dims; ++dim) {
    if (!is_flipped[dim]) strategies.emplace_back(2, Placement::shard(dim));
  }
  for (const Placement pending : {kSum, kAvg, kMax, kMin}) strategies.emplace_back(2, pending);
  return follow(site, std::move(strategies), EmptyShards::kAvoid);
}

Sharding shard_indexed_extreme(const Site& site) {
  const std::int64_t dims = site.self().layout.dim();
  const std::int64_t reduced = site.call.dim(1);
  Strategies strategies;
  for (std::int64_t dim = 0; dim < dims; ++dim) {
    const std::int64_t kept = dim > reduced ? dim - (dims - site.results[0].dim()) : dim;
    if (dim != reduced) strategies.push_back({Placement::shard(kept), Placement::shard(dim)});
  }
  return follow(site, std::move(strategies), EmptyShards::kAvoid);
}

/// All take the placements of one of them.
Sharding shard_concatenation(const Site& site) {
  const std::int64_t dim = wrap_dim(site.call[1].integer(), site.results.front().dim());
  Cheapest cheapest(site);
  for (const Operand& operand : site.operands) {
    cheapest.consider(site.all_as(operand.spec.gathered(dim).placements));
  }
  return std::move(cheapest).take();
}

}  // namespace lockstep::reference::dtensor
