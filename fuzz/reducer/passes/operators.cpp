// Programs that differ only in which write or which view they use should reduce to the same text,
// or triage would take one cause for several.

#include "fuzz/reducer/passes/passes.h"
#include "fuzz/syntax/vocabulary.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz::passes {
namespace {

/// Proposes `pattern` with the present `tensor` in place of its T.
void restate(const Node& node, const Node& tensor, std::string_view pattern, double risk,
             Edits& edits) {
  Node form = node.is_statement() ? parse_statement(pattern) : language::parse_expression(pattern);
  clear_ids(form);
  Node restated = form;
  substitute(restated, "T", tensor);
  if (restated == node) return;
  edits.rewrite(node, 0, risk, [form, id = id_of(tensor)](Node&, Node& site) {
    const Node* found = find_node(site, id);
    if (found == nullptr) return;
    Node value = form;
    substitute(value, "T", *found);
    overwrite(site, std::move(value));
  });
}

/// The tensor that a statement writes to, or null.
const Node* written_tensor(const Node& statement) {
  if (statement.is(Syntax::kAugmentedAssign)) return &statement[0];
  if (statement.is(Syntax::kAssign) && statement[0].is(Syntax::kSubscript)) return &statement[0][0];
  if (!statement.is(Syntax::kExpressionStatement)) return nullptr;
  const Node& call = statement[0];
  if (const Node* out = keyword_of(call, "out")) return out;
  const bool writes = is_in_place_name(callee_of(call)) && call[0].is(Syntax::kAttribute);
  return writes ? &call[0][0] : nullptr;
}

/// Many calls matter only because they break the graph.
void graph_breaks(const Node& function, Edits& edits) {
  const Node graph_break = parse_statement("torch._dynamo.graph_break()");
  for (const Node& statement : function[3].children) {
    if (!statement.is(Syntax::kExpressionStatement) || written_tensor(statement) != nullptr)
      continue;
    if (!callee_of(statement[0]).starts_with("append"))
      edits.replace(statement, 1, 0.6, graph_break);
  }
}

}  // namespace

void operators(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& node, const Node&) {
    if (const Node* tensor = written_tensor(node)) restate(node, *tensor, "T.add_(1)", 0.35, edits);
    if (node.is(Syntax::kFunction) && node.text != "__init__") graph_breaks(node, edits);
    if (!node.is(Syntax::kCall) || !node[0].is(Syntax::kAttribute)) return;
    const std::string_view method = callee_of(node);
    if (has_word(kOddViews, method) || has_word(kPassThroughs, method)) {
      restate(node, node[0][0], "T[:]", 0.5, edits);
    }
  });
}

}  // namespace lockstep::fuzz::passes
