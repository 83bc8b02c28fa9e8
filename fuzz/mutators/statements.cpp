#include <array>

#include "fuzz/mutators/mutation.h"
#include "fuzz/syntax/sweep.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz::mutators {
namespace {

/// A and B stand for variables.
constexpr std::array kAnywhere = {"A.add_(2)",
                                  "A.mul_(B)",
                                  "A[0] = 5",
                                  "A.copy_(B)",
                                  "A.unsqueeze_(0)",
                                  "A.t_()",
                                  "A = A * 2",
                                  "A = A.detach()",
                                  "A = A.clone()",
                                  "A = A[:]",
                                  "A.requires_grad_()",
                                  "A.data = B * 2",
                                  "A.note = B",
                                  "A.grad = None",
                                  "A.register_hook(lambda grad: grad * 3)",
                                  "with torch.no_grad():\n    A.sub_(1)"};
constexpr std::array kInFunctions = {"torch._dynamo.graph_break()", "if A is B:\n    A = A + 1",
                                     "if A.requires_grad:\n    A = A * 3"};
constexpr std::array kAtTopLevel = {"A.sum().backward()", "A.eval()", "A.requires_grad_(False)"};

std::optional<Gap> pick_statement(Mutation& mutation) {
  return mutation.pick_gap([](const Gap& gap) { return gap.has_statement(); });
}

void insert_nearby(Mutation& mutation, const Gap& origin, Node statement) {
  const std::size_t count = origin.block->children.size();
  const bool returns = count > 0 && origin.block->children.back().is(Syntax::kReturn);
  const Gap target = {origin.block, mutation.random.below(returns ? count : count + 1)};
  target.insert(std::move(statement));
}

}  // namespace

void delete_statement(Mutation& mutation) {
  const std::optional<Gap> gap = pick_statement(mutation);
  if (!gap) return;
  const Names outside = free_names(mutation.program);
  gap->statement() = {.kind = Syntax::kPass};
  sweep_dangling(mutation.program, outside);
}

void copy_statement(Mutation& mutation) {
  if (const auto gap = pick_statement(mutation)) insert_nearby(mutation, *gap, gap->statement());
}

void move_statement(Mutation& mutation) {
  if (const auto gap = pick_statement(mutation)) insert_nearby(mutation, *gap, gap->remove());
}

void wrap_statement(Mutation& mutation) {
  const std::optional<Gap> gap = pick_statement(mutation);
  if (!gap) return;
  Node wrapper = parse_statement(mutation.random.pick(
      {"with torch.no_grad(): pass", "with torch.enable_grad(): pass", "for _ in range(2): pass"}));
  wrapper[wrapper.is(Syntax::kWith) ? 1 : 2][0] = std::move(gap->statement());
  gap->statement() = std::move(wrapper);
}

void insert_statement(Mutation& mutation) {
  const auto gap = mutation.pick_gap([](const Gap& any) { return !any.variables.empty(); });
  if (!gap) return;
  Random& random = mutation.random;
  const char* pattern = random.chance(0.75) ? random.pick(kAnywhere)
                        : gap->in_function  ? random.pick(kInFunctions)
                                            : random.pick(kAtTopLevel);
  Node statement = parse_statement(pattern);
  for (const char* blank : {"A", "B"}) {
    substitute(statement, blank, language::parse_expression(random.pick(gap->variables)));
  }
  gap->insert(std::move(statement));
}

}  // namespace lockstep::fuzz::mutators
