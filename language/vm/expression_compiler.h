#pragma once

#include <span>

#include "language/vm/emitter.h"

namespace lockstep::language {

/// Compiles expressions and the targets of assignments. The statement compiler extends it.
class ExpressionCompiler : public Emitter {
 public:
  using Emitter::Emitter;

  void expression(const Node& node);

 protected:
  /// Stores the top value in the target, or deletes the target.
  void target(const Node& node, Access access = Access::kStore);
  /// Pushes the defaults of a kGroup of parameters.
  void defaults(const Node& parameters);
  void sequence(std::span<const Node> items, Syntax kind);
  /// Emits a loop over the iterator in `slot` around `body(again)`. It falls through when spent.
  template <class Body>
  void loop(std::int32_t slot, const Body& body) {
    const Label again = new_label();
    const Label spent = new_label();
    place(again);
    emit(Op::kNext, spent, slot);
    body(again);
    emit(Op::kJump, again);
    place(spent);
  }
  /// Evaluates the iterable, and returns the temporary that holds its iterator.
  std::int32_t start_iteration(const Node& iterable);

 private:
  void operation(const Node& node);
  void reference(const Node& node, Access access);
  void unpacking(const Node& node);
  void optional(const Node& node);
  void format_string(const Node& node);
  void dict_items(std::span<const Node> items, bool are_keywords);
  void comparisons(const Node& node);
  void conditional(const Node& node);
  void call(const Node& node);
  void lambda(const Node& node);
  void comprehension(const Node& node);
  void clauses(const Node& node, std::size_t clause, std::int32_t result);
  void yield(const Node& node);
};

}  // namespace lockstep::language
