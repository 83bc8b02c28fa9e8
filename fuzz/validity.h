#pragma once

#include "core/case.h"

namespace lockstep::fuzz {

enum class Validity {
  kValid,    ///< it ends as the case says, and its `expect` lines hold
  kInvalid,  ///< it does not
  kUnknown,  ///< it is outside the subset
};

/// What the reference engine makes of a case, in a few hundred microseconds.
Validity validity_of(const core::Case& test_case);

}  // namespace lockstep::fuzz
