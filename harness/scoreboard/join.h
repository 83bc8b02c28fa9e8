#pragma once

#include <string>

#include "reports/scoreboard.h"

namespace lockstep::harness {

/// Throws core::InputError, naming `file`, unless the two boards' cells mean the same.
void check_alike(const reports::Scoreboard& ours, const reports::Scoreboard& theirs,
                 const std::string& file);

/// Adds another board's columns and cells. Of two for one place, the worse counts.
void join(reports::Scoreboard& board, reports::Scoreboard other);

}  // namespace lockstep::harness
