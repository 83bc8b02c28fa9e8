#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/case.h"
#include "core/target.h"

namespace lockstep::core {

/// A name (a device, `distributed`, a Python module), or `torch` with a version range.
bool is_valid_need(std::string_view need);

/// Why the case cannot run on this pair, if it cannot.
std::optional<std::string> unmet_need(const Case& test_case, const TargetInfo& baseline,
                                      const TargetInfo& target);

}  // namespace lockstep::core
