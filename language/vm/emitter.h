#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "language/syntax/ast.h"
#include "language/vm/code.h"

namespace lockstep::language {

enum class ScopeKind : std::uint8_t { kModule, kClass, kFunction, kComprehension };
/// The offsets within one of Op's groups of three.
enum class Access : std::uint8_t { kLoad, kStore, kDelete };

/// Builds one Code: its instructions, labels, constants and variables.
class Emitter {
 public:
  using Label = std::int32_t;
  static constexpr Label kNoHandler = -1;

  Emitter(Code& code, ScopeKind kind, Emitter* outer);

  /// Throws Unsupported at the current line.
  [[noreturn]] void refuse(const std::string& construct) const;

  void emit(Op op, std::int32_t a = 0, std::int32_t b = 0);
  void emit(Op load, Access access, std::int32_t a = 0);
  Value own(std::unique_ptr<Object> object);
  std::int32_t add_constant(Value value);
  std::int32_t add_text(std::string text);
  void emit_constant(Value value) { emit(Op::kConstant, add_constant(value)); }
  void emit_text(std::string text) { emit(Op::kConstant, add_text(std::move(text))); }

  Label new_label();
  void place(Label label);

  void declare_parameters(const Node& parameters);
  /// Finds the variables that a function's or a class's body binds.
  void declare_bindings(const Node& node);
  void declare_target(const Node& target);
  std::int32_t new_temporary();
  void clear_temporary(std::int32_t slot);
  void emit_variable(Access access, const std::string& name);
  /// Pushes the two arguments that `super()` stands for.
  void emit_super_arguments();

  /// `__x` in a class C is `_C__x`.
  [[nodiscard]] std::string mangle(const std::string& name) const;
  /// A new Code inside this one, and its index.
  std::pair<Code*, std::int32_t> add_inner(const std::string& name);
  /// Ends the code with a return of the top value, and resolves labels and cells.
  void finish();
  /// The same for a class body, which returns its `__class__` cell.
  void finish_class();

 protected:
  Code& code_;
  ScopeKind kind_;
  int line_ = 0;
  Label handler_ = kNoHandler;

 private:
  enum class Binding : std::uint8_t { kLocal, kFree, kGlobal, kMember };
  struct Variable {
    Binding binding;
    std::int32_t slot = -1;
  };

  void grow(std::size_t bytes);
  void bind(const std::string& name);
  void declare_outer(const Node& statement);
  std::int32_t add_local(const std::string& name);
  /// The slot that holds the cell of an enclosing function's variable, or -1 if there is none.
  std::int32_t capture(const std::string& name);
  /// The same from the other side: the slot of the cell that an inner scope is to be given.
  std::int32_t share(const std::string& name);
  /// The `__qualname__` of a function or class that is defined here.
  [[nodiscard]] std::string qualify(const std::string& name) const;
  void emit_member(Access access, const std::string& name, bool is_bound_here);

  Emitter* outer_;
  Emitter* root_;
  std::size_t size_ = 0;  // in the root: of all code so far
  std::string class_name_;
  std::unordered_map<std::string, Variable> variables_;
  std::unordered_map<std::string, std::int32_t> captured_;
  std::vector<bool> holds_cell_;
  std::vector<std::int32_t> labels_;
};

}  // namespace lockstep::language
