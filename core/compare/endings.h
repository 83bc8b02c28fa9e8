#pragma once

#include <optional>
#include <string>

#include "core/compare/comparator.h"

namespace lockstep::core {

/// A crash, a timeout, or an exception that the baseline does not share.
std::optional<Divergence> compare_endings(const Observation& baseline, const Observation& target,
                                          const CompareOptions& options);

/// Whether the compiler declined on purpose. `source` is the program.
bool is_refusal(const Failure& failure, const std::string& source);

/// "RuntimeError: the first line that says something", of the innermost exception.
std::string headline(const Failure& failure);

}  // namespace lockstep::core
