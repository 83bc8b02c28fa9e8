#include "fuzz/generator/wrapper_source.h"
#include "fuzz/reducer/passes/passes.h"
#include "fuzz/syntax/calls.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz::passes {
namespace {

std::size_t contract_size(const Node& wrapper) {
  std::size_t size = 0;
  for (const Node& member : wrapper[2].children) {
    if (is_contract_method(wrapper, member)) size += size_of(member);
  }
  return size;
}

/// Keeps the class's other methods. Its constructor is left with its first argument.
void simplify(Node& program, Node& wrapper, Node plain) {
  clear_ids(plain);
  for (const Node& member : wrapper[2].children) {
    if (!is_contract_method(wrapper, member)) plain[2].children.push_back(member);
  }
  const Names name = {wrapper.text};
  overwrite(wrapper, std::move(plain));
  walk_editable(program, [&](Node& node, Node&) {
    if (calls_one_of(node, name) && node.children.size() > 2) node.children.resize(2);
  });
  const Node imports = language::parse(kWrapperImports);
  for (const Node& import : imports.children) {
    if (intersect(bound_names(import), bound_names(program))) continue;
    clear_ids(*program.children.insert(after_imports(program), import));
  }
}

}  // namespace

void subclasses(const Node& program, Edits& edits) {
  for (const Node& statement : program.children) {
    if (!is_wrapper_subclass(statement) || !mentions(statement, "_make_wrapper_subclass")) continue;
    Node plain = parse_statement(wrapper_source({.name = statement.text}));
    if (contract_size(plain) >= contract_size(statement)) continue;
    edits.rewrite(statement, 0, 0.35,
                  [plain](Node& tree, Node& site) { simplify(tree, site, plain); });
  }
}

}  // namespace lockstep::fuzz::passes
