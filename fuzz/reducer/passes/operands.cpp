#include "fuzz/reducer/passes/passes.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz::passes {
namespace {

bool is_literal(const Node& node) {
  if (node.is(Syntax::kUnary)) return is_literal(node[0]);
  return node.is(Syntax::kNumber) || node.is(Syntax::kString) || node.is(Syntax::kConstant);
}

class Operands {
 public:
  Operands(const Node& program, Edits& edits) : edits_(edits) {
    for (const Node& statement : program.children) {
      if (is_import(statement)) {
        modules_.merge(bound_names(statement));
      }
    }
  }

  void propose(const Node& node, const Node& parent) {
    // What is called, assigned to or run for its effect has to stay what it is.
    const bool first = &node == &parent[0];
    if (first && (parent.is(Syntax::kCall) || parent.is(Syntax::kAssign) ||
                  parent.is(Syntax::kExpressionStatement) || parent.is(Syntax::kWithItem))) {
      return;
    }
    if (node.is(Syntax::kBinary) || node.is(Syntax::kBoolean) || node.is(Syntax::kUnary)) {
      for (const Node& operand : node.children) promote(node, operand);
    } else if (node.is(Syntax::kConditional)) {
      edits_.promote(node, node[1], kRisk);
      edits_.promote(node, node[2], kRisk);
    } else if (node.is(Syntax::kSubscript)) {
      promote(node, node[0]);
    } else if (node.is(Syntax::kCall)) {
      call(node);
    } else if (node.is(Syntax::kAttribute) && node[0].is(Syntax::kCall) &&
               node[0].children.size() > 1) {
      promote(node, node[0][1]);  // an object that only carries its argument
    }
    if (parent.is(Syntax::kBinary) && !is_literal(node) && !is_literal(parent[first ? 1 : 0])) {
      edits_.replace(node, 0, kRisk, language::parse_expression("2"));
    }
  }

 private:
  static constexpr double kRisk = 0.4;

  void promote(const Node& node, const Node& part) {
    if (!is_literal(part) && part.is_expression()) edits_.promote(node, part, kRisk);
  }

  void call(const Node& node) {
    const Node& callee = node[0];
    const bool is_method = callee.is(Syntax::kAttribute) &&
                           (callee[0].is(Syntax::kCall) || !modules_.contains(root_of(callee)));
    if (is_method) return promote(node, callee[0]);
    if (node.children.size() < 2 || callee_of(node) == "compile") return;
    const Node& argument = node[1];
    const bool has_items = argument.is(Syntax::kList) || argument.is(Syntax::kTuple);
    if (!has_items) return promote(node, argument);
    if (!argument.children.empty() && !argument[0].is(Syntax::kList)) promote(node, argument[0]);
  }

  Edits& edits_;
  Names modules_;
};

}  // namespace

void operands(const Node& program, Edits& edits) {
  Operands operands(program, edits);
  walk_editable(program, [&](const Node& node, const Node& parent) {
    if (node.is_expression()) operands.propose(node, parent);
  });
}

}  // namespace lockstep::fuzz::passes
