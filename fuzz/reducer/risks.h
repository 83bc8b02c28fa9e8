#pragma once

#include <map>
#include <string>

#include "fuzz/reducer/edit.h"
#include "fuzz/reducer/reduce.h"

namespace lockstep::fuzz {

/// For each statement and result that can be removed, the chance that the divergence needs it,
/// judged from the text alone. It is low outside the slice of what diverged.
std::map<NodeId, double> removal_risks(const Node& program, const ReduceOptions& options);

/// The top-level variable in which the divergence showed, or nothing.
std::string diverging_variable(const ReduceOptions& options);

}  // namespace lockstep::fuzz
