#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/suite/shard.h"
#include "harness/system/terminal.h"
#include "harness/targets/targets.h"
#include "reports/scoreboard.h"

namespace lockstep::harness {

struct SurveySettings {
  TargetOptions targets;
  std::vector<std::string> operators;  // globs; none for all
  std::vector<std::string> dtypes;     // none for all
  Shard shard;
};

/// Adds the cells that `board` lacks, a target at a time, until an interrupt. Calls `save` every
/// few seconds. Throws core::InputError, and core::TargetError once the other targets are done.
void survey(const SurveySettings& settings, reports::Scoreboard& board, Terminal& terminal,
            const std::function<void()>& save);

}  // namespace lockstep::harness
