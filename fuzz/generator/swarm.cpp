#include "fuzz/generator/swarm.h"

#include <algorithm>

namespace lockstep::fuzz {
namespace {

bool lists(const Policy& policy, std::string_view name, std::string_view prefix = "") {
  return std::any_of(policy.features.begin(), policy.features.end(), [&](std::string_view listed) {
    return listed.starts_with(prefix) && listed.substr(prefix.size()) == name;
  });
}

bool is_narrowed(const Policy& policy) {
  return std::any_of(policy.features.begin(), policy.features.end(), [](const std::string& name) {
    return name != "limits" && !name.starts_with('-');
  });
}

double weight_of(const Policy& policy, std::string_view name) {
  if (policy.weights.empty()) return 1;
  const auto found = policy.weights.find(std::string(name));
  return found == policy.weights.end() ? 1 : found->second;
}

/// Families with a feature that every program may have hold the rest together.
bool is_basic(const Family& family) { return family.pieces.front().has(kAlways); }

bool names_part_of(const Policy& policy, const Family& family) {
  return std::any_of(policy.features.begin(), policy.features.end(),
                     [&](const std::string& name) { return family_of(name) == family.info.name; });
}

double family_chance(const Policy& policy, const Family& family) {
  if (lists(policy, family.info.name, "-")) return 0;
  if (is_narrowed(policy)) return names_part_of(policy, family) ? 1 : 0;
  return weight_of(policy, family.info.name) * (is_basic(family) ? 1 : policy.family_chance);
}

double feature_chance(const Policy& policy, const Piece& piece) {
  if (lists(policy, piece.name, "-")) return 0;
  if (lists(policy, piece.name)) return 1;
  if (piece.has(kLimit) && !allows_limits(policy)) return 0;
  const double weight = weight_of(policy, piece.name);
  if (piece.has(kCore)) return weight;
  if (is_narrowed(policy) && !lists(policy, family_of(piece.name))) return 0;
  return weight * policy.feature_chance / (piece.has(kRare) ? 3 : 1);
}

}  // namespace

bool allows_limits(const Policy& policy) { return lists(policy, "limits"); }

double distributed_share(const Policy& policy) {
  if (lists(policy, kDistributedFamily, "-") || !policy.wrap.empty()) return 0;
  if (is_narrowed(policy)) return names_part_of(policy, dtensor_family()) ? 1 : 0;
  return weight_of(policy, kDistributedFamily) * policy.distributed_chance;
}

Swarm::Swarm(const Policy& policy, Random& random, bool has_ranks)
    : rounds_(random.chance(policy.rounding_chance)) {
  for (const Family& family : catalogue()) {
    const bool drawn = family.info.name == kDistributedFamily
                           ? has_ranks
                           : random.chance(family_chance(policy, family));
    for (const Piece& piece : family.pieces) {
      if (piece.has(rounds_ ? kJumps : kRounds)) continue;
      if (piece.has(kAlways) || (drawn && random.chance(feature_chance(policy, piece)))) {
        pieces_.push_back(&piece);
      }
    }
  }
}

const Piece* Swarm::find(std::string_view name) const {
  const auto found = std::find_if(pieces_.begin(), pieces_.end(),
                                  [&](const Piece* piece) { return piece->name == name; });
  return found == pieces_.end() ? nullptr : *found;
}

const Piece* Swarm::draw(Stage stage, bool may_nest, Random& random) const {
  std::vector<double> weights;
  weights.reserve(pieces_.size());
  for (const Piece* piece : pieces_) {
    const bool fits = (piece->stages & stage) != 0 && (may_nest || !piece->has(kNests));
    weights.push_back(fits ? piece->weight : 0);
  }
  if (*std::max_element(weights.begin(), weights.end()) == 0) return nullptr;
  return pieces_[random.weighted(weights)];
}

}  // namespace lockstep::fuzz
