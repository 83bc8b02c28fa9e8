#include <algorithm>

#include "reference_engine/bindings/python.h"

// The `__torch_function__` layer: the first that a call from Python meets.
namespace lockstep::reference {
namespace {

using language::NativeFunction;
using language::Shared;
using language::Str;
using language::Tuple;

constexpr language::Key kProtocol = "__torch_function__";

Str& mode_key() {
  static Str& key = Shared::str("torch function modes");
  return key;
}

Value default_protocol() { return Shared::members(tensor_class()).find(kProtocol); }

/// Calls `func(*args, **kwargs)` from the arguments of a protocol method, with overrides off.
Value call_disabled(Run& run, Value function, Value arguments, Value keywords) {
  const ScopedValue disabled(runtime_of(run).modes.torch_function, false);
  return call_unpacked(run, function, arguments.is_given() ? collect(run, arguments) : Values(),
                       keywords.is_given() ? &expect<language::Dict>(keywords) : nullptr);
}

Value disabled_protocol() {
  static const Value kFunction =
      Shared::function("torch._C._disabled_torch_function_impl", [](Run& run, const PyArgs& args) {
        args.expect(2, 4);
        return call_disabled(run, args[0], args[2], args[3]);
      });
  return kFunction;
}

bool overrides_functions(Run& run, Value value) {
  if (!value.is_object()) return false;
  const Class& type = value.object()->type();
  if (type.is_shared()) return false;
  const Value protocol = find_member(run, type, kProtocol);
  if (protocol.is_absent() || protocol.is(disabled_protocol())) return false;
  // Defining `__torch_dispatch__` switches the inherited protocol off.
  return !protocol.is(default_protocol()) || !defines_torch_dispatch(run, type);
}

/// The arguments that could override a call: tensors, or other objects, alone or in a sequence.
Values candidates_among(Run& run, const PyArgs& args) {
  Values candidates;
  const auto consider = [&](Value value) {
    if (value.is_object() && !value.object()->type().is_shared()) candidates.push_back(value);
  };
  const auto look_into = [&](Value value) {
    consider(value);
    if (const auto* tuple = value.as<Tuple>()) std::ranges::for_each(tuple->items(), consider);
    if (const auto* list = value.as<language::List>())
      std::ranges::for_each(run.heap().items(*list), consider);
  };
  std::ranges::for_each(args.positional, look_into);
  for (const language::Keyword& keyword : args.keywords) look_into(keyword.value);
  return candidates;
}

Value convert_result(Run& run, Value result, Class& type) {
  const Run::Nested nested(run);
  if (result.as<TensorObject>() != nullptr) {
    return has_type(result, type) ? result : call_method(run, result, "as_subclass", {type});
  }
  if (!is_tuple_or_list(result)) return result;
  Values items = collect(run, result);
  for (Value& item : items) item = convert_result(run, item, type);
  if (result.as<Tuple>() == nullptr) return run.list(std::move(items));
  return run.make<Tuple>(type_of(result), std::move(items));
}

/// `Tensor.__torch_function__`: runs the function, and gives its results the subclass.
Value keep_subclass(Run& run, const PyArgs& args) {
  const auto [cls, function, types, arguments, keywords] =
      args.bind({"cls", "func", "types", "args?", "kwargs?"});
  auto& type = expect<Class>(cls);
  for (const Value other : collect(run, types)) {
    if (!is_subclass(run, type, other)) return language::not_implemented();
  }
  const Value result = call_disabled(run, function, arguments, keywords);
  const auto* native = function.as<NativeFunction>();
  const bool stays = native != nullptr && (native->name() == "Tensor.grad.__get__" ||
                                           native->name() == "Tensor._base.__get__");
  return stays || &type == &tensor_class() ? result : convert_result(run, result, type);
}

Class& disabler_class(std::string_view name) {
  Str& saved = Shared::str("<was enabled>");
  return ClassBuilder(name)
      .plain()
      .method("__enter__",
              [&saved](Run& run, const PyArgs& args) {
                if (ModeStack(run, mode_key()).top().is_present()) {
                  language::unsupported("disabling __torch_function__ under a mode");
                }
                const bool was = std::exchange(runtime_of(run).modes.torch_function, false);
                set_attribute_plainly(run, args[0], saved, Value::boolean(was));
                return Value::none();
              })
      .method("__exit__",
              [&saved](Run& run, const PyArgs& args) {
                runtime_of(run).modes.torch_function = get_attribute(run, args[0], saved).as_bool();
                return Value::none();
              })
      .type();
}

}  // namespace

Value ModeStack::top() const {
  const auto* stack = run_.heap().find(run_.module_state(), key_).as<Tuple>();
  return stack != nullptr ? stack->items()[0] : Value();
}

void ModeStack::push(Value mode) const {
  const Value rest = run_.heap().find(run_.module_state(), key_).or_else(Value::none());
  run_.heap().store(run_.module_state(), key_, run_.tuple({mode, rest}));
}

Value ModeStack::pop() const {
  const auto* stack = run_.heap().find(run_.module_state(), key_).as<Tuple>();
  if (stack == nullptr) raise(Error::kRuntimeError, "trying to pop from empty mode stack");
  run_.heap().store(run_.module_state(), key_, stack->items()[1]);
  return stack->items()[0];
}

Value ModeStack::without_top(const std::function<Value(Value)>& body) const {
  // A mode sees eager calls one by one, which a compiled graph would hide from it.
  run_.heap().leave("a call under a mode");
  const Value mode = pop();
  try {
    const Value result = body(mode);
    push(mode);
    return result;
  } catch (...) {
    push(mode);
    throw;
  }
}

void ModeStack::make_context_manager(ClassBuilder& type, Str& key) {
  type.plain()
      .method("__enter__",
              [&key](Run& run, const PyArgs& args) {
                ModeStack(run, key).push(args[0]);
                return args[0];
              })
      .method("__exit__", [&key](Run& run, const PyArgs&) {
        ModeStack(run, key).pop();
        return Value::none();
      });
}

Values overriding_arguments(const Values& candidates, const std::function<bool(Value)>& overrides) {
  Values chosen;
  for (const Value value : candidates) {
    const auto same_class = [&](Value other) { return &type_of(other) == &type_of(value); };
    if (std::ranges::any_of(chosen, same_class) || !overrides(value)) continue;
    const auto is_base = [&](Value other) { return has_type(value, type_of(other)); };
    chosen.insert(std::ranges::find_if(chosen, is_base), value);
  }
  return chosen;
}

Value ask_overriders(Run& run, const Values& overriders, const language::Key& protocol,
                     const std::array<Value, 4>& arguments) {
  const PyArgs args{language::ValueSpan(arguments).first(arguments[3].is_present() ? 4 : 3)};
  for (const Value overrider : overriders) {
    const Value result = call(run, get_attribute(run, overrider, protocol), args);
    if (!result.is(language::not_implemented())) return result;
  }
  raise(Error::kTypeError, "Multiple dispatch failed: all handlers returned NotImplemented");
}

Value types_of(Run& run, const Values& values) {
  Values types;
  for (const Value value : values) types.emplace_back(type_of(value));
  return run.tuple(std::move(types));
}

Value try_overrides(Run& run, Value function, const PyArgs& args) {
  Values overriders = candidates_among(run, args);
  if (!overriders.empty() && runtime_of(run).modes.torch_function) {
    overriders = overriding_arguments(overriders,
                                      [&](Value each) { return overrides_functions(run, each); });
  } else {
    overriders.clear();
  }
  const ModeStack modes(run, mode_key());
  const bool has_mode = modes.top().is_present();
  if (!has_mode && overriders.empty()) return {};

  const std::array<Value, 4> arguments{
      function, types_of(run, overriders),
      run.tuple({args.positional.begin(), args.positional.end()}),
      args.keywords.empty() ? Value() : keywords_to_dict(run, args)};
  if (!has_mode) return ask_overriders(run, overriders, kProtocol, arguments);
  return modes.without_top(
      [&](Value mode) { return ask_overriders(run, {mode}, kProtocol, arguments); });
}

Value overridable(std::string name, Native body, bool binds_self) {
  // An override is told which function was called, so the function must know itself.
  auto self = std::make_shared<Value>();
  *self = Shared::function(
      std::move(name),
      [self, body = guarded(std::move(body))](Run& run, const PyArgs& args) {
        const Value overridden = try_overrides(run, *self, args);
        return overridden.is_present() ? overridden : body(run, args);
      },
      binds_self);
  return *self;
}

void tensor_method(std::string_view name, Native body) {
  Shared::define(tensor_class(), name,
                 overridable("Tensor." + std::string(name), std::move(body), true));
}

void tensor_property(std::string_view name, Native getter, Native setter) {
  const std::string prefix = "Tensor." + std::string(name);
  const Value write =
      setter ? overridable(prefix + ".__set__", std::move(setter), false) : Value::none();
  Shared::define(tensor_class(), name,
                 Shared::make<language::Record>(
                     language::types().property,
                     Values{overridable(prefix + ".__get__", std::move(getter), false), write,
                            Value::none()}));
}

void torch_function(language::ModuleBuilder module, std::string_view name, Native body) {
  const std::string owner = expect<Str>(module.get("__name__")).text();
  module.constant(name, overridable(owner + "." + std::string(name), std::move(body), false));
}

void install_torch_function(Library& library) {
  ClassBuilder(tensor_class()).class_method(kProtocol.text(), keep_subclass);
  ClassBuilder(parameter_class()).constant(kProtocol.text(), disabled_protocol());
  library.module("torch._C")
      .constant("_disabled_torch_function_impl", disabled_protocol())
      .type(disabler_class("torch._C.DisableTorchFunctionSubclass"))
      .type(disabler_class("torch._C.DisableTorchFunction"));
  ClassBuilder mode("torch.overrides.TorchFunctionMode");
  ModeStack::make_context_manager(mode, mode_key());
  library.module("torch.overrides").type(mode.type());
}

}  // namespace lockstep::reference
