#pragma once

#include <cstddef>
#include <string>

#include "core/divergence.h"

namespace lockstep::core {

/// Fills in `check` and `check_setup` from the mismatch.
void write_check(Divergence& divergence);

/// The imports and definitions that these checks use, apart from `torch` itself.
std::string helpers_for(const std::string& checks);

/// Python for the property of `object` that this kind is about, as in `x.shape`.
std::string reading_of(Kind kind, const std::string& object);

/// The first position at which the two sides' keys differ.
std::size_t first_other_key(const Mismatch& mismatch);

}  // namespace lockstep::core
