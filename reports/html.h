#pragma once

// Static reports that work offline. Each writes `folder`/index.html and the files that it needs,
// and returns the path of the first.

#include <string>
#include <vector>

#include "core/outputs.h"
#include "core/result.h"
#include "reports/campaign.h"
#include "reports/comparison.h"
#include "reports/scoreboard.h"

namespace lockstep::reports {

/// What a report in `folder` may replace, for core::check_outputs.
std::vector<core::Output> html_outputs(const std::string& folder);

std::string write_html(const core::SuiteResults& suite, const std::string& folder);
std::string write_html(const CampaignSummary& campaign, const std::string& folder);
std::string write_html(const Comparison& comparison, const std::string& folder);
/// Also writes each bad cell's case.
std::string write_html(const Scoreboard& board, const std::string& folder);

}  // namespace lockstep::reports
