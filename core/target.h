#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/observation.h"

namespace lockstep::core {

/// Every engine seeds its generators with this before the program starts.
inline constexpr int kRandomSeed = 0;

/// The top-level statements after which an engine takes a snapshot.
struct Watch {
  static constexpr int kEnd = std::numeric_limits<int>::max();
  static constexpr int kMostSnapshots = 64;

  int first = 0;
  int last = kEnd;  // the program stops after this statement
  int step = 0;     // 0: every statement, thinned evenly in a long program

  static Watch end_only() { return {.first = kEnd}; }

  /// `is_definition` holds for `def`, `class` and imports; `count` is the number of statements.
  [[nodiscard]] bool selects(int statement, bool is_definition, int count) const {
    const int stop = std::min(last, count - 1);
    if (statement == stop) return true;
    if (statement < first) return false;
    const int stride = step > 0 ? step : (stop - first) / kMostSnapshots + 1;
    return stride > 1 ? (statement - first) % stride == 0 : !is_definition;
  }
};

using Setting = std::pair<std::string, std::string>;  // a name and a Python expression

/// A run's share of a job, whose runs take turns on one core. A target gives way where waiting for
/// the others saves work, as with kernels that can be built together.
struct Turn {
  int job = 0;
  std::function<void()> give_way;  // returns when it is this run's turn again
};

/// Where a run computes in float64 beside, or in place of, the program's own precision.
enum class Widening { kNone, kCompiledCalls, kEverything };

/// A run that is asked for, on the way to a verdict.
enum class Look {
  kBaseline,
  kTarget,
  kWide,    // the baseline in float64, from the same inputs and random draws
  kVaried,  // the baseline with other clocks and other garbage in uninitialised memory
  kNudged,  // the baseline with each result inside a compiled call moved as rounding might
};

inline const char* name_of(Look look) {
  constexpr const char* kNames[] = {"baseline", "target", "wide", "varied", "nudged"};
  return kNames[static_cast<int>(look)];
}

struct LookOptions {
  std::vector<std::string> wanted;  // digests of large tensors whose elements are to be sent
  double nudge = 0;                 // the relative error that kNudged imitates
};

/// Runs one call of a paused program again, in copies of its process as it was before the call.
/// Nothing if that copy was lost.
using Twins = std::function<std::optional<Snapshot>(Look, const LookOptions&)>;

/// Checks calls, and the backward passes through them, while the program runs.
struct CallChecks {
  int first = 1;  // by Call::number
  std::function<void(int number, const Twins&)> check;
};

/// What a paused worker gives for one question.
struct Reply {
  std::optional<Snapshot> snapshot;
  std::string note;  // JSON
};
using Ask = std::function<Reply(const std::string& json)>;

/// Pauses before each of the compiler's graphs, which then runs eagerly.
struct GraphChecks {
  std::string level;   // "aten" or "dynamo"
  int first_call = 0;  // by Call::number
  std::function<void(const Ask&)> check;
};

/// One run of one program. `DEVICE` is predefined and `__name__` is "__main__".
struct Request {
  std::string source;
  std::string file;                 // `__file__`; modules beside it can be imported
  bool is_script = false;           // `file` is this program, with any tests, as Python runs it
  std::vector<std::string> args;    // `sys.argv[1:]`
  std::vector<std::string> expect;  // evaluated after the last snapshot, also after a raise
  std::vector<Setting> config;      // PyTorch's switches; our engines have none
  int ranks = 0;                    // 0: no process group
  Watch watch;
  double timeout_seconds = 120;
  bool may_raise = false;  // raising is the program's normal end
  bool wraps = false;      // compiled callables are wrapped, on a baseline too, to see their calls
  bool records_calls = false;  // fill Observation::calls
  Widening widening = Widening::kNone;
  bool is_varied = false;  // see Look
  LookOptions look;
  std::optional<CallChecks> call_checks;    // for a target that `forks`
  std::optional<GraphChecks> graph_checks;  // likewise
  std::string stage;             // of the compiler, after which it stops; empty for all of it
  bool traces_compiler = false;  // fill Observation::compiler_lines
  bool keep_graphs = false;      // fill Observation::graphs
  /// A repeat that checks a difference: a fresh process, and nothing patched for speed or for
  /// counting.
  bool confirming = false;
  bool is_made = false;  // as in Case
  std::optional<Turn> turn;
};

struct TargetInfo {
  std::string name;     // "torch:aot_eager"
  std::string version;  // of the compiler: PyTorch, an adapter's first package, or Lockstep
  std::string device = "cpu";
  std::string python;                     // the interpreter; empty for our engines
  std::string instruction_set;            // "AVX2"
  bool compiles = false;                  // whether torch.compile does anything
  bool forks = false;                     // whether it can take Request::call_checks
  std::vector<std::string> capabilities;  // what a case may name in `needs`, such as "cuda"
  std::string torch_version;              // empty for our engines
  /// What a compiler of exported programs does not promise, such as "autograd".
  std::vector<std::string> unpromised;
  std::vector<std::string> packages;  // "onnxscript 0.7.2"
  std::string tracker;                // where its bugs are reported
};

/// A target that cannot be started, or that stopped working: the message has the cause and cure.
class TargetError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown out of Target::run when the user has asked to stop.
class Interrupted : public std::exception {};

/// Something that runs programs: an engine of ours, or PyTorch.
class Target {
 public:
  virtual ~Target() = default;

  [[nodiscard]] virtual const TargetInfo& info() const = 0;

  /// One observation per rank. Safe to call from several threads at once.
  virtual std::vector<Observation> run(const Request& request) = 0;
};

}  // namespace lockstep::core
