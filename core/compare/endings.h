#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/compare/comparator.h"

namespace lockstep::core {

/// A crash, a timeout, an exit or an exception that the baseline does not share; each test that
/// passes on the baseline alone; and, if the run ended as it should, its false `expect` lines.
std::vector<Divergence> compare_endings(const Observation& baseline, const Observation& target,
                                        const std::vector<Fragment>& expect,
                                        const CompareOptions& options);

/// An exception on one side only, or of another class.
std::optional<Mismatch> compare_errors(const std::optional<Failure>& baseline,
                                       const std::optional<Failure>& target);

/// Whether the exception's class, or one of its bases, has the last part of this name.
bool is_instance(const Failure& failure, std::string_view dotted_name);

/// Of an exception that the target alone raises.
Severity severity_of(const Failure& failure, bool asks_for_full_graph);

/// "RuntimeError: the first line that says something", of the innermost exception.
std::string headline(const Failure& failure);

}  // namespace lockstep::core
