#pragma once

#include <string>

#include "core/result.h"

namespace lockstep::harness {

/// A habit that a compiler shows in dozens of unlike programs, such as "dropped_nan", if it
/// accounts for every difference of this result. Otherwise empty.
std::string common_cause_of(const core::Result& result, const std::string& stage);
bool is_common_cause(std::string_view node);

}  // namespace lockstep::harness
