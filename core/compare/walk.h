#pragma once

// The state that the comparator's parts share while they walk one pair of snapshots.

#include <string>
#include <vector>

#include "core/compare/comparator.h"

namespace lockstep::core {

/// The objects that one path leads to on each side.
struct Visit {
  const Node* baseline;
  const Node* target;
  const Node* wide;  // null without a float64 run, or where that has no such path
  int parent;        // index of the visit that this was reached from; -1 for the root
  const Edge* edge;
};

/// Paths are rendered only for what differs.
class Paths {
 public:
  explicit Paths(const std::vector<Visit>& visits) : visits_(visits) {}

  /// For a reader: `net[0].weight.grad`.
  [[nodiscard]] std::string shown(int visit) const { return render(visit, false); }
  /// Python that also works through a compiled wrapper.
  [[nodiscard]] std::string code(int visit) const { return render(visit, true); }

  static std::string extend(std::string parent, const Edge& edge, bool as_code);

 private:
  [[nodiscard]] std::string render(int visit, bool as_code) const;

  const std::vector<Visit>& visits_;
};

/// Collects differences and words them.
class Findings {
 public:
  Findings(const CompareOptions& options, const Snapshot& snapshot, Comparison& comparison)
      : options_(options), snapshot_(snapshot), comparison_(comparison) {}

  [[nodiscard]] const CompareOptions& options() const { return options_; }

  /// Adds "SUBJECT BASELINE in eager but TARGET when compiled", where the subject ends in a verb.
  /// The reference is good until the next call.
  Divergence& add(Divergence divergence, const std::string& subject,
                  const std::string& remark = "");

  void note_history() { comparison_.uses_history = true; }
  void note_possible_rounding() { comparison_.wants_float64 = true; }

 private:
  const CompareOptions& options_;
  const Snapshot& snapshot_;
  Comparison& comparison_;
  Divergence dropped_;
};

/// "None", "a Tensor", "an int (3)".
std::string describe(const Node& node);

std::string python_bool(bool value);

/// Python for the module inside a compiled wrapper, or for the object itself if it is none.
std::string unwrapped(const std::string& code);

/// Compares what two tensors are by themselves; `visit` indexes `visits`.
void compare_tensors(const std::vector<Visit>& visits, int visit, Findings& findings);

/// The same for two objects of one type that show a text: scalars, functions and so on.
void compare_texts(const std::vector<Visit>& visits, int visit, Findings& findings);

/// Reports edges that only one side has, or has elsewhere or in another order, and returns those
/// that both have.
std::vector<std::pair<const Edge*, const Edge*>> match_edges(const std::vector<Visit>& visits,
                                                             int visit, const Snapshot& baseline,
                                                             const Snapshot& target,
                                                             Findings& findings);

}  // namespace lockstep::core
