#pragma once

#include <span>
#include <string_view>

#include "fuzz/features.h"

namespace lockstep::fuzz {

class Writer;

/// Where in a scenario a piece can stand. A piece with no stage is an option that others ask about.
enum Stage : unsigned {
  kOption = 0,
  kInput = 1U << 0U,   ///< makes an argument of the compiled function
  kBody = 1U << 1U,    ///< a statement of that function, or of a hook, method or helper
  kChange = 1U << 2U,  ///< the one thing that changes between two calls
  kAfter = 1U << 3U,   ///< something done with a call's results
  kSetup = 1U << 4U,   ///< something done once, just before the first call
};

enum Trait : unsigned {
  kNoTrait = 0,
  kAlways = 1U << 0U,  ///< every program may have it
  kCore = 1U << 1U,    ///< drawn whenever its family is: the family's other features build on it
  kRare = 1U << 2U,    ///< a third as often, as it tends to hide what comes after it
  kLimit = 1U << 3U,   ///< see FeatureInfo::is_limit
  kBreaks = 1U << 4U,  ///< may break the graph, so it excludes `fullgraph=True`
  kRounds = 1U << 5U,  ///< its results are not exact...
  kJumps = 1U << 6U,   ///< ...and this one would magnify that, so no program has both
  kNests = 1U << 7U,   ///< holds other pieces, so it is not drawn deep inside them
};

/// One feature, and how to write it. Pieces know nothing of each other: they meet in the variables
/// that the Writer holds.
struct Piece {
  std::string_view name;
  std::string_view description;
  unsigned stages = kOption;
  void (*write)(Writer&) = nullptr;
  unsigned traits = kNoTrait;
  double weight = 1;  ///< against the other pieces that a program drew for the same stage

  [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
};

struct Family {
  FamilyInfo info;
  std::span<const Piece> pieces;
};

Family values_family();
Family scenario_family();
Family memory_family();
Family autograd_family();
Family subclass_family();
Family hooks_family();
Family setattr_family();
Family container_family();
Family classes_family();
Family control_family();
Family device_family();
Family dtensor_family();

/// A program has this family if it has ranks, and not otherwise.
inline constexpr std::string_view kDistributedFamily = "dtensor";

std::span<const Family> catalogue();

}  // namespace lockstep::fuzz
