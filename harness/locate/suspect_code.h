#pragma once

#include <string>
#include <vector>

#include "core/cause.h"
#include "core/judge.h"
#include "harness/reproduce/reduction.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// Lines of Dynamo and AOTAutograd, each like "torch/_dynamo/guards.py:GuardBuilder.get 412".
/// Sorted.
using CompilerLines = std::vector<std::string>;

CompilerLines lines_run(const core::Case& test_case, core::Target& target,
                        const core::JudgeOptions& judging);

/// Names in `cause` the functions in which the program runs the most lines that none of its nearest
/// conforming neighbours runs. Returns all that it runs.
CompilerLines add_suspect_code(const ReducedCase& reduced, core::Target& target,
                               const core::JudgeOptions& judging, core::Cause& cause);

/// The same for a program that is still to be reduced, unless that would take too long.
void add_suspect_code(const core::Case& test_case, const core::Result& result, const Pair& pair,
                      const core::JudgeOptions& judging, core::Cause& cause);

}  // namespace lockstep::harness
