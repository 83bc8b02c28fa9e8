#pragma once

// Finds the first node of a graph that is wrong on right inputs. worker/locating/ answers.

#include <optional>
#include <string>
#include <vector>

#include "core/compare/comparator.h"
#include "core/result.h"

namespace lockstep::harness {

/// A program that may show a node's fault by itself.
struct NodeProgram {
  std::string source;
  std::string data_file;  // to be put beside it; empty if it needs none
};

struct GraphSearchOptions {
  core::CompareOptions compare;
  bool with_gradients = false;  // for graphs that have no backward graph of their own
  bool bisects_passes = false;
  bool explains = false;  // each layer's error, and programs of the node alone
};

/// Takes a program's graphs as they are about to run, until one is wrong as `sought` is.
class GraphSearch {
 public:
  GraphSearch(core::Divergence sought, GraphSearchOptions options)
      : sought_(std::move(sought)), options_(std::move(options)) {}

  /// For core::GraphChecks::check.
  void examine(const core::Ask& ask);

  /// With an empty `file` for the program's own.
  [[nodiscard]] const std::optional<core::Cause>& cause() const { return cause_; }
  [[nodiscard]] const std::vector<NodeProgram>& programs() const { return programs_; }
  [[nodiscard]] int graphs() const { return graphs_; }
  /// Why a graph did not compile by itself, where the program's own did.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] int compiles() const { return compiles_; }

 private:
  core::Divergence sought_;
  GraphSearchOptions options_;
  std::optional<core::Cause> cause_;
  std::vector<NodeProgram> programs_;
  std::string obstacle_;
  int graphs_ = 0;
  int compiles_ = 0;
};

/// Half-open.
struct NodeRange {
  int first = 0;
  int last = 0;

  bool operator==(const NodeRange&) const = default;
};

/// The first node of `range`, which is wrong, that is wrong alone; or else a group that no longer
/// is without its first or its last node.
NodeRange bisect(NodeRange range, const std::function<bool(NodeRange)>& is_wrong);

}  // namespace lockstep::harness
