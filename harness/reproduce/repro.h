#pragma once

#include <string>

#include "core/case.h"
#include "core/result.h"

namespace lockstep::harness {

/// A Python script that needs only torch. It is the program with assertions of what the baseline
/// gave, so it fails on the result's divergences and passes where they are fixed.
std::string repro_script(const core::Case& test_case, const core::Result& result);

}  // namespace lockstep::harness
