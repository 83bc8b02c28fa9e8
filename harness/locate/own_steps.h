#pragma once

#include "core/cause.h"
#include "core/judge.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// Whether the target is Lockstep's own compiler.
bool is_own_compiler(const core::TargetInfo& target);

/// Switches that compiler's steps on, one after another, and names the stage and pass of the first
/// that shows what `result` shows. Neither is named if it shows while nothing is compiled.
core::Cause find_own_step(const core::Case& test_case, const core::Result& result, const Pair& pair,
                          core::JudgeOptions judging);

/// Equal for two of its causes that are taken for one. A broad step says little without the effect.
std::string own_step_key(const core::Cause& cause, core::Facet facet, const std::string& effect);

}  // namespace lockstep::harness
