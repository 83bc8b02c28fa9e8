#pragma once

// Every edit makes the program smaller, or moves it to a fixed plain form, so a reduction ends.

#include "fuzz/reducer/edit.h"

namespace lockstep::fuzz::passes {

using Pass = void (*)(const Node& program, Edits& edits);

/// Removes a statement, a method or a hook's registration, with all that depends on it.
void statements(const Node& program, Edits& edits);
/// Removes one of the values that a function returns, or that a statement assigns together.
void results(const Node& program, Edits& edits);
/// Puts the body of a `with`, `if`, `try` or loop in its place.
void blocks(const Node& program, Edits& edits);
/// Uses `a` in place of `b`, where `b = f(a)`.
void bypasses(const Node& program, Edits& edits);
/// Removes a parameter and its arguments.
void parameters(const Node& program, Edits& edits);
/// Puts the plainest wrapper in place of a wrapper subclass.
void subclasses(const Node& program, Edits& edits);
/// Puts a variable in place of a module's attribute, and a function in place of a module.
void modules(const Node& program, Edits& edits);
/// Puts an operand in place of an expression.
void operands(const Node& program, Edits& edits);
/// Removes keyword arguments, decorators and items of containers.
void options(const Node& program, Edits& edits);
/// Puts the plainest of its kind in place of a write or a view.
void operators(const Node& program, Edits& edits);
/// Makes tensors small and their values plain.
void data(const Node& program, Edits& edits);
/// Puts a variable's value in place of its one use, and a helper's in place of its call.
void inlining(const Node& program, Edits& edits);

}  // namespace lockstep::fuzz::passes
