#pragma once

#include "core/case.h"
#include "core/result.h"
#include "core/target.h"

namespace lockstep::core {

struct JudgeOptions {
  double timeout_seconds = 120;
  bool strict = false;        // no rule for what is free by contract
  bool confirm = true;        // repeat a difference before believing it
  bool goes_on = false;       // past the first difference, which may be a known one
  bool avoids_forks = false;  // no call is checked against a fork of its process
  bool keep_graphs = false;   // keep the compiler's graphs with a divergence
  int first_watched = 0;      ///< The statements before it are known to run no compiled code.
};

/// A plain run of the case, without its `config`, which is for the target alone.
Request request_for(const Case& test_case, const JudgeOptions& options);

/// Runs a case on both sides and gives the verdict.
Result judge(const Case& test_case, Target& baseline, Target& target,
             const JudgeOptions& options = {});

}  // namespace lockstep::core
