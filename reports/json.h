#pragma once

// The stored forms of runs and campaigns. Readers throw core::InputError for text that is
// truncated, malformed or of a newer format. Bytes that are not UTF-8 are written as U+FFFD.

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>

#include "core/result.h"
#include "reports/campaign.h"
#include "reports/scoreboard.h"

namespace lockstep::reports {

inline constexpr int kJsonFormat = 1;
inline constexpr std::size_t kMostJsonBytes = std::size_t{1} << 30;

/// A run's `--json` file, with one result on each line.
std::string to_json(const core::SuiteResults& suite);
core::SuiteResults read_results(const std::string& file);
core::SuiteResults parse_results(std::string_view json, const std::string& file);

/// A campaign's `summary.json`.
std::string to_json(const CampaignSummary& campaign);
CampaignSummary read_summary(const std::string& file);
CampaignSummary parse_summary(std::string_view json, const std::string& file);

/// What `lockstep operators` writes, with one cell on each line.
std::string to_json(const Scoreboard& board);
Scoreboard read_scoreboard(const std::string& file);

/// Whichever of the first two a file holds.
std::variant<core::SuiteResults, CampaignSummary> read_run_or_campaign(const std::string& file);

}  // namespace lockstep::reports
