#include "fuzz/reducer/edit.h"

namespace lockstep::fuzz {

Node* find_node(Node& tree, NodeId id) {
  if (id_of(tree) == id) return &tree;
  for (Node& child : tree.children) {
    if (Node* found = find_node(child, id)) return found;
  }
  return nullptr;
}

void clear_ids(Node& tree) {
  walk(tree, [](Node& part) { part.span = {}; });
}

void overwrite(Node& node, Node value) {
  value.span = node.span;
  node = std::move(value);
}

void erase_node(Node& tree, NodeId id) {
  walk(tree, [&](Node& parent) {
    std::erase_if(parent.children, [&](const Node& child) { return id_of(child) == id; });
  });
}

void Edits::rewrite(const Node& node, std::uint32_t variant, double risk, Change change) {
  edits_.push_back({{pass_, id_of(node), variant}, risk, std::move(change)});
}

void Edits::replace(const Node& node, std::uint32_t variant, double risk, Node value) {
  if (node == value) return;
  clear_ids(value);
  rewrite(node, variant, risk,
          [value = std::move(value)](Node&, Node& site) { overwrite(site, value); });
}

void Edits::promote(const Node& node, const Node& part, double risk) {
  rewrite(node, id_of(part), risk, [id = id_of(part)](Node&, Node& site) {
    if (const Node* found = find_node(site, id)) overwrite(site, *found);
  });
}

void Edits::erase(const Node& node, double risk) {
  rewrite(node, 0, risk, [](Node& program, Node& site) { erase_node(program, id_of(site)); });
}

}  // namespace lockstep::fuzz
