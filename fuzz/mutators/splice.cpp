#include "fuzz/mutators/mutation.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz::mutators {
namespace {

/// Copies the donor's imports, functions and classes that `needed` names, and those that they need,
/// unless the program has the name already.
void copy_definitions(Mutation& mutation, Names needed) {
  const Names defined = bound_names(mutation.program);
  std::vector<Node> copied;
  const std::vector<Node>& statements = mutation.donor.children;
  for (std::size_t i = statements.size(); i-- > 0;) {
    const Names names = bound_names(statements[i]);
    if (!is_definition(statements[i]) || !intersect(names, needed) || intersect(names, defined)) {
      continue;
    }
    needed.merge(read_names(statements[i]));
    copied.push_back(statements[i]);
  }
  mutation.program.children.insert(after_imports(mutation.program), copied.rbegin(), copied.rend());
}

}  // namespace

/// A few statements of the donor, with its variables replaced by those of their new place.
void splice(Mutation& mutation) {
  Random& random = mutation.random;
  std::vector<Gap> sources = gaps_of(mutation.donor);
  std::erase_if(sources, [](const Gap& gap) { return !gap.has_statement(); });
  if (sources.empty()) return;
  Gap source = random.pick(sources);
  std::optional<Gap> target = mutation.pick_gap([&](const Gap& gap) {
    return gap.in_function == source.in_function && !gap.variables.empty();
  });
  if (!target) return;

  Node excerpt = {.kind = Syntax::kBlock};
  for (std::int64_t left = random.between(1, 3); left > 0 && source.has_statement(); --left) {
    excerpt.children.push_back(source.statement());
    ++source.index;
  }
  const Names taken = free_names(excerpt);
  std::string last_made;
  for (const std::string& name : bound_names(excerpt)) {
    last_made = mutation.fresh(name);
    substitute(excerpt, name, name_node(last_made));
  }
  for (const std::string& name : source.variables) {
    if (!taken.contains(name)) continue;
    substitute(excerpt, name, language::parse_expression(random.pick(target->variables)));
  }
  const Names needed = free_names(excerpt);
  for (Node& statement : excerpt.children) {
    target->insert(std::move(statement));
    ++target->index;
  }
  // What the excerpt made would be dead unless the rest of the block took it up.
  if (!last_made.empty() && target->index < target->block->children.size()) {
    substitute(target->statement(), random.pick(target->variables), name_node(last_made));
  }
  copy_definitions(mutation, needed);
}

}  // namespace lockstep::fuzz::mutators
