#include "language/vm/expression_compiler.h"

#include <algorithm>
#include <set>

#include "language/builtins/numerals.h"
#include "language/runtime/protocols.h"

namespace lockstep::language {
namespace {

bool is_starred(const Node& node) { return node.is(Syntax::kStarred); }
bool is_named(const Node& node) {
  return node.is(Syntax::kKeyword) || node.is(Syntax::kDoubleStarred);
}

Value constant_value(const std::string& text) {
  if (text == "None") {
    return Value::none();
  }
  return text == "..." ? ellipsis() : Value::boolean(text == "True");
}

std::int32_t count(std::span<const Node> nodes) { return static_cast<std::int32_t>(nodes.size()); }

}  // namespace

void ExpressionCompiler::expression(const Node& node) {
  const int outer_line = std::exchange(line_, node.span.line > 0 ? node.span.line : line_);
  switch (node.kind) {
    case Syntax::kName:
    case Syntax::kAttribute:
    case Syntax::kSubscript:
      reference(node, Access::kLoad);
      break;
    case Syntax::kNumber:
      if (const Value number = number_literal(node.text); number.is_present()) {
        emit_constant(number);
        break;
      }
      refuse("the number " + node.text);
    case Syntax::kString:
      emit_text(node.text);
      break;
    case Syntax::kConstant:
      emit_constant(constant_value(node.text));
      break;
    case Syntax::kFormatString:
      format_string(node);
      break;
    case Syntax::kTuple:
    case Syntax::kList:
    case Syntax::kSet:
      sequence(node.children, node.kind);
      break;
    case Syntax::kDict:
      dict_items(node.children, false);
      break;
    case Syntax::kCall:
      call(node);
      break;
    case Syntax::kLambda:
      lambda(node);
      break;
    case Syntax::kListComprehension:
    case Syntax::kSetComprehension:
    case Syntax::kDictComprehension:
    case Syntax::kGenerator:
      comprehension(node);
      break;
    default:
      operation(node);
  }
  line_ = outer_line;
}

void ExpressionCompiler::operation(const Node& node) {
  switch (node.kind) {
    case Syntax::kBinary:
      expression(node[0]);
      expression(node[1]);
      return emit(Op::kBinary, static_cast<std::int32_t>(binary_operator(node.text).value()));
    case Syntax::kUnary:
      expression(node[0]);
      return emit(Op::kUnary, static_cast<std::int32_t>(unary_operator(node.text).value()));
    case Syntax::kBoolean: {
      const Label end = new_label();
      expression(node[0]);
      emit(node.text == "or" ? Op::kJumpIfTrueOrPop : Op::kJumpIfFalseOrPop, end);
      expression(node[1]);
      return place(end);
    }
    case Syntax::kCompare:
      return comparisons(node);
    case Syntax::kConditional:
      return conditional(node);
    case Syntax::kSlice:
      for (const Node& part : node.children) {
        optional(part);
      }
      return emit(Op::kBuildSlice);
    case Syntax::kNamed:
      if (kind_ == ScopeKind::kComprehension) {
        refuse("':=' in a comprehension");
      }
      expression(node[1]);
      emit(Op::kDuplicate, 1);
      return target(node[0]);
    case Syntax::kYield:
      return yield(node);
    case Syntax::kYieldFrom:
      refuse("the value of 'yield from'");
    default:
      refuse("invalid syntax: this cannot stand as a value");
  }
}

void ExpressionCompiler::optional(const Node& node) {
  if (node.empty()) {
    emit_constant(Value::none());
  } else {
    expression(node);
  }
}

void ExpressionCompiler::reference(const Node& node, Access access) {
  if (node.is(Syntax::kName)) {
    return emit_variable(access, node.text);
  }
  expression(node[0]);
  if (node.is(Syntax::kAttribute)) {
    return emit(Op::kLoadAttribute, access, add_text(mangle(node.text)));
  }
  expression(node[1]);
  emit(Op::kLoadItem, access);
}

void ExpressionCompiler::target(const Node& node, Access access) {
  if (node.is(Syntax::kName) || node.is(Syntax::kAttribute) || node.is(Syntax::kSubscript)) {
    return reference(node, access);
  }
  if (!node.is(Syntax::kTuple) && !node.is(Syntax::kList)) {
    refuse("invalid syntax: this cannot be assigned to or deleted");
  }
  if (access == Access::kStore) {
    return unpacking(node);
  }
  for (const Node& part : node.children) {
    target(part, access);
  }
}

void ExpressionCompiler::unpacking(const Node& node) {
  const std::vector<Node>& parts = node.children;
  const auto starred = std::find_if(parts.begin(), parts.end(), is_starred);
  emit(Op::kUnpack, count(parts), starred == parts.end() ? -1 : starred - parts.begin());
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    target(part == starred ? (*part)[0] : *part);
  }
}

