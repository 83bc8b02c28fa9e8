#pragma once

#include <string_view>

#include "core/result.h"
#include "reports/template.h"

namespace lockstep::reports {

/// The colour of a result: its severity if it diverges, else its verdict.
std::string_view tone_of(const core::Result& result);

/// A result in a word or two, as the small coloured label of lists and pages.
View chip_of(const core::Result& result);

/// What result.html shows of a result. A run adds `neighbours`, and a campaign `finding`.
View result_view(const core::Result& result, std::string_view draft);

}  // namespace lockstep::reports
