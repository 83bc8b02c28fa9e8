#pragma once

// Puts a run's divergences in the order in which a reader wants them, and places them in the case.

#include <optional>
#include <vector>

#include "core/case.h"
#include "core/divergence.h"

namespace lockstep::core {

/// `found` is in the order of the run. Where a statement's variables or its exception tell what its
/// call shows, they come first, since they bear the program's own names; they then name that call,
/// whose own differences are dropped unless `keeps_all`.
void arrange(std::vector<Divergence>& found, bool keeps_all);

/// Adds the file, the statement's text and the rank.
void place(std::vector<Divergence>& divergences, const Case& test_case, std::optional<int> rank);

}  // namespace lockstep::core
