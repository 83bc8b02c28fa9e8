#pragma once

#include <cstdint>
#include <functional>

#include "core/compare/elements.h"

namespace lockstep::core {

/// Whether rounding explains every number for which `differs` holds. `wide` is the baseline's
/// computation in float64, and `precision` tells what went into it.
bool is_rounding(const Elements& baseline, const Elements& target, const Elements& wide,
                 Precision precision, const std::function<bool(std::int64_t)>& differs);

}  // namespace lockstep::core
