#pragma once

// The part of a stand-alone script that chooses the compiler, and that checks one compiled call.

#include <string>

#include "core/result.h"

namespace lockstep::harness {

/// Python that defines `checked(model, compiled)`, for a result whose first divergence is of a
/// call. Empty if that cannot be checked in a script.
std::string check_of_call(const core::Result& result);

/// Python that makes every way into `torch.compile` lead to this target, and through `call_check`.
std::string compiler_setup(const core::Result& result, const std::string& source,
                           const std::string& call_check);

}  // namespace lockstep::harness
