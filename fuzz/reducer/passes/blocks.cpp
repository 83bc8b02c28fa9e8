#include <algorithm>

#include "fuzz/reducer/passes/passes.h"

namespace lockstep::fuzz::passes {
namespace {

void hoist(Node& program, NodeId statement, const std::vector<Node>& body) {
  walk(program, [&](Node& block) {
    const auto at = std::find_if(block.children.begin(), block.children.end(),
                                 [&](const Node& child) { return id_of(child) == statement; });
    if (at == block.children.end()) return;
    block.children.insert(block.children.erase(at), body.begin(), body.end());
  });
}

void propose_hoisting(const Node& statement, const Node& block, Edits& edits) {
  edits.rewrite(statement, id_of(block), 0.4, [id = id_of(block)](Node& program, Node& site) {
    if (const Node* body = find_node(site, id)) hoist(program, id_of(site), Node(*body).children);
  });
}

}  // namespace

void blocks(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& node, const Node&) {
    if (!node.is_statement() || is_definition(node)) return;
    for (const Node& child : node.children) {
      if (child.is(Syntax::kBlock)) propose_hoisting(node, child, edits);
    }
    if (!node.is(Syntax::kTry)) return;
    for (const Node& handler : node[1].children) propose_hoisting(node, handler[2], edits);
  });
}

}  // namespace lockstep::fuzz::passes
