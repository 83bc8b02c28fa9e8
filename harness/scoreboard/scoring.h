#pragma once

#include <string>

#include "harness/campaign/operator_service.h"
#include "harness/targets/targets.h"
#include "reports/scoreboard.h"

namespace lockstep::harness {

struct Scoring {
  Pair pair;
  core::JudgeOptions judging;
  std::string replay_options;
};

/// Fills in the cell, which names its operator, dtype and target, with the worst that the target
/// does with these programs. The first run takes `turn`.
void score(reports::Cell& cell, const CellPrograms& programs, const Scoring& scoring,
           const core::Turn& turn);

}  // namespace lockstep::harness
