#pragma once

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
};

/// What a rule is given. `call` holds the whole tensors, which have no data.
struct Site {
  const Call& call;
  const Operands& operands;
  const Layouts& results;
};
using ShardingRule = Sharding (*)(const Site&);

/// Refuses an operator that has none.
ShardingRule rule_for(const Operator& op);

// These two have several ways to run, and take the one that communicates least (strategies.cpp).
Sharding shard_pointwise(const Site& site);
Sharding shard_product(const Site& site);

}  // namespace lockstep::reference::dtensor
