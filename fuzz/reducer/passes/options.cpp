#include "fuzz/reducer/passes/passes.h"

namespace lockstep::fuzz::passes {
namespace {

bool holds_data(const Node& list) {
  bool numbers_only = true;
  walk(list, [&](const Node& node) {
    numbers_only &= node.is(Syntax::kList) || node.is(Syntax::kUnary) || node.is(Syntax::kNumber);
  });
  return numbers_only;
}

void decorators(const Node& definition, Edits& edits) {
  for (const Node& decorator : definition[0].children) {
    if (mentions(decorator, "staticmethod") || mentions(decorator, "classmethod")) continue;
    edits.erase(decorator, 0.5);
    if (callee_of(decorator) == "compile" && decorator.children.size() == 1) {
      edits.promote(decorator, decorator[0], 0.01);
    }
  }
}

}  // namespace

void options(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& node, const Node& parent) {
    if (node.is(Syntax::kFunction) || node.is(Syntax::kClass)) decorators(node, edits);
    // Without `device=` a case would mean something else on another device.
    if (node.is(Syntax::kKeyword) && node.text != "device") edits.erase(node, 0.35);
    if (node.is(Syntax::kPair) || (parent.is(Syntax::kList) && !holds_data(parent))) {
      edits.erase(node, 0.3);
    }
  });
}

}  // namespace lockstep::fuzz::passes
