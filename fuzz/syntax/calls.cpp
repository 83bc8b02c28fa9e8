#include "fuzz/syntax/calls.h"

namespace lockstep::fuzz {
namespace {

Names classes_that_own(const Node& program, const Node& method) {
  Names classes;
  for (const Node& statement : program.children) {
    if (!statement.is(Syntax::kClass)) continue;
    for (const Node& member : statement[2].children) {
      if (&member == &method) classes.insert(statement.text);
    }
  }
  return classes;
}

}  // namespace

Names callers_names(const Node& program, const Node& function) {
  const Names classes = function.text == "forward" ? classes_that_own(program, function) : Names();
  Names names = {function.text};
  for (const Node& statement : program.children) {
    if (assigned_name(statement).empty()) continue;
    const Node& value = statement[1];
    const bool compiles = callee_of(value) == "compile" && value.children.size() > 1 &&
                          names.contains(root_of(value[1]));
    if (compiles || calls_one_of(value, classes)) names.emplace(assigned_name(statement));
  }
  return names;
}

Names compiled_names(const Node& program) {
  Names compiled;
  for (const Node& statement : program.children) {
    if (statement.is(Syntax::kFunction) && mentions(statement[0], "compile")) {
      compiled.insert(statement.text);
    } else if (!assigned_name(statement).empty() && callee_of(statement[1]) == "compile") {
      compiled.emplace(assigned_name(statement));
    }
  }
  return compiled;
}

bool calls_one_of(const Node& node, const Names& names) {
  return node.is(Syntax::kCall) && node[0].is(Syntax::kName) && names.contains(node[0].text);
}

std::vector<const Node*> results_of(const Node& statement) {
  if (!statement.is(Syntax::kReturn) || statement[0].empty()) return {};
  if (!statement[0].is(Syntax::kTuple)) return {&statement[0]};
  std::vector<const Node*> results;
  for (const Node& item : statement[0].children) results.push_back(&item);
  return results;
}

void drop_item(Node& tuple, std::size_t index) {
  tuple.children.erase(tuple.children.begin() + static_cast<std::ptrdiff_t>(index));
  if (tuple.children.size() == 1) tuple = Node(std::move(tuple[0]));
}

void drop_result(Node& program, const Node& function, Node& statement, std::size_t index) {
  const std::size_t count = results_of(statement).size();
  const Names names = callers_names(program, function);
  if (count == 1) {
    statement = {.kind = Syntax::kPass};
  } else {
    drop_item(statement[0], index);
  }
  walk(program, [&](Node& node) {
    if (!node.is(Syntax::kAssign) || !calls_one_of(node[1], names)) return;
    if (count == 1) {
      node.kind = Syntax::kExpressionStatement;
      node.children.erase(node.children.begin());
    } else if (node[0].is(Syntax::kTuple) && node[0].children.size() == count) {
      drop_item(node[0], index);
    }
  });
}

void drop_parameter(Node& program, Node& function, std::size_t index) {
  std::vector<Node>& parameters = function[1].children;
  const std::string name = parameters[index].text;
  const std::size_t position = parameters[0].text == "self" ? index : index + 1;
  parameters.erase(parameters.begin() + static_cast<std::ptrdiff_t>(index));
  const Names names = callers_names(program, function);
  walk(program, [&](Node& node) {
    if (!calls_one_of(node, names)) return;
    if (position < node.children.size() && !node[position].is(Syntax::kKeyword)) {
      node.children.erase(node.children.begin() + static_cast<std::ptrdiff_t>(position));
    }
    std::erase_if(node.children, [&](const Node& argument) {
      return argument.is(Syntax::kKeyword) && argument.text == name;
    });
  });
}

}  // namespace lockstep::fuzz
