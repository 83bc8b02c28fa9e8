#pragma once

// What a campaign's folder shows: all of it is derived from the database.

#include <string>
#include <vector>

#include "harness/campaign/grouping.h"
#include "harness/campaign/known_causes.h"
#include "reports/campaign.h"

namespace lockstep::harness {

/// Writes one group's case, script and draft.
void publish_finding(const Group& group, const Tally& tally, const std::string& folder);

void withdraw_finding(const std::string& id, const std::string& folder);

/// Writes summary.json, with the findings ranked: new before known, then silent first and
/// refusals last.
reports::CampaignSummary publish_summary(const std::vector<Tally>& tallies, const Groups& groups,
                                         const KnownCauses& known, const std::string& folder);

/// Writes everything, the HTML report too, and returns the closing words for the terminal.
std::string publish_all(const std::vector<Tally>& tallies, const Groups& groups,
                        const KnownCauses& known, const std::string& folder);

/// 1 if there is a finding that is not known, or if no program could be run.
int campaign_status(const std::vector<Tally>& tallies, const Groups& groups,
                    const KnownCauses& known);

}  // namespace lockstep::harness
