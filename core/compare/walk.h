#pragma once

// Walks the object graphs of one pair of snapshots together, breadth first so that each path is the
// shortest. Identity and aliasing hold if the walk pairs objects one to one, and storages too.

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/compare/findings.h"

namespace lockstep::core {

/// The objects that one path leads to on each side.
struct Visit {
  const Node* baseline;
  const Node* target;
  const Node* wide;  // null without a float64 run, or where that has no such path
  int parent;        // index of the visit that this was reached from; -1 for the root
  const Edge* edge;
  bool is_wrapped = false;  // on either side
};

/// Paths are made only for what differs.
Path path_to(const std::vector<Visit>& visits, int visit);

/// A step from `owner`.
Step step_along(const Edge& edge, const Node& owner);

inline Fact fact_of(const Node& node) { return {node.type, node.text}; }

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

class SnapshotWalk {
 public:
  SnapshotWalk(const Snapshot& baseline, const Snapshot& target, const Snapshot* wide,
               Findings& findings)
      : baseline_(baseline), target_(target), wide_(wide), findings_(findings) {}

  /// `earlier` is the walk of the snapshots just before these, if both sides took one then.
  void run(const SnapshotWalk* earlier);

 private:
  /// For each side, the first visit that met each object or storage.
  struct FirstVisits {
    std::unordered_map<std::uint64_t, int> baseline;
    std::unordered_map<std::uint64_t, int> target;
  };
  using Drawn = std::vector<std::pair<std::string, Visit>>;

  void compare_mode(Kind kind, const char* code, bool baseline, bool target);
  void compare(int visit);
  bool is_new_pair(const Node& baseline, const Node& target);
  [[nodiscard]] const Node* wide_child(const Visit& parent, const Edge& edge) const;
  bool compare_identity(int visit);
  void report_identity(int visit, const SnapshotWalk& other_walk, int other);
  void compare_alias(int visit);
  /// Draws the given paths, the one that differs, and others to the same objects or storages.
  void draw(Divergence* divergence, Drawn drawn, int visit) const;

  const Snapshot& baseline_;
  const Snapshot& target_;
  const Snapshot* wide_;
  Findings& findings_;
  const SnapshotWalk* earlier_ = nullptr;
  std::vector<Visit> visits_;
  std::vector<const Node*> partners_;  // by baseline node, the first target node paired with it
  std::unordered_set<std::uint64_t> other_pairs_;
  FirstVisits objects_;
  FirstVisits storages_;
  int identity_mismatches_ = 0;
};

}  // namespace lockstep::core
