#include "language/vm/compiler.h"

#include <functional>

#include "language/runtime/classes.h"
#include "language/runtime/protocols.h"
#include "language/syntax/printer.h"
#include "language/vm/expression_compiler.h"

namespace lockstep::language {
namespace {

class Compiler : public ExpressionCompiler {
 public:
  using ExpressionCompiler::ExpressionCompiler;

  void top_level(const Node& node) {
    line_ = node.span.line;
    if (node.is_expression()) {
      expression(node);
    } else {
      statement(node);
      emit_constant(Value::none());
    }
    finish();
  }

 private:
  /// A construct that `break`, `continue` or `return` may have to leave.
  struct Region {
    Label outer_handler;
    std::function<void()> clean_up = {};  // emits what must run on the way out
    Label again = -1;                     // of a loop
    Label end = -1;
  };

  void statement(const Node& node) {
    line_ = node.span.line > 0 ? node.span.line : line_;
    switch (node.kind) {
      case Syntax::kEmpty:
      case Syntax::kPass:
      case Syntax::kGlobal:
        return;
      case Syntax::kBlock:
        for (const Node& child : node.children) {
          statement(child);
        }
        return;
      case Syntax::kIf:
        return if_statement(node);
      case Syntax::kWhile:
        return while_statement(node);
      case Syntax::kFor:
        return for_statement(node);
      case Syntax::kWith:
        return with_statement(node, 0);
      case Syntax::kTry:
        return try_statement(node);
      case Syntax::kFunction:
      case Syntax::kClass:
        return definition(node);
      default:
        return simple_statement(node);
    }
  }

  void simple_statement(const Node& node) {
    switch (node.kind) {
      case Syntax::kExpressionStatement:
        return expression_statement(node[0]);
      case Syntax::kAssign:
        return assignment(node);
      case Syntax::kAugmentedAssign:
        return augmented_assignment(node);
      case Syntax::kAnnotatedAssign:
        return annotated_assignment(node);
      case Syntax::kReturn:
        return return_statement(node[0]);
      case Syntax::kBreak:
      case Syntax::kContinue:
        return leave_loop(node.is(Syntax::kBreak));
      case Syntax::kDelete:
        for (const Node& deleted : node.children) {
          target(deleted, Access::kDelete);
        }
        return;
      case Syntax::kRaise:
        return raise_statement(node);
      case Syntax::kAssert:
        return assertion(node);
      case Syntax::kImport:
      case Syntax::kImportFrom:
        return import_statement(node);
      default:
        if (!node.is(Syntax::kNonlocal) || kind_ == ScopeKind::kModule) {
          refuse("invalid syntax: this cannot stand as a statement here");
        }
    }
  }

  void expression_statement(const Node& value) {
    if (!value.is(Syntax::kYieldFrom) || !code_.is_generator) {
      expression(value);
      return emit(Op::kPop);
    }
    loop(start_iteration(value[0]), [&](Label) {
      emit(Op::kYield, 1);
      emit(Op::kPop);
    });
  }

  void assignment(const Node& node) {
    expression(node.children.back());
    for (std::size_t i = 0; i + 1 < node.children.size(); ++i) {
      if (i + 2 < node.children.size()) {
        emit(Op::kDuplicate, 1);
      }
      target(node[i]);
    }
  }

  void augmented_assignment(const Node& node) {
    const Node& place = node[0];
    const auto apply = [&] {
      expression(node[1]);
      emit(Op::kInPlace, static_cast<std::int32_t>(binary_operator(node.text).value()));
    };
    if (place.is(Syntax::kName)) {
      expression(place);
      apply();
      return target(place);
    }
    if (!place.is(Syntax::kAttribute) && !place.is(Syntax::kSubscript)) {
      refuse("invalid syntax: this cannot be assigned to");
    }
    const Op load = place.is(Syntax::kAttribute) ? Op::kLoadAttribute : Op::kLoadItem;
    const std::int32_t name = add_text(mangle(place.text));
    const auto operands = static_cast<std::int32_t>(place.children.size());
    for (const Node& operand : place.children) {
      expression(operand);
    }
    emit(Op::kDuplicate, operands);
    emit(load, name);
    apply();
    emit(Op::kSink, operands);
    emit(load, Access::kStore, name);
  }

  // An annotation is not evaluated, but the names in it must exist.
  void annotation(const Node& node) {
    walk(node, [&](const Node& part) {
      if (part.is(Syntax::kName)) {
        expression_statement(part);
      } else if (part.is(Syntax::kCall) || part.is(Syntax::kLambda) || part.is(Syntax::kNamed)) {
        refuse("an annotation that computes");
      }
    });
  }

  void annotated_assignment(const Node& node) {
    if (!node[2].empty()) {
      expression(node[2]);
      target(node[0]);
    } else if (!node[0].is(Syntax::kName)) {
      refuse("an annotation without a value here");
    }
    if (kind_ != ScopeKind::kFunction) {
      annotation(node[1]);
    }
    if (kind_ == ScopeKind::kClass && node[0].is(Syntax::kName)) {
      emit_text(print(node[1]));
      emit_variable(Access::kLoad, std::string(kAnnotated));
      emit_text(mangle(node[0].text));
      emit(Op::kStoreItem);
    }
  }

