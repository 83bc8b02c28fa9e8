// Mutators that change how the compiled function is called, compiled or observed.

#include "fuzz/syntax/calls.h"
#include "fuzz/mutators/mutation.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz::mutators {
namespace {

void toggle_keyword(Node& call, const std::string& keyword) {
  if (!call.is(Syntax::kCall)) call = {.kind = Syntax::kCall, .children = {call}};
  const auto is_it = [&](const Node& node) {
    return node.is(Syntax::kKeyword) && node.text == keyword;
  };
  if (std::erase_if(call.children, is_it) > 0) return;
  call.children.push_back({Syntax::kKeyword, keyword, {language::parse_expression("True")}});
}

}  // namespace

void call_again(Mutation& mutation) {
  const Names compiled = compiled_names(mutation.program);
  const auto [call, gap] =
      mutation.pick_node([&](const Node& node) { return calls_one_of(node, compiled); });
  if (call == nullptr || gap.in_function) return;
  Node again = *call;
  if (again.children.size() > 1 && !gap.variables.empty() && mutation.random.chance(0.6)) {
    const std::size_t argument = 1 + mutation.random.below(again.children.size() - 1);
    if (again[argument].is_expression())
      again[argument] = name_node(mutation.random.pick(gap.variables));
  }
  mutation.program.children.push_back(
      {.kind = Syntax::kAssign, .children = {name_node(mutation.fresh("again")), again}});
}

void return_more(Mutation& mutation) {
  std::vector<Node*> functions;
  walk_editable(mutation.program, [&](Node& node, Node&) {
    const bool returns = node.is(Syntax::kFunction) && !node[3].children.empty() &&
                         !results_of(node[3].children.back()).empty();
    if (returns) functions.push_back(&node);
  });
  if (functions.empty()) return;
  Node& function = *mutation.random.pick(functions);
  const Names locals = local_names(function);
  if (locals.empty()) return;
  const std::vector<std::string> choices(locals.begin(), locals.end());
  const auto append = [](Node& items, const std::string& name) {
    if (!items.is(Syntax::kTuple)) items = {.kind = Syntax::kTuple, .children = {items}};
    items.children.push_back(name_node(name));
  };
  append(function[3].children.back()[0], mutation.random.pick(choices));

  const Names callers = callers_names(mutation.program, function);
  walk(mutation.program, [&](Node& node) {
    if (node.is(Syntax::kAssign) && calls_one_of(node[1], callers)) {
      append(node[0], mutation.fresh("extra"));
    }
  });
}

void change_options(Mutation& mutation) {
  std::vector<Node*> sites;
  walk(mutation.program, [&](Node& node) {
    if (callee_of(node) == "compile") sites.push_back(&node);
    if (!node.is(Syntax::kFunction)) return;
    for (Node& decorator : node[0].children) {
      if (decorator.text == "compile") sites.push_back(&decorator);
    }
  });
  if (!sites.empty()) toggle_keyword(*mutation.random.pick(sites), "dynamic");
}

}  // namespace lockstep::fuzz::mutators
