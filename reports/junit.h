#pragma once

#include <string>

#include "core/result.h"

namespace lockstep::reports {

/// JUnit XML with a test suite for each target. Exactly what fails the run is a failure or an
/// error there; a known failure is skipped, with its reason.
std::string to_junit(const core::SuiteResults& suite);

}  // namespace lockstep::reports
