#pragma once

#include <string>

#include "core/cause.h"
#include "core/judge.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// The stage of a divergence, and the node if the compiler is wrong on one. Cheap for a small
/// program.
core::Cause find_node(const core::Case& test_case, const core::Result& result, const Pair& pair,
                      const core::JudgeOptions& judging);
/// The same where the stage is known.
core::Cause find_node_at(const std::string& stage, const core::Case& test_case,
                         const core::Result& result, const Pair& pair,
                         const core::JudgeOptions& judging);

/// All that can be found: also the pass or the compiler's functions, and each layer's error. A case
/// of the node alone is left in `folder`.
core::Cause locate(const core::Case& test_case, const core::Result& result, const Pair& pair,
                   const core::JudgeOptions& judging, const std::string& folder);

}  // namespace lockstep::harness