void ExpressionCompiler::sequence(std::span<const Node> items, Syntax kind) {
  const auto leading =
      items.first(std::find_if(items.begin(), items.end(), is_starred) - items.begin());
  for (const Node& item : leading) {
    expression(item);
  }
  if (kind == Syntax::kTuple && leading.size() == items.size()) {
    return emit(Op::kBuildTuple, count(items));
  }
  emit(Op::kBuildList, count(leading));
  for (const Node& item : items.subspan(leading.size())) {
    expression(is_starred(item) ? item[0] : item);
    emit(is_starred(item) ? Op::kExtend : Op::kAppend);
  }
  if (kind != Syntax::kList) {
    emit(kind == Syntax::kTuple ? Op::kListToTuple : Op::kListToSet);
  }
}

void ExpressionCompiler::dict_items(std::span<const Node> items, bool are_keywords) {
  emit(Op::kBuildDict);
  for (const Node& item : items) {
    if (item.is(Syntax::kKeyword)) {
      emit_text(item.text);
    } else if (!item.is(Syntax::kDoubleStarred) && !item.is(Syntax::kPair)) {
      refuse("a positional argument after a keyword");
    }
    for (const Node& part : item.children) {
      expression(part);
    }
    emit(item.is(Syntax::kDoubleStarred) ? Op::kMerge : Op::kInsert, are_keywords ? 1 : 0);
  }
}

void ExpressionCompiler::format_string(const Node& node) {
  for (const Node& part : node.children) {
    if (!part.is(Syntax::kFormatted)) {
      expression(part);
      continue;
    }
    expression(part[0]);
    format_string(part[1]);
    emit(Op::kFormat, part.text.empty() ? 0 : part.text[0]);
  }
  emit(Op::kBuildString, count(node.children));
}

// In a chain each middle operand waits under the result, to be the next left operand.
void ExpressionCompiler::comparisons(const Node& node) {
  const Label failed = new_label();
  expression(node[0]);
  for (std::size_t i = 1; i < node.children.size(); ++i) {
    const bool is_last = i + 1 == node.children.size();
    expression(node[i][0]);
    if (!is_last) {
      emit(Op::kDuplicate, 1);
      emit(Op::kSink, 2);
    }
    emit(Op::kCompare, static_cast<std::int32_t>(comparison(node[i].text).value()));
    if (!is_last) {
      emit(Op::kJumpIfFalseOrPop, failed);
    }
  }
  if (node.children.size() > 2) {
    const Label end = new_label();
    emit(Op::kJump, end);
    place(failed);
    emit(Op::kSink, 1);
    emit(Op::kPop);
    place(end);
  }
}

void ExpressionCompiler::conditional(const Node& node) {
  const Label otherwise = new_label();
  const Label end = new_label();
  expression(node[0]);
  emit(Op::kJumpIfFalse, otherwise);
  expression(node[1]);
  emit(Op::kJump, end);
  place(otherwise);
  expression(node[2]);
  place(end);
}

