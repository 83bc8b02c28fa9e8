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

/// One edit, with nothing run to check it: for a caller that runs the result anyway. Empty if none
/// worked. The result allows graph breaks.
std::string edit_blindly(std::string_view source, std::uint64_t seed);
/// The same with a splice from `donor`.
std::string splice_blindly(std::string_view source, std::string_view donor, std::uint64_t seed);

}  // namespace lockstep::fuzz
