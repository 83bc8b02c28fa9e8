#include "language/vm/emitter.h"

#include "language/objects/errors.h"

namespace lockstep::language {
namespace {

constexpr std::size_t kMaxCodeBytes = 64 << 20;
constexpr std::size_t kUsualLength = 16;  // in instructions
constexpr std::int32_t kMembersSlot = 0;  // The parameter of a class body.
constexpr std::int32_t kClassCellSlot = 1;

Op shifted(Op op, int by) { return static_cast<Op>(static_cast<int>(op) + by); }

}  // namespace

Emitter::Emitter(Code& code, ScopeKind kind, Emitter* outer)
    : code_(code), kind_(kind), outer_(outer), root_(outer == nullptr ? this : outer->root_) {
  code.instructions.reserve(kUsualLength);
  code.constants.reserve(kUsualLength / 2);
  code.owned.reserve(kUsualLength / 2);
  if (outer != nullptr) {
    line_ = outer->line_;
    class_name_ = kind == ScopeKind::kClass ? code.name : outer->class_name_;
  }
  if (kind == ScopeKind::kClass || kind == ScopeKind::kComprehension) {
    new_temporary();
    code.signature = {.positional_only = 1, .positional = 1, .named = 1};
  }
  if (kind == ScopeKind::kClass) {
    code.cells.push_back(add_local("__class__"));
  }
}

void Emitter::refuse(const std::string& construct) const { throw Unsupported(construct, line_); }

// Nested `finally` blocks multiply, so the source's size is no bound.
void Emitter::grow(std::size_t bytes) {
  root_->size_ += bytes;
  if (root_->size_ > kMaxCodeBytes) {
    refuse("a statement that compiles to more than " + std::to_string(kMaxCodeBytes) + " bytes");
  }
}

Value Emitter::own(std::unique_ptr<Object> object) {
  const auto* text = Value(*object).as<Str>();
  grow(sizeof(Str) + (text == nullptr ? 0 : text->text().size()));
  return *code_.owned.emplace_back(std::move(object));
}

void Emitter::emit(Op op, std::int32_t a, std::int32_t b) {
  grow(sizeof(Instruction));
  code_.instructions.push_back({op, a, b, handler_, line_});
}

void Emitter::emit(Op load, Access access, std::int32_t a) {
  emit(shifted(load, static_cast<int>(access)), a);
}

std::int32_t Emitter::add_constant(Value value) {
  code_.constants.push_back(value);
  return static_cast<std::int32_t>(code_.constants.size() - 1);
}

std::int32_t Emitter::add_text(std::string text) {
  return add_constant(own(std::make_unique<Str>(std::move(text))));
}

Emitter::Label Emitter::new_label() {
  labels_.push_back(-1);
  return static_cast<Label>(labels_.size() - 1);
}

void Emitter::place(Label label) {
  labels_[label] = static_cast<std::int32_t>(code_.instructions.size());
}

std::int32_t Emitter::add_local(const std::string& name) {
  code_.locals.push_back(name);
  holds_cell_.push_back(false);
  return static_cast<std::int32_t>(code_.locals.size() - 1);
}

std::int32_t Emitter::new_temporary() { return add_local(""); }

void Emitter::clear_temporary(std::int32_t slot) {
  emit_constant(Value::none());
  emit(Op::kStoreLocal, slot);
}

std::string Emitter::mangle(const std::string& name) const {
  const std::size_t stem = class_name_.find_first_not_of('_');
  if (stem == std::string::npos || !name.starts_with("__") || name.ends_with("__")) {
    return name;
  }
  return "_" + class_name_.substr(stem) + name;
}

void Emitter::bind(const std::string& name) {
  const std::string mangled = mangle(name);
  if (!variables_.contains(mangled)) {
    variables_[mangled] = kind_ == ScopeKind::kClass
                              ? Variable{Binding::kMember}
                              : Variable{Binding::kLocal, add_local(mangled)};
  }
}

void Emitter::declare_parameters(const Node& parameters) {
  Signature& signature = code_.signature;
  std::vector<std::string> gathering;
  bool keyword_only = false;
  for (const Node& parameter : parameters.children) {
    const std::string& text = parameter.text;
    const bool is_named = text[0] != '*' && text != "/";
    const bool needs_default = !keyword_only && !signature.defaulted.empty();
    if (signature.gathers_keywords || (is_named && needs_default && parameter[1].empty()) ||
        (!is_named && keyword_only && !text.starts_with("**"))) {
      refuse("invalid syntax: parameters out of order");
    }
    if (is_named) {
      if (!parameter[1].empty()) {
        signature.defaulted.push_back(signature.named);
      }
      bind(text);
      ++signature.named;
      signature.positional += keyword_only ? 0 : 1;
    } else if (text == "/") {
      signature.positional_only = signature.named;
    } else if (keyword_only = true; text != "*") {
      (text.starts_with("**") ? signature.gathers_keywords : signature.gathers_positional) = true;
      gathering.push_back(text.substr(text.find_first_not_of('*')));
    }
  }
  for (const std::string& name : gathering) {
    bind(name);
  }
  if (code_.locals.size() != signature.named + gathering.size()) {
    refuse("invalid syntax: a repeated parameter");
  }
}

void Emitter::declare_target(const Node& target) {
  if (target.is(Syntax::kName)) {
    bind(target.text);
  } else if (target.is(Syntax::kTuple) || target.is(Syntax::kList) || target.is(Syntax::kStarred)) {
    for (const Node& part : target.children) {
      declare_target(part);
    }
  }
}

void Emitter::declare_outer(const Node& statement) {
  line_ = statement.span.line;
  for (const Node& variable : statement.children) {
    const std::string name = mangle(variable.text);
    const Binding binding = statement.is(Syntax::kGlobal) ? Binding::kGlobal : Binding::kFree;
    const Variable outer{binding, binding == Binding::kFree ? capture(name) : 0};
    if (variables_.try_emplace(name, outer).first->second.binding != binding || outer.slot < 0) {
      refuse("invalid syntax: the declaration of " + name);
    }
  }
}

void Emitter::declare_bindings(const Node& node) {
  std::span<const Node> inside = node.children;
  switch (node.kind) {
    case Syntax::kGlobal:
    case Syntax::kNonlocal:
      return declare_outer(node);
    case Syntax::kAssign:
    case Syntax::kDelete:
      for (const Node& target : inside.first(inside.size() - (node.is(Syntax::kAssign) ? 1 : 0))) {
        declare_target(target);
      }
      break;
    case Syntax::kAugmentedAssign:
    case Syntax::kAnnotatedAssign:
    case Syntax::kFor:
    case Syntax::kNamed:
      declare_target(node[0]);
      break;
    case Syntax::kWithItem:
    case Syntax::kHandler:
      declare_target(node[1]);
      break;
    case Syntax::kAlias:
      return bind(node[0].empty() ? node.text.substr(0, node.text.find('.')) : node[0].text);
    case Syntax::kFunction:
    case Syntax::kClass:
      bind(node.text);
      [[fallthrough]];
    case Syntax::kLambda:
      inside = inside.first(inside.size() - 1);
      break;
    case Syntax::kYield:
    case Syntax::kYieldFrom:
      code_.is_generator = kind_ == ScopeKind::kFunction;
      break;
    default:
      break;
  }
  for (const Node& child : inside) {
    declare_bindings(child);
  }
}

std::int32_t Emitter::capture(const std::string& name) {
  if (const auto known = captured_.find(name); known != captured_.end()) {
    return known->second;
  }
  const std::int32_t outer_slot = outer_ == nullptr ? -1 : outer_->share(name);
  if (outer_slot < 0) {
    return -1;
  }
  const std::int32_t slot = add_local(name);
  holds_cell_[slot] = true;
  code_.captures.push_back({static_cast<std::size_t>(outer_slot), static_cast<std::size_t>(slot)});
  return captured_[name] = slot;
}

std::int32_t Emitter::share(const std::string& name) {
  if (kind_ == ScopeKind::kClass) {
    return name == "__class__" ? kClassCellSlot : capture(name);
  }
  const auto found = variables_.find(name);
  if (found == variables_.end()) {
    return capture(name);
  }
  const Variable variable = found->second;
  if (variable.binding == Binding::kGlobal) {
    return -1;
  }
  if (!holds_cell_[variable.slot]) {
    holds_cell_[variable.slot] = true;
    code_.cells.push_back(variable.slot);
  }
  return variable.slot;
}

void Emitter::emit_member(Access access, const std::string& name, bool is_bound_here) {
  if (access != Access::kLoad) {
    emit(Op::kLoadLocal, kMembersSlot);
    emit_text(name);
    return emit(Op::kLoadItem, access);
  }
  const Label found = new_label();
  emit(Op::kJumpIfMember, found, add_text(name));
  if (const std::int32_t slot = is_bound_here ? -1 : capture(name); slot >= 0) {
    emit(Op::kLoadLocal, slot);
  } else {
    emit(Op::kLoadGlobal, add_text(name));
  }
  place(found);
}

void Emitter::emit_variable(Access access, const std::string& name) {
  const std::string mangled = mangle(name);
  const auto found = variables_.find(mangled);
  const bool is_known = found != variables_.end();
  if (kind_ == ScopeKind::kClass && (!is_known || found->second.binding == Binding::kMember)) {
    return emit_member(access, mangled, is_known);
  }
  const bool is_global = is_known && found->second.binding == Binding::kGlobal;
  const std::int32_t slot = is_known ? found->second.slot : capture(mangled);
  if (is_global || slot < 0) {
    emit(Op::kLoadGlobal, access, add_text(mangled));
  } else {
    emit(Op::kLoadLocal, access, slot);  // finish() knows whether it is a cell.
  }
}

void Emitter::emit_super_arguments() {
  const std::int32_t slot = kind_ == ScopeKind::kFunction ? capture("__class__") : -1;
  if (slot < 0 || code_.signature.positional == 0) {
    refuse("super() outside a method");
  }
  emit(Op::kLoadLocal, slot);
  emit(Op::kLoadLocal, 0);
}

std::string Emitter::qualify(const std::string& name) const {
  if (kind_ == ScopeKind::kModule) {
    return name;
  }
  // CPython gives a comprehension no scope of its own, unless it is a generator.
  if (kind_ == ScopeKind::kComprehension && !code_.is_generator) {
    return outer_->qualify(name);
  }
  return code_.qualified_name + (kind_ == ScopeKind::kFunction ? ".<locals>." : ".") + name;
}

std::pair<Code*, std::int32_t> Emitter::add_inner(const std::string& name) {
  Code& inner = *code_.inner.emplace_back(std::make_unique<Code>());
  grow(sizeof(Code) + code_.qualified_name.size());
  inner.name = name;
  inner.qualified_name = qualify(name);
  return {&inner, static_cast<std::int32_t>(code_.inner.size() - 1)};
}

void Emitter::finish() {
  emit(Op::kReturn);
  for (Instruction& instruction : code_.instructions) {
    const Op op = instruction.op;
    if (op >= Op::kJump && op <= Op::kNext) {
      instruction.a = labels_[instruction.a];
    } else if (op >= Op::kLoadLocal && op <= Op::kDeleteLocal && holds_cell_[instruction.a]) {
      instruction.op = shifted(op, 3);
    }
    if (instruction.handler != kNoHandler) {
      instruction.handler = labels_[instruction.handler];
    }
  }
}

void Emitter::finish_class() {
  emit(Op::kLoadLocal, kClassCellSlot);
  finish();
}

}  // namespace lockstep::language
