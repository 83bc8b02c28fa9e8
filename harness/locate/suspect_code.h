#pragma once

#include "core/cause.h"
#include "core/judge.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// Reduces the program, and names the functions of Dynamo and AOTAutograd in which it runs lines
/// that none of its nearest conforming neighbours runs.
void add_suspect_code(const core::Case& test_case, const core::Result& result, const Pair& pair,
                      const core::JudgeOptions& judging, core::Cause& cause);

}  // namespace lockstep::harness
