#pragma once

// Static reports that work offline. Each writes `folder`/index.html and the files that it needs.

#include <string>

#include "core/result.h"
#include "reports/campaign.h"
#include "reports/comparison.h"

namespace lockstep::reports {

void write_html(const core::SuiteResults& suite, const std::string& folder);
void write_html(const CampaignSummary& campaign, const std::string& folder);
void write_html(const Comparison& comparison, const std::string& folder);

}  // namespace lockstep::reports
