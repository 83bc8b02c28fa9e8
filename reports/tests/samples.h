#pragma once

// Made-up results that between them use every part of a report.

#include <string>

#include "core/result.h"
#include "reports/campaign.h"

namespace lockstep::reports::samples {

/// Markup, quotes, control characters, bytes that are not UTF-8, and other scripts.
inline const std::string kAwkward =
    "</script><img src=x onerror=\"window.ran=1\">'&{{name}} ]]> ``` | \x1b[31m\xff 名前 שלום";

core::Result conforming(const std::string& name, const std::string& version = "2.13.0");
core::Result wrong_value(const std::string& name, const std::string& version = "2.13.0");
core::Result wrong_alias(const std::string& name, const std::string& version = "2.13.0");
core::Result internal_error(const std::string& name, const std::string& version = "2.13.0");
/// A divergence with kAwkward in every text.
core::Result awkward();

/// `cases` cases in ten topics on one release; `diverging` in each hundred diverge.
core::SuiteResults large_run(int cases, int diverging);

CampaignSummary campaign();

}  // namespace lockstep::reports::samples
