#pragma once

// Static reports that work offline. Each writes `folder`/index.html and the files that it needs.

#include <string>

#include "core/result.h"

namespace lockstep::reports {

void write_html(const core::SuiteResults& suite, const std::string& folder);

}  // namespace lockstep::reports
