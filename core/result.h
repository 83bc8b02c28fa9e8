#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/cause.h"
#include "core/divergence.h"
#include "core/observation.h"
#include "core/target.h"

namespace lockstep::core {

enum class Verdict { kConforms, kDiverges, kFlaky, kInvalid, kUnsupported, kSkipped };

std::string_view name_of(Verdict verdict);
std::optional<Verdict> verdict_named(std::string_view name);

/// The known failure that covers a result.
struct KnownAs {
  std::string reason;
  std::string link;
  bool intended = false;  // a documented limit, not a bug
};

/// One case on one target.
struct Result {
  std::string case_name;
  std::string file;
  std::string about;
  std::string link;
  std::vector<std::string> tags;
  std::string source;
  std::vector<std::string> args;
  TargetInfo target;
  TargetInfo baseline;
  Verdict verdict = Verdict::kConforms;
  std::optional<Severity> severity;
  std::string reason;  // why it is flaky, invalid, unsupported or skipped
  CompileCounts counts;
  int unchecked_calls = 0;  // of counts.calls, those that could not be compared on equal inputs
  std::vector<std::string> not_compared;  // what the calls did that the target does not promise
  int tests = 0;                          // that passed on the baseline
  std::optional<Failure> raised;  // how the baseline ended, in a case that `raises`; not stored
  std::vector<Divergence> divergences;  // the first is the headline
  std::vector<Divergence> tolerated;    // each with the rule that set it aside
  std::optional<KnownAs> known;         // beside `conforms`: a known failure that now passes
  std::optional<Cause> cause;
  std::vector<std::string> graphs;
  std::string script;  // stand-alone, for a divergence on PyTorch
  std::string replay;  // the command that runs this again
  double seconds = 0;

  /// A compiler ran the program and compiled none of it, so conforming proves little.
  [[nodiscard]] bool compiled_nothing() const;
  /// Whether this result makes a run fail.
  [[nodiscard]] bool unexpected() const;
};

/// A case file that could not be read.
struct CaseError {
  Location where;
  std::string message;
};

/// All that one `lockstep run` found.
struct SuiteResults {
  std::vector<Result> results;
  std::vector<CaseError> errors;
  bool strict = false;
  bool interrupted = false;
  std::vector<std::string> target_errors;  // why a target could not be started, or stopped working
  std::vector<std::string> shards;         // "2/4" for each part that is here; none for a whole run
};

}  // namespace lockstep::core
