#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "reference_engine/dispatch/operator.h"
#include "reference_engine/dtensor/spec.h"

/// Sharding rules: where an operator's operands must be for each rank to run it on its own part.
/// What PyTorch would choose is part of the result, so a call with no known rule is refused.
namespace lockstep::reference::dtensor {

/// A tensor among the arguments, as a whole.
struct Operand {
  Layout layout;
  Spec spec;
};
using Operands = std::vector<Operand>;

struct Sharding {
  Placements result;
  std::vector<Placements> operands;

  /// With each shard of the result moved to the dimension that `destination` gives.
  [[nodiscard]] Sharding moved(const std::function<std::int64_t(std::int64_t)>& destination) &&;
};

/// What a rule is given. `call` holds the whole tensors, which have no data.
struct Site {
  const Call& call;
  const Operands& operands;
  const Layouts& results;

  [[nodiscard]] const Operand& self() const { return operands.front(); }
  /// The argument of this name, or None.
  [[nodiscard]] Arg argument(std::string_view name) const;
  /// Every operand and the result placed alike.
  [[nodiscard]] Sharding all_as(const Placements& placements) const;
  [[noreturn]] void refuse_placement() const;
};
using ShardingRule = Sharding (*)(const Site&);

/// Refuses an operator that has none.
ShardingRule rule_for(const Operator& op);

/// The result and every operand are placed as the first operand is.
Sharding unchanged(const Site& site);

// These have several ways to run, and take the one that communicates least (strategies.cpp).
Sharding shard_pointwise(const Site& site);
Sharding shard_conversion(const Site& site);
Sharding shard_product(const Site& site);
Sharding shard_dot(const Site& site);
Sharding shard_flip(const Site& site);
Sharding shard_indexed_extreme(const Site& site);
Sharding shard_concatenation(const Site& site);

// Views and their inverses (view_rules.cpp).
Sharding shard_transpose(const Site& site);
Sharding shard_permute(const Site& site);
Sharding shard_reshape(const Site& site);
Sharding shard_unsqueeze(const Site& site);
Sharding shard_expand(const Site& site);
Sharding shard_select(const Site& site);
Sharding shard_slice(const Site& site);
Sharding shard_split(const Site& site);
Sharding shard_unbind(const Site& site);
Sharding shard_select_backward(const Site& site);
Sharding shard_slice_backward(const Site& site);

}  // namespace lockstep::reference::dtensor
