#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/case.h"

namespace lockstep::fuzz {

/// A neighbour of one of `seeds`: a few edits of its syntax tree, which may splice in statements
/// of another. It has no `expect` lines. If the reference engine supports the seed, the neighbour
/// runs to its end there. Empty if no edit worked, as for a seed that our parser cannot read.
/// It depends on nothing but the arguments. Safe to call from several threads at once.
std::optional<core::Case> mutate(const std::vector<core::Case>& seeds, std::uint64_t seed);

/// The same for a given case, with `donor` to splice from.
std::optional<core::Case> mutate(const core::Case& original, const core::Case& donor,
                                 std::uint64_t seed);

/// The same with splices only.
std::optional<core::Case> cross(const core::Case& original, const core::Case& donor,
                                std::uint64_t seed);

}  // namespace lockstep::fuzz
