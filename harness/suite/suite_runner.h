#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/result.h"
#include "harness/suite/discovery.h"
#include "harness/suite/known_failures.h"
#include "harness/system/terminal.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

struct SuiteSettings {
  TargetOptions targets;
  bool update_known = false;
  /// Find the cause of each divergence, and leave cases of single nodes in this folder.
  std::optional<std::string> locates_into;
  bool stops_at_node = false;  // of the cause, no more than is cheap to find
  bool verbose = false;        // also the details of known failures
};

/// Runs every case on every pair, printing results as they come. A target that cannot be started
/// is reported and costs only its own column. `known` may be null.
core::SuiteResults run_suite(const Suite& suite, const SuiteSettings& settings,
                             KnownFailureFiles* known, Terminal& terminal);

}  // namespace lockstep::harness
