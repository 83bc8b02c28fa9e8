#include "fuzz/reducer/passes/passes.h"
#include "fuzz/syntax/calls.h"

namespace lockstep::fuzz::passes {
namespace {

void drop(Node& program, const Node& function, Node& node, NodeId result) {
  const std::vector<const Node*> returned = results_of(node);
  for (std::size_t i = 0; i < returned.size(); ++i) {
    if (id_of(*returned[i]) == result) return drop_result(program, function, node, i);
  }
  for (Node& child : node.children) {
    drop(program, node.is(Syntax::kFunction) ? node : function, child, result);
  }
}

bool assigns_in_parallel(const Node& node) {
  return node.is(Syntax::kAssign) && node[0].is(Syntax::kTuple) && node[1].is(Syntax::kTuple) &&
         node[0].children.size() == node[1].children.size();
}

/// One part of `a, b = x, y`.
void propose_parts(const Node& assignment, Edits& edits) {
  for (const Node& target : assignment[0].children) {
    edits.rewrite(assignment, id_of(target), 0.3, [id = id_of(target)](Node&, Node& site) {
      for (std::size_t i = 0; assigns_in_parallel(site) && i < site[0].children.size(); ++i) {
        if (id_of(site[0][i]) != id) continue;
        drop_item(site[0], i);
        return drop_item(site[1], i);
      }
    });
  }
}

}  // namespace

void results(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& node, const Node&) {
    if (assigns_in_parallel(node)) propose_parts(node, edits);
    for (const Node* result : results_of(node)) {
      edits.removal(*result, [](Node& tree, Node& site) { drop(tree, tree, tree, id_of(site)); });
    }
  });
}

}  // namespace lockstep::fuzz::passes
