#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/case.h"
#include "core/target.h"

namespace lockstep::core {

/// What is wrong with a need, if anything. It is a name (a device, `distributed`, a Python module),
/// `import` and a module, or `torch` with a version range.
std::optional<std::string> mistake_in_need(std::string_view need);

/// What a target must have for it: the need without any `import`.
std::string capability_for(std::string_view need);

/// Why the case cannot run on this pair, if it cannot.
std::optional<std::string> unmet_need(const Case& test_case, const TargetInfo& baseline,
                                      const TargetInfo& target);

}  // namespace lockstep::core
