#include "fuzz/reducer/passes/passes.h"
#include "fuzz/syntax/calls.h"

namespace lockstep::fuzz::passes {

void statements(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& node, const Node& parent) {
    if (!node.is_statement() || !results_of(node).empty()) return;
    // A top-level definition goes for nothing once its last use has gone.
    if (&parent == &program && is_definition(node)) return;
    edits.removal(node, [](Node&, Node& statement) { statement = {.kind = Syntax::kPass}; });
  });
}

}  // namespace lockstep::fuzz::passes
