#include <algorithm>
#include <array>

#include "fuzz/mutators/mutation.h"
#include "fuzz/syntax/vocabulary.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz::mutators {
namespace {

/// Operators that take the same arguments, and are all exact or all round.
constexpr std::array<std::string_view, 9> kKindred = {
    "+ - *",
    "add_ sub_ mul_ copy_ fill_ add mul",
    "clone contiguous detach flatten t neg squeeze float zero_ neg_ t_ squeeze_ detach_",
    "view reshape expand repeat",
    "unsqueeze unsqueeze_ flip cumsum sum",
    "sin cos tanh sigmoid",
    "zeros_like ones_like clone",
    "no_grad enable_grad",
    "requires_grad is_leaf",
};

constexpr std::array kDisguises = {
    "A[:]",  "A.view_as(A)", "A.detach()", "A.clone()", "A.contiguous()", "A * 1",     "A + 0",
    "A.t()", "A[0]",         "A[1:]",      "A.data",    "A.add_(1)",      "A.double()"};

const std::string_view* kindred_of(const Node& node) {
  if (!node.is(Syntax::kAttribute) && !node.is(Syntax::kBinary) &&
      !node.is(Syntax::kAugmentedAssign)) {
    return nullptr;
  }
  const auto* found = std::find_if(kKindred.begin(), kKindred.end(), [&](std::string_view words) {
    return has_word(words, node.text);
  });
  return found == kKindred.end() ? nullptr : found;
}

std::pair<Node*, Gap> pick_variable(Mutation& mutation) {
  const Names others = non_variables(mutation.program);
  return mutation.pick_node([&](const Node& node) {
    return node.is(Syntax::kName) && !others.contains(node.text) && node.text != "self";
  });
}

}  // namespace

void replace_variable(Mutation& mutation) {
  const auto [node, gap] = pick_variable(mutation);
  if (node == nullptr || gap.variables.empty()) return;
  *node = language::parse_expression(mutation.random.pick(gap.variables));
}

void replace_constant(Mutation& mutation) {
  Node* node = mutation
                   .pick_node([](const Node& any) {
                     return any.is(Syntax::kNumber) ||
                            (any.is(Syntax::kConstant) && is_one_of(any.text, {"True", "False"}));
                   })
                   .first;
  if (node == nullptr) return;
  if (node->is(Syntax::kConstant)) {
    node->text = node->text == "True" ? "False" : "True";
  } else if (node->text.find('.') != std::string::npos) {
    node->text = mutation.random.pick({"0.0", "1.0", "0.5", "2.0"});
  } else {
    node->text = mutation.random.pick({"0", "1", "2", "3", "4"});
  }
}

void replace_operator(Mutation& mutation) {
  Node* node = mutation.pick_node([](const Node& any) { return kindred_of(any) != nullptr; }).first;
  if (node == nullptr) return;
  const std::vector<std::string_view> kindred = split_words(*kindred_of(*node));
  node->text = mutation.random.pick(kindred);
}

void wrap_variable(Mutation& mutation) {
  const auto [node, gap] = pick_variable(mutation);
  if (node == nullptr || node == &gap.statement()[0]) return;
  Node disguised = language::parse_expression(mutation.random.pick(kDisguises));
  substitute(disguised, "A", *node);
  *node = std::move(disguised);
}

}  // namespace lockstep::fuzz::mutators