  /// Emits the clean-ups of all regions but the first `kept`, innermost first, then `exit`.
  void leave_regions(std::size_t kept, const std::function<void()>& exit) {
    const std::vector<Region> all = regions_;
    const Label inner_handler = handler_;
    for (std::size_t i = all.size(); i-- > kept;) {
      regions_.pop_back();
      handler_ = all[i].outer_handler;
      if (all[i].clean_up) {
        all[i].clean_up();
      }
    }
    exit();
    regions_ = all;
    handler_ = inner_handler;
  }

  void return_statement(const Node& value) {
    if (kind_ != ScopeKind::kFunction) {
      refuse("invalid syntax: 'return' outside a function");
    }
    if (value.empty()) {
      emit_constant(Value::none());
    } else {
      expression(value);
    }
    if (regions_.empty()) {
      return emit(Op::kReturn);
    }
    const std::int32_t result = keep_top();
    leave_regions(0, [&] {
      emit(Op::kLoadLocal, result);
      emit(Op::kReturn);
    });
  }

  void leave_loop(bool is_break) {
    for (std::size_t i = regions_.size(); i-- > 0;) {
      if (regions_[i].again >= 0) {
        const Label destination = is_break ? regions_[i].end : regions_[i].again;
        return leave_regions(i + 1, [&] { emit(Op::kJump, destination); });
      }
    }
    refuse("invalid syntax: 'break' or 'continue' outside a loop");
  }

  std::int32_t keep_top() {
    const std::int32_t slot = new_temporary();
    emit(Op::kStoreLocal, slot);
    return slot;
  }

  void raise_again(std::int32_t slot) {
    emit(Op::kLoadLocal, slot);
    emit(Op::kRaise);
  }

  void raise_statement(const Node& node) {
    if (node[0].empty()) {
      if (caught_ < 0) {
        refuse("a bare 'raise' outside 'except'");
      }
      return raise_again(caught_);
    }
    expression(node[0]);
    if (!node[1].empty()) {
      expression(node[1]);
    }
    emit(Op::kRaise, node[1].empty() ? 0 : 1);
  }

  void assertion(const Node& node) {
    const Label holds = new_label();
    expression(node[0]);
    emit(Op::kJumpIfTrue, holds);
    emit_constant(error_class(Error::kAssertionError));
    if (!node[1].empty()) {
      expression(node[1]);
      emit(Op::kCall, 1, -1);
    }
    emit(Op::kRaise);
    place(holds);
  }

  void import_statement(const Node& node) {
    const bool from = node.is(Syntax::kImportFrom);
    for (const Node& alias : node.children) {
      const std::string first = alias.text.substr(0, alias.text.find('.'));
      emit(Op::kImport, add_text(from ? node.text : alias.text));
      if (from) {
        emit(Op::kLoadAttribute, add_text(alias.text));
      } else if (alias[0].empty() && first != alias.text) {
        emit(Op::kPop);
        emit(Op::kImport, add_text(first));
      }
      emit_variable(Access::kStore, alias[0].empty() ? first : alias[0].text);
    }
  }

  void if_statement(const Node& node) {
    const Label otherwise = new_label();
    const Label end = new_label();
    expression(node[0]);
    emit(Op::kJumpIfFalse, otherwise);
    statement(node[1]);
    if (!node[2].empty()) {
      emit(Op::kJump, end);
    }
    place(otherwise);
    statement(node[2]);
    place(end);
  }

  void loop_body(const Node& body, Label again, Label end) {
    regions_.push_back({.outer_handler = handler_, .again = again, .end = end});
    statement(body);
    regions_.pop_back();
  }

  void while_statement(const Node& node) {
    const Label again = new_label();
    const Label otherwise = new_label();
    const Label end = new_label();
    place(again);
    expression(node[0]);
    emit(Op::kJumpIfFalse, otherwise);
    loop_body(node[1], again, end);
    emit(Op::kJump, again);
    place(otherwise);
    statement(node[2]);
    place(end);
  }

  void for_statement(const Node& node) {
    const Label end = new_label();
    const std::int32_t iterator = start_iteration(node[1]);
    loop(iterator, [&](Label again) {
      target(node[0]);
      loop_body(node[2], again, end);
    });
    statement(node[3]);
    place(end);
    clear_temporary(iterator);
  }

  /// Emits `body`, then `clean_up` on every way out of it but an exception. That goes to
  /// `on_exception` with its temporary, and continues after the whole if that falls through.
  void protect(const std::function<void()>& body, const std::function<void()>& clean_up,
               const std::function<void(std::int32_t)>& on_exception) {
    const Label handler = new_label();
    const Label end = new_label();
    regions_.push_back({.outer_handler = std::exchange(handler_, handler), .clean_up = clean_up});
    body();
    handler_ = regions_.back().outer_handler;
    regions_.pop_back();
    clean_up();
    emit(Op::kJump, end);
    place(handler);
    on_exception(keep_top());
    place(end);
  }

