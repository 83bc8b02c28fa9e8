#pragma once

// A difference between two runs, as data. Its sentence and its Python check are made from that.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/observation.h"
#include "core/path.h"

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

/// What differs within a facet, and which way. "Lost" is on the baseline only.
enum class Kind {
  kUnknown,  // in stored results that have no kinds
  kDeath,
  kHang,
  kErrorGained,
  kErrorLost,
  kErrorClass,
  kEarlyExit,
  kElements,
  kNumber,
  kText,
  kClass,
  kIsParameter,
  kShape,
  kDtype,
  kIdentityLost,
  kIdentityGained,
  kAliasLost,
  kAliasGained,
  kAliasOffset,
  kNameLost,
  kNameGained,
  kTable,
  kOrder,
  kLength,
  kKeys,
  kMembers,
  kHookCount,
  kGradMode,
  kAutocastMode,
  kRequiresGrad,
  kIsLeaf,
  kHasGradFn,
  kGradLost,
  kGradGained,
  kHistoryReadable,
  kHistoryUnreadable,
  kDevice,
  kPlacement,
  kStride,
  kExpect,
};

enum class Severity { kSilent, kCrash, kRefusal };  // worst first

Facet facet_of(Kind kind);
std::string_view name_of(Facet facet);
std::string_view name_of(Kind kind);
std::string_view name_of(Severity severity);
std::optional<Facet> facet_named(std::string_view name);
std::optional<Kind> kind_named(std::string_view name);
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

/// What one side has. Each kind uses the parts that it needs.
struct Fact {
  std::string type;  // a class
  std::string text;  // a Python literal, a name or a message
  std::int64_t number = 0;
  std::vector<std::string> keys;
  std::vector<Placement> placements;
};

/// What the comparator found.
struct Mismatch {
  Kind kind = Kind::kUnknown;
  Path path;
  Fact baseline;
  Fact target;
  Path other;                     // the second object of an identity or an alias
  bool other_is_earlier = false;  // as of the statement before
  bool is_numpy = false;
  bool is_whole = false;  // the texts hold all elements, and not just the first that differs
  double rtol = 0;
  double atol = 0;
};

struct Divergence {
  Location where;       // the statement, the call, or the `expect` line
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
  std::string trace;        // the target's traceback, or where it died
  std::string rule;         // the rule that set it aside
  std::optional<ValueDifference> values;
  std::vector<Holding> baseline_objects;  // for identity, alias and type
  std::vector<Holding> target_objects;
  Mismatch mismatch;  // only its kind is stored
  Severity severity = Severity::kSilent;
  int statement_index = 0;
  /// The call that shows it. If `path` is not of that call, it is the statement's first wrong one.
  std::optional<Call> call;
  bool is_of_call = false;
  bool on_equal_inputs =
      false;  // shown against a copy of the process, so no consequence of another
  bool is_known = false;

  /// `path`, with the call if it is of one. A known failure lists this, and the kind.
  [[nodiscard]] std::string full_path() const;
};

}  // namespace lockstep::core
