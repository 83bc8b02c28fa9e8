#pragma once

// Checks a call against its twin: a copy of the process from just before, which runs it eagerly.
// The two have equal inputs, whatever clocks, random draws or earlier calls have done to them.

#include <set>
#include <vector>

#include "core/compare/comparator.h"
#include "core/target.h"

namespace lockstep::core {

struct TwinFindings {
  std::vector<Divergence> divergences;  // of the first wrong call, or of all if the options go on
  std::vector<Divergence> tolerated;
  std::set<int> checked;  // by Call::number
  std::set<int> lost;     // the twin failed, or its result is noise
};

/// For CallChecks::check.
void check_against_twin(int number, const Twins& twins, const CompareOptions& options,
                        TwinFindings& findings);

}  // namespace lockstep::core
