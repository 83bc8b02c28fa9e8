#include "fuzz/reducer/passes/passes.h"

namespace lockstep::fuzz::passes {
namespace {

/// What the value was made from; two tries are enough, as each costs a call.
std::vector<std::string> sources_of(const Node& value, const Names& definitions) {
  std::vector<std::string> sources;
  walk(value, [&](const Node& node) {
    if (!node.is(Syntax::kName) || definitions.contains(node.text) || sources.size() == 2) return;
    if (sources.empty() || sources[0] != node.text) sources.push_back(node.text);
  });
  return sources;
}

void bypass(Node& program, Node& statement, const std::string& source) {
  const std::string name(assigned_name(statement));
  if (name.empty()) return;
  const NodeId id = id_of(statement);
  statement = {.kind = Syntax::kPass, .span = statement.span};
  Node* scope = &program;
  walk(program, [&](Node& node) {
    if (node.is(Syntax::kFunction) && find_node(node, id) != nullptr) scope = &node;
  });
  substitute(*scope, name, name_node(source));
}

}  // namespace

void bypasses(const Node& program, Edits& edits) {
  const Names definitions = non_variables(program);
  const Names used = read_names(program);
  walk_editable(program, [&](const Node& node, const Node& parent) {
    const std::string_view name = assigned_name(node);
    if (name.empty() || (&parent == &program && !used.contains(name))) return;
    // A mere second name is a new question, whatever failed while it was a computation.
    const bool is_second_name = node[1].is(Syntax::kName);
    std::uint32_t variant = is_second_name ? 2 : 0;
    for (const std::string& source : sources_of(node[1], definitions)) {
      edits.rewrite(node, variant++, is_second_name ? 0.05 : 0.45,
                    [source](Node& tree, Node& site) { bypass(tree, site, source); });
    }
  });
}

}  // namespace lockstep::fuzz::passes
