#pragma once

// Results as the terminal shows them, and the exit status that they add up to.

#include <string>

#include "core/result.h"
#include "harness/system/terminal.h"

namespace lockstep::harness {

/// One line, followed by the statement and the differences if `in_detail`.
std::string result_text(const core::Result& result, const Terminal& terminal, bool in_detail);

std::string error_text(const core::CaseError& error);

/// The totals for each target, and what each tolerance rule absorbed.
std::string summary_text(const core::SuiteResults& suite);

int exit_status(const core::SuiteResults& suite);

}  // namespace lockstep::harness
