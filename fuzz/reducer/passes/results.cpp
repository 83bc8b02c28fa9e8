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

}  // namespace

void results(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& node, const Node&) {
    for (const Node* result : results_of(node)) {
      edits.removal(*result, [](Node& tree, Node& site) { drop(tree, tree, tree, id_of(site)); });
    }
  });
}

}  // namespace lockstep::fuzz::passes
