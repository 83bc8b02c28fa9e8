#include "language/builtins/callables.h"

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"

namespace lockstep::language {
namespace {

Value call_self(Run& run, const Args& args) { return call(run, args[0], args.drop(1)); }

/// A text attribute of a function that starts as its code says, and can be set.
void define_label(ClassBuilder& builder, std::string_view name, std::string Code::* initial) {
  Str& key = Shared::str("<" + std::string(name) + ">");
  builder.property(
      name,
      [&key, initial](Run& run, const Args& args) -> Value {
        const Function& self = self_of<Function>(args);
        const Value set = run.heap().find(*self.attributes(), key);
        return set.is_present() ? set : run.str(self.code().*initial);
      },
      [&key](Run& run, const Args& args) {
        run.heap().store(*self_of<Function>(args, 1).attributes(), key, expect<Str>(args[1]));
        return Value::none();
      });
}

Value set_positional_defaults(Run& run, const Args& args) {
  const Function& self = self_of<Function>(args, 1);
  const auto* before = positional_defaults(run, self).as<Tuple>();
  if (before == nullptr || before->items().size() != expect<Tuple>(args[1]).items().size()) {
    unsupported("changing the number of a function's defaults");
  }
  run.heap().store(*self.attributes(), run.str(std::string(kNewDefaults)), args[1]);
  return Value::none();
}

void define_functions() {
  ClassBuilder function(types().function);
  define_label(function, "__name__", &Code::name);
  define_label(function, "__qualname__", &Code::qualified_name);
  function.with_dict()
      .method("__call__", call_self)
      .method("__get__",
              [](Run& run, const Args& args) -> Value {
                args.expect(2, 3);
                return args[1].is_none() ? args[0] : run.record(types().method, {args[0], args[1]});
              })
      .property(
          "__defaults__",
          [](Run& run, const Args& args) {
            return positional_defaults(run, self_of<Function>(args));
          },
          set_positional_defaults)
      .property(
          "__kwdefaults__",
          [](Run& run, const Args& args) { return keyword_defaults(run, self_of<Function>(args)); })
      .lacks("__builtins__ __closure__ __code__ __globals__ __type_params__");
  ClassBuilder(types().native_function)
      .method("__call__", call_self)
      .property("__name__", [](Run& run, const Args& args) -> Value {
        const std::string& name = self_of<NativeFunction>(args).name();
        return run.str(name.substr(name.rfind('.') + 1));
      });
}

void define_method() {
  const auto self = [](const Args& args) -> Record& {
    return expect_record(args[0], types().method);
  };
  ClassBuilder(types().method)
      .constructor(taking(3,
                          [](Run& run, const Args& args) -> Value {
                            return run.record(types().method, {args[1], args[2]});
                          }))
      .field("__func__", 0)
      .field("__self__", 1)
      .method("__call__", call_self)
      .method("__getattr__",
              [self](Run& run, const Args& args) {
                return get_attribute(run, self(args)[0], expect<Str>(args[1]));
              })
      .method("__eq__",
              [self](Run&, const Args& args) {
                const Record* other = as_record(args[1], types().method);
                return Value::boolean(other != nullptr && self(args)[0].is((*other)[0]) &&
                                      self(args)[1].is((*other)[1]));
              })
      .method("__hash__", [self](Run& run, const Args& args) {
        return hash_items(run, ValueSpan(self(args).fields()).first(1));
      });
}

void define_property() {
  ClassBuilder builder(types().property);
  builder.constructor([](Run& run, const Args& args) -> Value {
    const auto [type, get, set, erase, doc] = args.bind({"cls", "fget?", "fset?", "fdel?", "doc?"});
    const Value none = Value::none();
    return run.record(types().property,
                      {get.or_else(none), set.or_else(none), erase.or_else(none)});
  });
  constexpr std::array<std::string_view, 3> kDecorators = {"getter", "setter", "deleter"};
  constexpr std::array<std::string_view, 3> kFields = {"fget", "fset", "fdel"};
  for (std::size_t i = 0; i < kFields.size(); ++i) {
    builder.field(kFields[i], i);
    builder.method(kDecorators[i], taking(2, [i](Run& run, const Args& args) -> Value {
                     Values accessors = expect_record(args[0], types().property).fields();
                     accessors[i] = args[1];
                     return run.record(types().property, std::move(accessors));
                   }));
  }
  builder.method("__get__", [](Run& run, const Args& args) {
    args.expect(2, 3);
    return bind_member(run, expect_record(args[0], types().property),
                       args[1].is_none() ? Value() : args[1], type_of(args[1]));
  });
}

ClassBuilder define_wrapper(Class& type) {
  return ClassBuilder(type)
      .constructor(taking(
          2, [&type](Run& run, const Args& args) -> Value { return run.record(type, {args[1]}); }))
      .field("__func__", 0);
}

}  // namespace

std::string function_name(Run& run, const Function& function) {
  const auto* set = run.heap().find(*function.attributes(), "<__name__>").as<Str>();
  return set != nullptr ? set->text() : function.code().name;
}

Value positional_defaults(Run& run, const Function& function) {
  if (const Value assigned = run.heap().find(*function.attributes(), kNewDefaults);
      assigned.is_present()) {
    return assigned;
  }
  const Signature& signature = function.code().signature;
  Values defaults;
  for (std::size_t i = 0; i < signature.defaulted.size(); ++i) {
    if (signature.defaulted[i] < signature.positional) {
      defaults.push_back(function.defaults()[i]);
    }
  }
  return defaults.empty() ? Value::none() : run.tuple(std::move(defaults));
}

Value keyword_defaults(Run& run, const Function& function) {
  const Code& code = function.code();
  if (const Value made = run.heap().find(*function.attributes(), kKeywordDefaults);
      made.is_present()) {
    return made;
  }
  Dict* defaults = nullptr;
  for (std::size_t i = 0; i < code.signature.defaulted.size(); ++i) {
    if (const std::size_t slot = code.signature.defaulted[i]; slot >= code.signature.positional) {
      defaults = defaults == nullptr ? &run.dict() : defaults;
      run.heap().store(*defaults, run.str(code.locals[slot]), function.defaults()[i]);
    }
  }
  if (defaults == nullptr) {
    return Value::none();
  }
  run.heap().store(*function.attributes(), run.str(std::string(kKeywordDefaults)), *defaults);
  return *defaults;
}

void define_callable_types() {
  types().function.traits.binds_self = types().partial_method.traits.binds_self = true;
  define_functions();
  define_method();
  define_property();
  ClassBuilder(types().partial_method)
      .property("__name__",
                [](Run& run, const Args& args) {
                  return get_attribute(run, expect_record(args[0], types().partial_method)[1],
                                       "__name__");
                })
      .method("__call__", [](Run& run, const Args& args) {
        const Record& self = expect_record(args[0], types().partial_method);
        return call_with_self(run, self[0], self[1], args.drop(1));
      });
  define_wrapper(types().class_method);
  define_wrapper(types().static_method).method("__call__", [](Run& run, const Args& args) {
    return call(run, expect_record(args[0], types().static_method)[0], args.drop(1));
  });
}

}  // namespace lockstep::language
