#pragma once

// A mutator makes one blind edit. The reference engine decides whether it stands (mutate.cpp).

#include <functional>
#include <string>
#include <vector>

#include "fuzz/random.h"
#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {

/// A place before, between or after the statements of a block.
struct Gap {
  Node* block = nullptr;
  std::size_t index = 0;
  bool in_function = false;
  std::vector<std::string> variables;  ///< those that are set by then, and attributes of them

  /// Whether a statement follows that can be moved or copied.
  [[nodiscard]] bool has_statement() const;
  [[nodiscard]] Node& statement() const { return (*block)[index]; }
  void insert(Node statement) const;
  [[nodiscard]] Node remove() const;
};

std::vector<Gap> gaps_of(Node& program);

/// A program that is being edited. Each pick is valid until the next edit.
struct Mutation {
  Node& program;
  Node& donor;
  Random& random;

  std::optional<Gap> pick_gap(const std::function<bool(const Gap&)>& filter);
  /// A node of a statement, and the gap before that statement. Null if none passes the filter.
  std::pair<Node*, Gap> pick_node(const std::function<bool(const Node&)>& filter);
  /// A name that the program does not use.
  [[nodiscard]] std::string fresh(const std::string& stem) const;
};

namespace mutators {

void delete_statement(Mutation& mutation);
void copy_statement(Mutation& mutation);
void move_statement(Mutation& mutation);
void wrap_statement(Mutation& mutation);
void insert_statement(Mutation& mutation);

void replace_variable(Mutation& mutation);
void replace_constant(Mutation& mutation);
void replace_operator(Mutation& mutation);
void wrap_variable(Mutation& mutation);

void call_again(Mutation& mutation);
void return_more(Mutation& mutation);
void change_options(Mutation& mutation);

void splice(Mutation& mutation);

}  // namespace mutators
}  // namespace lockstep::fuzz
