#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/observation.h"
#include "core/target.h"

namespace lockstep::core {

/// In the order in which a reader wants them.
enum class Facet {
  kCrash,
  kTimeout,
  kError,
  kValue,
  kType,
  kShape,
  kDtype,
  kIdentity,
  kAlias,
  kState,
  kAutograd,
  kPlacement,
  kStride,
  kExpect,
};
enum class Verdict { kConforms, kDiverges, kFlaky, kInvalid, kUnsupported, kSkipped };
enum class Severity { kSilent, kCrash, kRefusal };  // worst first

std::string_view name_of(Facet facet);
std::string_view name_of(Verdict verdict);
std::string_view name_of(Severity severity);
std::optional<Facet> facet_named(std::string_view name);
std::optional<Verdict> verdict_named(std::string_view name);
std::optional<Severity> severity_named(std::string_view name);

/// How two tensors' elements differ, with a window of them around the first difference.
struct ValueDifference {
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> first_index;
  std::int64_t count = 0;
  double largest_error = 0;
  /// The window lies in the tensor seen as rows of its last dimension, and is at most 16 by 16.
  std::int64_t first_row = 0;
  std::int64_t first_column = 0;
  std::int64_t columns = 0;
  std::vector<double> baseline;  // row-major; may hold NaN and infinities
  std::vector<double> target;
  std::vector<bool> differs;
};

/// One arrow in a drawing of an object graph: a path, the object it holds and that one's storage.
struct Holding {
  std::string path;
  int object = 0;  // equal within one drawing for the same object
  std::string type;
  int storage = 0;          // equal within one drawing for the same storage; 0 for none
  std::int64_t offset = 0;  // in elements
};

struct Divergence {
  Location where;       // the statement, or the `expect` line
  int source_line = 0;  // the same in Result::source; 0 for an `expect` line
  int source_end_line = 0;
  std::string statement;  // its text
  std::optional<int> rank;
  std::string path;  // "model.weight.grad"
  Facet facet = Facet::kValue;
  std::string baseline;  // each side in a few words
  std::string target;
  std::string message;      // one sentence
  std::string check;        // Python statements that pass on the baseline and fail on the target
  std::string check_setup;  // statements that `check` needs before the diverging statement
  std::string trace;        // the target's traceback, or its stack when it died
  std::string rule;         // the tolerance rule that absorbed it
  std::optional<ValueDifference> values;
  std::vector<Holding> baseline_objects;  // for identity, alias and type
  std::vector<Holding> target_objects;
};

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
  TargetInfo target;
  TargetInfo baseline;
  Verdict verdict = Verdict::kConforms;
  std::optional<Severity> severity;
  std::string reason;  // why it is flaky, invalid, unsupported or skipped
  CompileCounts counts;
  std::optional<Failure> raised;  // how the baseline ended, in a case that `raises`; not stored
  std::vector<Divergence> divergences;  // the first is the headline
  std::vector<Divergence> tolerated;
  std::optional<KnownAs> known;  // beside `conforms`: a known failure that now passes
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