  void finally(const std::function<void()>& body, const std::function<void()>& clean_up) {
    protect(body, clean_up, [&](std::int32_t exception) {
      clean_up();
      raise_again(exception);
    });
  }

  void with_statement(const Node& node, std::size_t item) {
    if (item + 1 == node.children.size()) {
      return statement(node[item]);
    }
    expression(node[item][0]);
    emit(Op::kEnter);
    emit(Op::kSink, 1);
    const std::int32_t exit = keep_top();
    const auto body = [&] {
      node[item][1].empty() ? emit(Op::kPop) : target(node[item][1]);
      with_statement(node, item + 1);
    };
    const auto exit_normally = [&] {
      emit(Op::kLoadLocal, exit);
      emit_constant(Value::none());
      emit(Op::kDuplicate, 1);
      emit(Op::kDuplicate, 1);
      emit(Op::kCall, 3, -1);
      emit(Op::kPop);
      clear_temporary(exit);
    };
    protect(body, exit_normally, [&](std::int32_t exception) {
      const Label swallowed = new_label();
      emit(Op::kLoadLocal, exit);
      emit(Op::kLoadLocal, exception);
      emit(Op::kExit);
      emit(Op::kJumpIfTrue, swallowed);
      raise_again(exception);
      place(swallowed);
    });
  }

  void try_statement(const Node& node) {
    if (node[3].empty()) {
      return try_except(node);
    }
    finally([&] { try_except(node); },
            [&] {
              // A bare `raise` here would mean one exception or another, by the way in.
              const std::int32_t caught = std::exchange(caught_, -1);
              statement(node[3]);
              caught_ = caught;
            });
  }

  void try_except(const Node& node) {
    const Label end = new_label();
    protect([&] { statement(node[0]); }, [] {},
            [&](std::int32_t exception) {
              const std::int32_t outer = std::exchange(caught_, exception);
              for (const Node& handler : node[1].children) {
                except_clause(handler, end);
              }
              caught_ = outer;
              raise_again(exception);
            });
    statement(node[2]);
    place(end);
  }

  void except_clause(const Node& node, Label end) {
    const Label other = new_label();
    if (!node[0].empty()) {
      emit(Op::kLoadLocal, caught_);
      expression(node[0]);
      emit(Op::kMatches);
      emit(Op::kJumpIfFalse, other);
    }
    if (node[1].empty()) {
      statement(node[2]);
    } else {
      emit(Op::kLoadLocal, caught_);
      target(node[1]);
      finally([&] { statement(node[2]); },
              [&] {
                emit_constant(Value::none());
                target(node[1]);
                target(node[1], Access::kDelete);
              });
    }
    emit(Op::kJump, end);
    place(other);
  }

  void definition(const Node& node) {
    for (const Node& decorator : node[0].children) {
      expression(decorator);
    }
    node.is(Syntax::kFunction) ? function(node) : class_body(node);
    for (std::size_t i = 0; i < node[0].children.size(); ++i) {
      emit(Op::kCall, 1, -1);
    }
    emit_variable(Access::kStore, node.text);
  }

  void function(const Node& node) {
    defaults(node[1]);
    for (const Node& parameter : node[1].children) {
      annotation(parameter[0]);
    }
    annotation(node[2]);
    const auto [code, index] = add_inner(node.text);
    Compiler body(*code, ScopeKind::kFunction, this);
    body.declare_parameters(node[1]);
    body.declare_bindings(node[3]);
    body.statement(node[3]);
    body.emit_constant(Value::none());
    body.finish();
    emit(Op::kMakeFunction, index);
  }

  void class_body(const Node& node) {
    for (const Node& base : node[1].children) {
      if (base.is(Syntax::kKeyword)) {
        refuse("a class with " + base.text + "=");
      }
    }
    const auto [code, index] = add_inner(node.text);
    Compiler body(*code, ScopeKind::kClass, this);
    body.declare_bindings(node[2]);
    body.emit_text(code->qualified_name);
    body.emit_variable(Access::kStore, "__qualname__");
    body.emit(Op::kBuildDict);
    body.emit_variable(Access::kStore, std::string(kAnnotated));
    body.statement(node[2]);
    body.finish_class();
    emit(Op::kMakeFunction, index);
    sequence(node[1].children, Syntax::kTuple);
    emit(Op::kMakeClass, add_text(node.text));
  }

  std::vector<Region> regions_;
  std::int32_t caught_ = -1;  // the temporary of the exception that is being handled
};

}  // namespace

std::shared_ptr<const Code> compile(const Node& node) {
  auto code = std::make_shared<Code>();
  code->name = code->qualified_name = "<module>";
  Compiler(*code, ScopeKind::kModule, nullptr).top_level(node);
  return code;
}

}  // namespace lockstep::language
