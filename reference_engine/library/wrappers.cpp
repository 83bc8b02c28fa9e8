#include "reference_engine/library/wrappers.h"

#include "language/builtins/helpers.h"
#include "reference_engine/nn/module.h"

namespace lockstep::reference {
namespace {

using language::Args;
using language::Class;
using language::ClassBuilder;
using language::expect;
using language::Record;
using language::Run;
using language::Str;
using language::Value;

enum Field : std::uint8_t { kCallable, kEntry };

Class& function_wrapper_class();
Class& module_wrapper_class();

const Record* as_wrapper(Value value) {
  const Class& type = type_of(value);
  return &type == &function_wrapper_class() || &type == &module_wrapper_class() ? value.as<Record>()
                                                                                : nullptr;
}

Value field(const Args& args, Field which) {
  const Record* wrapper = as_wrapper(args[0]);
  if (wrapper == nullptr) refuse_argument(args[0]);
  return (*wrapper)[which];
}

ClassBuilder forwarding_class(ClassBuilder builder) {
  for (const char* name :
       {"__setattr__", "__delattr__", "__getitem__", "__setitem__", "__iter__"}) {
    builder.method(name, [name](Run& run, const Args& args) {
      const Value result = call_special(run, field(args, kCallable), name, args.drop(1));
      if (result.is_absent()) reject_operation(field(args, kCallable), name);
      return result;
    });
  }
  return builder
      .method(
          "__call__",
          [](Run& run, const Args& args) { return call(run, field(args, kEntry), args.drop(1)); })
      .method("__getattr__",
              [](Run& run, const Args& args) {
                return get_attribute(run, field(args, kCallable), expect<Str>(args[1]));
              })
      .method("__len__",
              [](Run& run, const Args& args) {
                return Value::integer(length(run, field(args, kCallable)));
              })
      .method("__bool__", [](Run& run, const Args& args) {
        return Value::boolean(truth(run, field(args, kCallable)));
      });
}

Class& function_wrapper_class() {
  static Class& type = []() -> Class& {
    Class& made = forwarding_class(ClassBuilder("function")).type();
    made.traits.binds_self = true;
    return made;
  }();
  return type;
}

// It is a Module, so that another can hold it, but the wrapped module's own methods must win.
Class& module_wrapper_class() {
  static Class& type = []() -> Class& {
    Class& module = nn::module_class();
    ClassBuilder builder("torch._dynamo.eval_frame.OptimizedModule", {&module});
    for (const auto& entry : language::Shared::members(module)) {
      if (Str& name = *entry.key.as<Str>(); !name.text().starts_with("__")) {
        builder.property(name.text(), [&name](Run& run, const Args& args) {
          return get_attribute(run, field(args, kCallable), name);
        });
      }
    }
    Class& made = forwarding_class(builder).field("_orig_mod", kCallable).type();
    made.traits.subclassable = made.traits.plain = false;
    return made;
  }();
  return type;
}

}  // namespace

Value make_compiled_wrapper(Run& run, Value callable, Value entry) {
  if (!nn::is_module(callable)) return run.record(function_wrapper_class(), {callable, entry});
  Record& wrapper = run.record(module_wrapper_class(), {callable, entry});
  Run::share_attributes(wrapper, *callable.object()->attributes());
  return wrapper;
}

Value unwrap(Value value) {
  while (const Record* wrapper = as_wrapper(value)) value = (*wrapper)[kCallable];
  return value;
}

}  // namespace lockstep::reference
