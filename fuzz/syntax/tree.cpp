#include "fuzz/syntax/tree.h"

#include <algorithm>

#include "language/objects/errors.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz {
namespace {

bool is_unpacking(const Node& target) {
  return target.is(Syntax::kTuple) || target.is(Syntax::kList) || target.is(Syntax::kStarred);
}

/// Whether this child of `node` is assigned to, not read.
bool is_target(const Node& node, std::size_t child) {
  switch (node.kind) {
    case Syntax::kAssign:
      return child + 1 < node.children.size();
    case Syntax::kAnnotatedAssign:
    case Syntax::kFor:
    case Syntax::kForClause:
    case Syntax::kNamed:
    case Syntax::kAlias:
      return child == 0;
    case Syntax::kWithItem:
    case Syntax::kHandler:
      return child == 1;
    default:
      return false;
  }
}

void add_target_names(const Node& target, Names& names) {
  if (target.is(Syntax::kName)) names.insert(target.text);
  if (!is_unpacking(target)) return;
  for (const Node& part : target.children) add_target_names(part, names);
}

void add_bound_names(const Node& node, Names& names) {
  if (node.is(Syntax::kFunction) || node.is(Syntax::kClass)) {
    names.insert(node.text);
    return;
  }
  if (node.is(Syntax::kAlias) && node[0].empty()) {
    names.insert(node.text.substr(0, node.text.find('.')));
  }
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    if (is_target(node, i)) add_target_names(node[i], names);
    add_bound_names(node[i], names);
  }
}

void add_read_names(const Node& node, bool assigned, Names& names) {
  if (node.is(Syntax::kName)) {
    if (!assigned) names.insert(node.text);
  } else if (node.is(Syntax::kFunction) || node.is(Syntax::kLambda)) {
    Names inner;
    add_read_names(node.children.back(), false, inner);
    for (const std::string& local : local_names(node)) inner.erase(local);
    names.merge(inner);
    for (std::size_t i = 0; i + 1 < node.children.size(); ++i) {
      add_read_names(node[i], false, names);
    }
  } else {
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      add_read_names(node[i], is_target(node, i) || (assigned && is_unpacking(node)), names);
    }
  }
}

bool call_may_have_effects(const Node& call) {
  const std::string_view name = callee_of(call);
  if (call[0].is(Syntax::kName)) {
    return !is_one_of(name, {"len", "isinstance", "hasattr", "getattr", "type", "int", "float"});
  }
  return name.empty() || name.ends_with('_') || name.starts_with("register") ||
         keyword_of(call, "out") != nullptr || keyword_of(call, "inplace") != nullptr ||
         (call[0][0].is(Syntax::kName) && call[0][0].text == "self") ||
         is_one_of(name, {"apply", "backward", "forward", "grad", "pop", "popleft", "setdefault",
                          "step", "update"});
}

}  // namespace

std::optional<Node> try_parse(std::string_view source) {
  try {
    return language::parse(source);
  } catch (const language::Unsupported&) {
    return std::nullopt;
  }
}

Node parse_statement(std::string_view source) { return language::parse(source)[0]; }

Node name_node(std::string name) { return {.kind = Syntax::kName, .text = std::move(name)}; }

std::size_t size_of(const Node& node) {
  std::size_t size = 0;
  walk(node, [&](const Node&) { ++size; });
  return size;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string_view callee_of(const Node& node) {
  if (!node.is(Syntax::kCall)) return {};
  const bool named = node[0].is(Syntax::kName) || node[0].is(Syntax::kAttribute);
  return named ? std::string_view(node[0].text) : std::string_view();
}

std::string_view root_of(const Node& expression) {
  if (expression.is(Syntax::kName)) return expression.text;
  const bool chained = expression.is(Syntax::kAttribute) || expression.is(Syntax::kSubscript) ||
                       expression.is(Syntax::kCall);
  return chained ? root_of(expression[0]) : std::string_view();
}

const Node* keyword_of(const Node& call, std::string_view name) {
  for (const Node& argument : call.children) {
    if (argument.is(Syntax::kKeyword) && argument.text == name) return &argument[0];
  }
  return nullptr;
}

std::string_view assigned_name(const Node& statement) {
  const bool plain = statement.is(Syntax::kAssign) && statement.children.size() == 2 &&
                     statement[0].is(Syntax::kName);
  return plain ? std::string_view(statement[0].text) : std::string_view();
}

bool mentions(const Node& tree, std::string_view word) {
  if ((tree.is(Syntax::kName) || tree.is(Syntax::kAttribute)) && tree.text == word) return true;
  return std::any_of(tree.children.begin(), tree.children.end(),
                     [&](const Node& child) { return mentions(child, word); });
}

bool is_in_place_name(std::string_view name) {
  return name.ends_with('_') && !name.starts_with('_');
}

bool may_have_effects(const Node& expression) {
  if (expression.is(Syntax::kCall) && call_may_have_effects(expression)) return true;
  if (expression.is(Syntax::kYield) || expression.is(Syntax::kYieldFrom)) return true;
  return std::any_of(expression.children.begin(), expression.children.end(), may_have_effects);
}

bool is_import(const Node& statement) {
  return statement.is(Syntax::kImport) || statement.is(Syntax::kImportFrom);
}

bool is_definition(const Node& statement) {
  return statement.is(Syntax::kFunction) || statement.is(Syntax::kClass) || is_import(statement);
}

bool is_wrapper_subclass(const Node& statement) {
  if (!statement.is(Syntax::kClass)) return false;
  const std::vector<Node>& members = statement[2].children;
  return std::any_of(members.begin(), members.end(), [](const Node& member) {
    return member.is(Syntax::kFunction) && member.text == "__torch_dispatch__";
  });
}

bool is_contract_method(const Node& owner, const Node& method) {
  return method.is(Syntax::kFunction) && method.text.starts_with("__") &&
         is_wrapper_subclass(owner);
}

Names bound_names(const Node& node) {
  Names names;
  add_bound_names(node, names);
  return names;
}

Names local_names(const Node& function) {
  const Node& body = function.children.back();
  Names names = bound_names(body);
  for (const Node& parameter : function[function.is(Syntax::kLambda) ? 0 : 1].children) {
    const std::size_t start = parameter.text.find_first_not_of('*');
    if (start != std::string::npos) names.insert(parameter.text.substr(start));
  }
  for (const Node& statement : body.children) {
    if (!statement.is(Syntax::kGlobal) && !statement.is(Syntax::kNonlocal)) continue;
    for (const Node& name : statement.children) names.erase(name.text);
  }
  return names;
}

Names read_names(const Node& node) {
  Names names;
  add_read_names(node, false, names);
  return names;
}

Names free_names(const Node& block) {
  Names names = read_names(block);
  for (const std::string& bound : bound_names(block)) names.erase(bound);
  return names;
}

Names non_variables(const Node& program) {
  Names names = free_names(program);
  for (const Node& statement : program.children) {
    if (is_definition(statement)) names.merge(bound_names(statement));
  }
  return names;
}

bool intersect(const Names& a, const Names& b) {
  return std::any_of(a.begin(), a.end(), [&](const std::string& name) { return b.contains(name); });
}

std::vector<Node>::iterator after_imports(Node& program) {
  return std::ranges::find_if_not(program.children, is_import);
}

void substitute(Node& tree, std::string_view name, const Node& value) {
  if (tree.is(Syntax::kName) && tree.text == name) {
    const language::Span span = tree.span;
    tree = value;
    tree.span = span;
    return;
  }
  for (Node& child : tree.children) substitute(child, name, value);
}

}  // namespace lockstep::fuzz
