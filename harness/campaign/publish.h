#pragma once

// What a campaign's folder shows: all of it is derived from the database.

#include <string>
#include <vector>

#include "harness/campaign/grouping.h"
#include "harness/campaign/known_causes.h"
#include "reports/campaign.h"

namespace lockstep::harness {

/// Throws core::InputError if publishing there would be refused. Called before the work starts.
void check_campaign_folder(const std::string& folder, const std::string& known_file);

/// Seals the findings' files that have no seal, if they say what the folder's records say.
void adopt_findings(const Groups& groups, const std::string& folder);

/// Writes one group's case, script and draft. Returns those that it left, because of an edit.
std::vector<std::string> publish_finding(const Group& group, const Tally& tally,
                                         const std::string& folder);

void withdraw_finding(const std::string& id, const std::string& folder);

/// Writes summary.json, with the findings ranked: new before known, then silent first and
/// refusals last.
reports::CampaignSummary publish_summary(const std::vector<Tally>& tallies, const Groups& groups,
                                         const KnownCauses& known, const std::string& folder);

/// Writes everything, the HTML report too, and returns the closing words for the terminal.
std::string publish_all(const std::vector<Tally>& tallies, const Groups& groups,
                        const KnownCauses& known, const std::string& folder);

/// 1 if a finding is not known, if a divergence was not reduced, or if too few programs ran.
int campaign_status(const std::vector<Tally>& tallies, const Groups& groups,
                    const KnownCauses& known);

}  // namespace lockstep::harness
