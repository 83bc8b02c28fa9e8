#pragma once

#include <string>
#include <vector>

#include "core/judge.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// In the order in which a program passes them; the last is the target itself.
std::vector<std::string> stages_of(const std::string& target, const std::string& device);

std::shared_ptr<core::Target> stopping_after(std::string stage,
                                             std::shared_ptr<core::Target> whole);

/// The pair whose target stops after this stage. The target's own stage gives the pair itself.
Pair at_stage(const Pair& pair, const std::string& stage);

/// The first stage that shows what `result` shows. A user's back end is blamed only if one of its
/// kind that changes nothing conforms. With `judging.confirm` it asks fresh processes, since what
/// earlier programs left in a cache may hide a difference.
std::string stage_of(const core::Case& test_case, const core::Result& result, const Pair& pair,
                     core::JudgeOptions judging);

}  // namespace lockstep::harness
