#pragma once

// The record that every engine writes and the one comparator reads.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::core {

/// How one object holds another.
enum class Slot {
  kVariable,    // a top-level variable; those that start with `_` or hold a module are left out
  kIndex,       // an element of a list, tuple or deque; the key is its position
  kKey,         // a dict's value under a scalar, or tuple of scalars; the key is that key's repr
  kEntryKey,    // any other key of a dict, and...
  kEntryValue,  // ...its value; the key of both is the position in the dict
  kMember,      // a set's member: scalars by repr, in sorted order, then the rest by type name
  kAttribute,   // of an instance, class, function or tensor (`grad` too); order is not compared
  kParameter,   // a module's tables, each in order; an empty slot holds None
  kBuffer,
  kSubmodule,
  kHook,  // the key is the table and the position in it: "_forward_hooks[0]"
  kCell,  // a closure's variable, by name; order is not compared
};

struct Edge {
  Slot slot;
  std::string key;
  std::uint32_t node;       // index into Snapshot::nodes
  bool is_wrapped = false;  // what is really held is a compiled wrapper of that node
};

/// How a DTensor is spread along one axis of its mesh: {"Shard", "0"}, {"Partial", "sum"}.
struct Placement {
  std::string kind;
  std::string argument;

  bool operator==(const Placement&) const = default;
};

/// What went into a tensor of a widened run, as far as its rounding error depends on that.
struct Precision {
  double epsilon = 0;  // of the coarsest dtype on the way; 0 if that is not known
  double terms = 0;    // the size of what was added up, which may have cancelled
  double count = 1;    // the most terms in one sum
};

/// Stands for the elements of a large tensor, which are sent only if they are needed.
struct Summary {
  std::string digest;
  std::int64_t step = 1;
  std::shared_ptr<const std::string> sample;  // every step-th element
};

struct TensorFacts {
  std::string dtype;   // "float32"
  std::string device;  // "cpu"
  std::vector<std::int64_t> shape;
  std::optional<std::vector<std::int64_t>> strides;  // absent where the device hides its layout
  /// Equal for tensors of one snapshot that share storage. 0 for one without elements, for a
  /// wrapper subclass (its inner tensors tell) and where the device hides its storage.
  std::uint64_t storage = 0;
  std::int64_t byte_offset = 0;
  bool is_view = false;  // never compared; it selects a tolerance rule
  bool is_parameter = false;
  bool requires_grad = false;
  bool is_leaf = true;
  bool has_grad_fn = false;
  std::vector<Placement> placements;
  std::string mesh;  // a DTensor's ranks, as nested lists
  /// The elements in row-major order, in the dtype's own encoding. Null for a wrapper subclass,
  /// and perhaps where there is a summary.
  std::shared_ptr<const std::string> data;
  std::optional<Summary> summary;
  Precision precision;

  [[nodiscard]] bool has_elements() const { return data || summary; }
};

struct Node {
  /// Equal, in one snapshot and the next, exactly for the same object. 0 for immutable values:
  /// scalars, tuples, frozensets, frozen dataclasses, bound methods and opaque library objects.
  std::uint64_t id = 0;
  /// The class's `__name__`. Builtin iterators are all "iterator", a grad_fn is "grad_fn", and a
  /// read that raised is "unreadable".
  std::string type;
  /// A scalar's repr (floats as `repr` or any text that parses back exactly), the name of a class,
  /// module or function, a deque's "maxlen=N", or the exception type of an unreadable.
  std::string text;
  std::vector<Edge> edges;
  std::optional<TensorFacts> tensor;  // also of a NumPy array or scalar, which has no device
  /// Only some attributes are shown, as of a library's object, so a missing one says nothing.
  bool is_partial = false;
  bool has_slots = false;  // and so no `__dict__`
};

/// Why a run, a call or a test did not complete.
struct Failure {
  int line = 0;  // of the top-level statement; for kUnsupported, the construct
  int end_line = 0;
  std::string type;                // the exception's class
  std::vector<std::string> bases;  // the classes it derives from, for `raises:`
  std::string message;
  std::string cause;          // type and message of the innermost exception, if that is another
  std::string trace;          // traceback, or the stack of a process that died; never its output
  bool refusal = false;       // set by an engine that knows that it declined on purpose
  bool is_own_check = false;  // the program's own assertion or exit, outside the compiler
};

/// One call of a compiled callable, from code that is not compiled.
struct Call {
  int number = 0;      // among the run's calls, from 1
  std::string callee;  // a function's name or a module's class
  int ordinal = 0;     // among the calls of callees of that name, from 1
  std::string file;    // empty for Request::source
  int line = 0;
  int source_line = 0;  // of the innermost frame that is in Request::source, if any
  int backward = 0;     // 0 for the call itself, or which backward pass through it, from 1
  /// Two runs may differ here with a compiler that is right, as when threads race to call.
  bool is_unreliable = false;
};

/// All that is reachable at one moment. After a top-level statement, the variables are the
/// program's. After a call, they are `result`, `args`, `kwargs`, `module` or `function`, and the
/// `globals` that it names. After a backward pass through a call, they are the gradients of what
/// those reach, each named by its path; one that is missing is zero.
struct Snapshot {
  int statement = 0;  // counts top-level statements from 0; `a; b` is two
  int line = 0;       // of that statement in Request::source, from 1
  int end_line = 0;
  bool grad_enabled = true;
  bool autocast_enabled = false;
  std::vector<Node> nodes;  // nodes[0] holds the variables
  std::optional<Call> call;
  std::optional<Failure> raised;  // by the call
  /// A hash of the nodes and their data. A run with very many calls keeps only this of the later.
  std::string fingerprint;
};

enum class Ending {
  kCompleted,
  kRaised,
  kSyntaxError,
  kUnsupported,    // outside a C++ engine's subset or budgets
  kMisconfigured,  // a `config` setting could not be made
  kCrashed,
  kTimedOut,
  kAbandoned,  // stopped because another rank failed
};

/// What an `expect` line gave at the end.
struct ExpectOutcome {
  bool holds = false;
  std::string detail;  // what it was instead, or what it raised
};

struct CompileCounts {
  int graphs = 0;
  int breaks = 0;
  int cache_hits = 0;
  int calls = 0;
  int eager_calls = 0;  // those that ran no compiled graph
};

/// One test of a pytest or unittest file. They run as one more statement, after the last.
struct TestOutcome {
  std::string name;
  std::optional<Failure> failure;
};

/// One rank's run of one program.
struct Observation {
  Ending ending = Ending::kCompleted;
  Failure failure;
  /// In order. A run that completed or raised ends with one for the last statement that it began.
  std::vector<Snapshot> snapshots;
  std::vector<Snapshot> calls;  // in order, with the backward passes through them
  std::vector<TestOutcome> tests;
  std::vector<ExpectOutcome> expects;  // one per line, unless Watch::last stopped the program
  CompileCounts counts;
  std::vector<std::string> not_compared;    // of TargetInfo::unpromised, what the calls did
  std::vector<std::string> fallbacks;       // what a back end quietly left to another
  std::vector<std::string> graphs;          // the compiler's graphs as text, if asked for
  std::vector<std::string> compiler_lines;  // a function and a line number each, if asked for
  std::uint64_t path = 0;  // a hash of the branches taken, where widening can change them
};

}  // namespace lockstep::core
