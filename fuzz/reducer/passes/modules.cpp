// Most modules of a reduced program only hold a tensor or wrap a function. Without them it reads
// better, and makes the compiler run only the code that its cause needs.

#include <algorithm>

#include "fuzz/reducer/passes/passes.h"
#include "fuzz/syntax/calls.h"

namespace lockstep::fuzz::passes {
namespace {

/// The top-level `name = Class()`, if the class is used nowhere else. Or null.
const Node* only_instance(const Node& program, const Node& definition) {
  std::size_t uses = 0;
  walk(program,
       [&](const Node& node) { uses += node.is(Syntax::kName) && node.text == definition.text; });
  const auto made = std::ranges::find_if(program.children, [&](const Node& statement) {
    return !assigned_name(statement).empty() && calls_one_of(statement[1], {definition.text}) &&
           statement[1].children.size() == 1;
  });
  return uses == 1 && made != program.children.end() ? &*made : nullptr;
}

bool is_member(const Node& node, std::string_view owner) {
  return node.is(Syntax::kAttribute) && node[0].is(Syntax::kName) && node[0].text == owner;
}

/// The name in `self.name = value` or `self.register_buffer("name", value)`, and the value.
std::pair<std::string, const Node*> member_made_by(const Node& statement) {
  if (statement.is(Syntax::kAssign) && is_member(statement[0], "self"))
    return {statement[0].text, &statement[1]};
  if (statement.is(Syntax::kExpressionStatement) && callee_of(statement[0]) == "register_buffer" &&
      statement[0].children.size() == 3 && statement[0][1].is(Syntax::kString))
    return {statement[0][1].text, &statement[0][2]};
  return {};
}

void rename_member(Node& tree, std::string_view owner, const std::string& member,
                   const std::string& variable) {
  walk(tree, [&](Node& node) {
    if (is_member(node, owner) && node.text == member) overwrite(node, name_node(variable));
  });
}

void hoist(Node& program, Node& site, NodeId definition, NodeId instance) {
  const auto [member, value] = member_made_by(site);
  const auto made = std::ranges::find(program.children, instance, id_of);
  Node* owner = find_node(program, definition);
  if (value == nullptr || made == program.children.end() || owner == nullptr) return;
  const std::string name(assigned_name(*made));
  const std::string variable = name + "_" + member;
  if (name.empty() || mentions(program, variable)) return;
  Node assignment = {.kind = Syntax::kAssign, .children = {name_node(variable), *value}};
  site = {.kind = Syntax::kPass};
  rename_member(*owner, "self", member, variable);
  rename_member(program, name, member, variable);
  program.children.insert(made, std::move(assignment));
}

/// The class's one method, if that is a `forward` without use for its module. Or null.
const Node* plain_forward(const Node& definition) {
  const std::vector<Node>& members = definition[2].children;
  const bool is_plain = members.size() == 1 && members[0].is(Syntax::kFunction) &&
                        members[0].text == "forward" && !members[0][1].children.empty() &&
                        !mentions(members[0][3], "self");
  return is_plain ? members.data() : nullptr;
}

void make_function(Node& program, Node& definition, NodeId instance) {
  Node* made = find_node(program, instance);
  const Node* forward = definition.is(Syntax::kClass) ? plain_forward(definition) : nullptr;
  if (made == nullptr || forward == nullptr || assigned_name(*made).empty()) return;
  Node function = *forward;
  function.text = assigned_name(*made);
  function[1].children.erase(function[1].children.begin());
  *made = {.kind = Syntax::kPass};
  definition = std::move(function);
}

}  // namespace

void modules(const Node& program, Edits& edits) {
  for (const Node& definition : program.children) {
    if (!definition.is(Syntax::kClass) || is_wrapper_subclass(definition)) continue;
    const Node* made = only_instance(program, definition);
    if (made == nullptr) continue;
    const NodeId owner = id_of(definition);
    const NodeId instance = id_of(*made);
    if (plain_forward(definition) != nullptr) {
      edits.rewrite(definition, 0, 0.2,
                    [instance](Node& tree, Node& site) { make_function(tree, site, instance); });
    }
    for (const Node& method : definition[2].children) {
      if (!method.is(Syntax::kFunction) || method.text != "__init__") continue;
      for (const Node& statement : method[3].children) {
        const Node* value = member_made_by(statement).second;
        if (value == nullptr || mentions(*value, "self")) continue;
        edits.rewrite(statement, 0, 0.25, [owner, instance](Node& tree, Node& site) {
          hoist(tree, site, owner, instance);
        });
      }
    }
  }
}

}  // namespace lockstep::fuzz::passes
