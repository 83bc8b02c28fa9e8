#pragma once

// Passes propose edits; they never try one. The search (search.h) decides which to try together.

#include <cstdint>
#include <functional>
#include <tuple>
#include <vector>

#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {

/// Names a node for the whole of a reduction, so that edits can be made in any order and what was
/// learnt about a node outlives the edits around it. It is kept in the node's span.
using NodeId = std::uint32_t;
inline NodeId id_of(const Node& node) { return node.span.begin; }

/// Null if an earlier edit removed the node.
Node* find_node(Node& tree, NodeId id);
/// For freshly parsed nodes, whose spans would pass for ids.
void clear_ids(Node& tree);
/// Assigns to a node and keeps its id.
void overwrite(Node& node, Node value);
/// Removes a node from its parent.
void erase_node(Node& tree, NodeId id);

/// Something that the predicate may need: a statement or result (pass 0 and its id), or else that
/// one variant of one pass's edit of a node is not made.
using Need = std::tuple<int, NodeId, std::uint32_t>;

using Change = std::function<void(Node& program, Node& node)>;

struct Edit {
  Need need;
  /// The chance that it loses the divergence; 0 if that is the risk of what it removes.
  double risk;
  Change change;

  [[nodiscard]] NodeId node() const { return std::get<1>(need); }
};

class Edits {
 public:
  void begin_pass() { ++pass_; }

  /// An edit that only takes away statements and results.
  void removal(const Node& node, Change change) { rewrite(node, 0, 0, std::move(change)); }
  void rewrite(const Node& node, std::uint32_t variant, double risk, Change change);
  /// Does nothing if the node already equals `value`.
  void replace(const Node& node, std::uint32_t variant, double risk, Node value);
  /// Puts one of a node's parts in its place.
  void promote(const Node& node, const Node& part, double risk);
  void erase(const Node& node, double risk);

  [[nodiscard]] const std::vector<Edit>& all() const { return edits_; }

 private:
  int pass_ = 0;
  std::vector<Edit> edits_;
};

}  // namespace lockstep::fuzz
