#pragma once

#include <string>

#include "core/result.h"

namespace lockstep::harness {

/// A habit that a compiler of exported programs has in dozens of operators, such as "dropped_nan",
/// if it accounts for every difference of this result. Otherwise empty.
std::string common_cause_of(const core::Result& result);

}  // namespace lockstep::harness