void ExpressionCompiler::call(const Node& node) {
  const auto arguments = std::span(node.children).subspan(1);
  expression(node[0]);
  if (arguments.empty() && node[0].is(Syntax::kName) && node[0].text == "super") {
    emit_super_arguments();
    return emit(Op::kCall, 2, -1);
  }
  const auto positional = arguments.first(
      std::find_if(arguments.begin(), arguments.end(), is_named) - arguments.begin());
  const auto named = arguments.subspan(positional.size());
  std::set<std::string_view> distinct;
  Values names;
  for (const Node& argument : named) {
    if (argument.is(Syntax::kKeyword)) {
      if (!distinct.insert(argument.text).second) {
        refuse("invalid syntax: a repeated keyword argument");
      }
      names.emplace_back(own(std::make_unique<Str>(argument.text)));
    }
  }
  if (names.size() < named.size() ||
      std::any_of(positional.begin(), positional.end(), is_starred)) {
    sequence(positional, Syntax::kList);
    dict_items(named, true);
    return emit(Op::kCallUnpacked);
  }
  for (const Node& argument : arguments) {
    expression(is_named(argument) ? argument[0] : argument);
  }
  emit(Op::kCall, count(arguments),
       names.empty() ? -1 : add_constant(own(std::make_unique<Tuple>(types().tuple, names))));
}

void ExpressionCompiler::defaults(const Node& parameters) {
  for (const Node& parameter : parameters.children) {
    if (!parameter[1].empty()) {
      expression(parameter[1]);
    }
  }
}

void ExpressionCompiler::lambda(const Node& node) {
  defaults(node[0]);
  const auto [code, index] = add_inner("<lambda>");
  ExpressionCompiler body(*code, ScopeKind::kFunction, this);
  body.declare_parameters(node[0]);
  body.declare_bindings(node[1]);
  body.expression(node[1]);
  body.finish();
  emit(Op::kMakeFunction, index);
}

// A comprehension is a function of its first iterator.
void ExpressionCompiler::comprehension(const Node& node) {
  const auto [code, index] = add_inner("<genexpr>");
  code->is_generator = node.is(Syntax::kGenerator);
  ExpressionCompiler body(*code, ScopeKind::kComprehension, this);
  for (const Node& clause : std::span(node.children).subspan(1)) {
    body.declare_target(clause[0]);
  }
  const std::int32_t result = body.new_temporary();
  body.emit(node.is(Syntax::kDictComprehension) ? Op::kBuildDict : Op::kBuildList);
  body.emit(Op::kStoreLocal, result);
  body.clauses(node, 1, result);
  body.emit(Op::kLoadLocal, result);
  if (node.is(Syntax::kSetComprehension)) {
    body.emit(Op::kListToSet);
  }
  body.finish();
  emit(Op::kMakeFunction, index);
  expression(node[1][1]);
  emit(Op::kIterate);
  emit(Op::kCall, 1, -1);
}

std::int32_t ExpressionCompiler::start_iteration(const Node& iterable) {
  const std::int32_t slot = new_temporary();
  expression(iterable);
  emit(Op::kIterate);
  emit(Op::kStoreLocal, slot);
  return slot;
}

void ExpressionCompiler::clauses(const Node& node, std::size_t clause, std::int32_t result) {
  if (clause < node.children.size()) {
    const Node& current = node[clause];
    return loop(clause == 1 ? 0 : start_iteration(current[1]), [&](Label again) {
      target(current[0]);
      for (const Node& condition : std::span(current.children).subspan(2)) {
        expression(condition);
        emit(Op::kJumpIfFalse, again);
      }
      clauses(node, clause + 1, result);
    });
  }
  if (node.is(Syntax::kGenerator)) {
    expression(node[0]);
    emit(Op::kYield);
  } else if (emit(Op::kLoadLocal, result); node.is(Syntax::kDictComprehension)) {
    expression(node[0][0]);
    expression(node[0][1]);
    emit(Op::kInsert);
  } else {
    expression(node[0]);
    emit(Op::kAppend);
  }
  emit(Op::kPop);
}

void ExpressionCompiler::yield(const Node& node) {
  if (kind_ != ScopeKind::kFunction || !code_.is_generator) {
    refuse("invalid syntax: 'yield' outside a function");
  }
  optional(node[0]);
  emit(Op::kYield);
}

}  // namespace lockstep::language
