#include "fuzz/reducer/passes/passes.h"
#include "fuzz/syntax/calls.h"

namespace lockstep::fuzz::passes {
namespace {

void drop(Node& program, NodeId parameter) {
  walk(program, [&](Node& function) {
    if (!function.is(Syntax::kFunction)) return;
    for (std::size_t i = 0; i < function[1].children.size(); ++i) {
      if (id_of(function[1][i]) == parameter) return drop_parameter(program, function, i);
    }
  });
}

bool is_called(const Node& program, const Node& function) {
  const Names names = callers_names(program, function);
  bool called = false;
  walk(program, [&](const Node& node) { called |= calls_one_of(node, names); });
  return called;
}

}  // namespace

void parameters(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& function, const Node&) {
    // A hook's signature is its caller's to decide.
    if (!function.is(Syntax::kFunction) || !is_called(program, function)) return;
    const Names used = read_names(function[3]);
    for (const Node& parameter : function[1].children) {
      const bool special = parameter.text == "self" || parameter.text.starts_with('*');
      if (special || used.contains(parameter.text)) continue;
      edits.rewrite(parameter, 0, 0.08, [](Node& tree, Node& site) { drop(tree, id_of(site)); });
    }
  });
}

}  // namespace lockstep::fuzz::passes
