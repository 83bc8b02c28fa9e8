#pragma once

// Questions about syntax trees that the mutators, the reducer and triage share.

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "language/syntax/ast.h"

namespace lockstep::fuzz {

using language::Node;
using language::Syntax;
using Names = std::set<std::string, std::less<>>;

/// Empty for text that our parser cannot read.
std::optional<Node> try_parse(std::string_view source);
Node parse_statement(std::string_view source);
Node name_node(std::string name);

std::size_t size_of(const Node& node);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// `c` for a call of `a.b.c` or of `c`; empty for any other node.
std::string_view callee_of(const Node& node);
/// `a` for `a.b[0].c()`; empty if the chain does not start at a name.
std::string_view root_of(const Node& expression);
/// The value of a call's keyword argument, or null.
const Node* keyword_of(const Node& call, std::string_view name);
/// `a` for `a = value`; empty for any other statement.
std::string_view assigned_name(const Node& statement);
/// Whether a name or an attribute anywhere in the tree is spelled so.
bool mentions(const Node& tree, std::string_view word);

/// `add_`, but not `__add__`.
bool is_in_place_name(std::string_view name);
/// False only if evaluating the expression most likely changes nothing.
bool may_have_effects(const Node& expression);

bool is_import(const Node& statement);
bool is_definition(const Node& statement);
bool is_wrapper_subclass(const Node& statement);
/// A method by which a wrapper subclass keeps its contract with the compiler. A program that
/// breaks the contract diverges through its own fault, so nothing edits these.
bool is_contract_method(const Node& owner, const Node& method);

/// Like language::walk, but leaves out the methods above and the parts of f-strings. `visit`
/// receives a node and its parent.
template <class Tree, class Visit>
void walk_editable(Tree& parent, const Visit& visit, const Node* owner = nullptr) {
  if (parent.is(Syntax::kFormatString)) return;
  for (Tree& child : parent.children) {
    if (owner != nullptr && is_contract_method(*owner, child)) continue;
    visit(child, parent);
    walk_editable(child, visit, parent.is(Syntax::kClass) ? &parent : nullptr);
  }
}

/// The names that a statement or block binds in its own scope.
Names bound_names(const Node& node);
/// The parameters and variables of a function.
Names local_names(const Node& function);
/// The names that a node reads from the scope in which it stands.
Names read_names(const Node& node);
/// Those that a block reads and does not bind.
Names free_names(const Node& block);
/// The names that are not a program's variables: its imports, functions and classes, and builtins.
Names non_variables(const Node& program);
bool intersect(const Names& a, const Names& b);

/// The first top-level statement that is not an import.
std::vector<Node>::iterator after_imports(Node& program);

/// Puts `value` in place of every use of a name.
void substitute(Node& tree, std::string_view name, const Node& value);

}  // namespace lockstep::fuzz
