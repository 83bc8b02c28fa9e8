#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/compare/comparator.h"

namespace lockstep::core {

/// A crash, a timeout, or an exception that the baseline does not share.
std::optional<Divergence> compare_endings(const Observation& baseline, const Observation& target,
                                          const CompareOptions& options);

/// Whether the exception's class, or one of its bases, has the last part of this name.
bool is_instance(const Failure& failure, std::string_view dotted_name);

/// Whether the compiler declined on purpose. `source` is the program.
bool is_refusal(const Failure& failure, const std::string& source);

/// "RuntimeError: the first line that says something", of the innermost exception.
std::string headline(const Failure& failure);

}  // namespace lockstep::core
