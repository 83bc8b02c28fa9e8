// `object`, `type`, `super`, modules, and the functions that work on any object.

#include <fmt/core.h>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/runtime/classes.h"
#include "language/vm/frame.h"

namespace lockstep::language {
namespace {

bool overrides(Run& run, const Class& type, const Key& name) {
  return !find_member(run, type, name).is(Shared::members(types().object).find(name));
}

bool has_arguments(const Args& args) { return args.size() > 1 || !args.keywords.empty(); }

Value new_object(Run& run, const Args& args) {
  Class& type = *args[0].as<Class>();
  if (!type.traits.plain) {
    unsupported("making a " + type.name() + " this way");
  }
  if (has_arguments(args) &&
      (overrides(run, type, "__new__") || !overrides(run, type, "__init__"))) {
    reject_operation(run.instance(type), "arguments");
  }
  return run.instance(type);
}

Value init_object(Run& run, const Args& args) {
  const Class& type = type_of(args[0]);
  if (has_arguments(args) &&
      (overrides(run, type, "__init__") || !overrides(run, type, "__new__"))) {
    reject_operation(args[0], "arguments to __init__");
  }
  return Value::none();
}

Value not_equal(Run& run, const Args& args) {
  args.expect(2, 2);
  const Value same = call_special(run, args[0], "__eq__", {args[1]});
  return same.is(not_implemented()) ? same : Value::boolean(!truth(run, same));
}

Value identity_number(Value value) {
  if (!value.is_object()) {
    refuse_argument(value);
  }
  const Object& object = *value.object();
  return Value::count(object.is_shared() ? reinterpret_cast<std::uintptr_t>(&object)
                                         : object.serial());
}

const Class* first_native_base(const Class& type) {
  for (const Class* base : type.mro()) {
    if (base->is_shared()) {
      return base;
    }
  }
  return nullptr;
}

Value class_of(Run& /*run*/, const Args& args) { return type_of(args[0]); }

Value set_class(Run& run, const Args& args) {
  args.expect(2, 2);
  const Class& old_type = type_of(args[0]);
  auto& type = expect<Class>(args[1]);
  if (old_type.is_shared() || type.is_shared() || old_type.traits.only_slots ||
      type.traits.only_slots || !old_type.traits.plain || !type.traits.plain ||
      first_native_base(old_type) != first_native_base(type)) {
    unsupported("assigning __class__ between these classes");
  }
  run.heap().set_type(*args[0].object(), type);
  return Value::none();
}

Value instance_dict(Run& run, const Args& args) {
  const Class& type = type_of(args[0]);
  if (args[0].as<Class>() || args[0].as<Function>() || &type == &types().module ||
      find_member(run, type, "__slots__").is_present() ||
      (!type.traits.instances_have_dict && !type.is_fully_known())) {
    unsupported("the __dict__ of a " + type.name());
  }
  if (!args[0].is_object() || args[0].object()->attributes() == nullptr) {
    raise(Error::kAttributeError, "the object has no __dict__");
  }
  return *args[0].object()->attributes();
}

Str& attribute_name(Value value) {
  Str* name = value.as<Str>();
  if (name == nullptr) {
    raise(Error::kTypeError, "an attribute's name must be a string");
  }
  if (is_hidden_name(name->text())) {
    unsupported("the attribute name " + name->text());
  }
  return *name;
}

Value format_object(Run& run, const Args& args) {
  args.expect(2, 2);
  if (!text_of(args[1]).empty()) {
    reject_operation(args[0], "a format specification");
  }
  return run.str(to_str(run, args[0]));
}

void define_object() {
  ClassBuilder builder(types().object);
  define_comparisons(builder, [](Run&, Comparison op, Value self, Value other) {
    return op == Comparison::kEqual && self.is(other) ? Value::boolean(true) : not_implemented();
  });
  builder.constructor(new_object)
      .method("__init__", init_object)
      .class_method("__init_subclass__", returning(Value::none()))
      .method("__ne__", not_equal)
      .method("__hash__", [](Run&, const Args& args) { return identity_number(args[0]); })
      .method("__repr__",
              [](Run&, const Args& args) -> Value {
                unsupported("the repr of a " + type_of(args[0]).name());
              })
      .method("__str__",
              [](Run& run, const Args& args) -> Value { return run.str(to_repr(run, args[0])); })
      .method("__format__", format_object)
      .method("__getattribute__",
              [](Run& run, const Args& args) {
                args.expect(2, 2);
                return get_attribute_plainly(run, args[0], attribute_name(args[1]));
              })
      .method("__setattr__",
              [](Run& run, const Args& args) {
                args.expect(3, 3);
                set_attribute_plainly(run, args[0], attribute_name(args[1]), args[2]);
                return Value::none();
              })
      .method("__delattr__",
              [](Run& run, const Args& args) {
                args.expect(2, 2);
                delete_attribute_plainly(run, args[0], attribute_name(args[1]));
                return Value::none();
              })
      .property("__class__", class_of, set_class)
      .property("__dict__", instance_dict)
      .property("__weakref__", refusing("__weakref__"),
                [](Run&, const Args&) -> Value {
                  raise(Error::kAttributeError, "__weakref__ is not writable");
                })
      .lacks(
          "__annotations__ __dir__ __doc__ __firstlineno__ __getstate__ __module__ __reduce__ "
          "__reduce_ex__ __sizeof__ __static_attributes__ __subclasshook__");
}

Value class_tuple(Run& run, const std::vector<Class*>& classes) {
  Values items;
  for (Class* type : classes) {
    // Ours may leave out a private base that the real one has.
    if (type->is_shared() && type->module() != "builtins" && classes.size() > 1) {
      unsupported("the ancestors of " + type->name());
    }
    items.emplace_back(*type);
  }
  return run.tuple(std::move(items));
}

Value call_type(Run& run, const Args& args) {
  if (args.size() == 2) {
    args.expect(2, 2);
    return type_of(args[1]);
  }
  args.expect(4, 4);
  return make_class(run, expect<Str>(args[1]), expect<Tuple>(args[2]).items(),
                    expect<Dict>(args[3]));
}

Dict& writable_members(const Args& args) {
  const auto& type = expect<Class>(args[0]);
  Str& name = attribute_name(args[1]);
  check_member_name(name);
  if (type.is_shared() || name.text() == "__name__" || name.text() == "__qualname__") {
    unsupported(fmt::format("changing {}.{}", type.name(), name.text()));
  }
  return *type.attributes();
}

Native class_text(const std::string& (*read)(const Class&)) {
  return
      [read](Run& run, const Args& args) -> Value { return run.str(read(self_of<Class>(args))); };
}

void define_type() {
  ClassBuilder(types().type)
      .constructor(call_type)
      .method("__call__",
              [](Run& run, const Args& args) {
                return call(run, expect<Class>(args[0]), args.drop(1));
              })
      .property("__name__", class_text([](const Class& it) -> auto& { return it.name(); }))
      .property("__module__", class_text([](const Class& it) -> auto& { return it.module(); }))
      .property("__qualname__",
                class_text([](const Class& it) -> auto& { return it.qualified_name; }))
      .property("__class__", class_of)
      .property("__dict__", refusing("the __dict__ of a class"))
      .property(
          "__bases__",
          [](Run& run, const Args& args) { return class_tuple(run, self_of<Class>(args).bases()); })
      .property(
          "__mro__",
          [](Run& run, const Args& args) { return class_tuple(run, self_of<Class>(args).mro()); })
      .method("__repr__",
              [](Run& run, const Args& args) -> Value {
                const Class& type = self_of<Class>(args);
                const std::string prefix = type.module() == "builtins" ? "" : type.module() + ".";
                return run.str(fmt::format("<class '{}{}'>", prefix, type.qualified_name));
              })
      .method("__setattr__",
              [](Run& run, const Args& args) {
                args.expect(3, 3);
                Dict& members = writable_members(args);
                run.heap().store(members, attribute_name(args[1]), args[2]);
                return Value::none();
              })
      .method("__delattr__",
              [](Run& run, const Args& args) {
                args.expect(2, 2);
                Dict& members = writable_members(args);
                if (!run.heap().erase(members, attribute_name(args[1]))) {
                  raise(Error::kAttributeError, "the class has no such attribute");
                }
                return Value::none();
              })
      .method("__getitem__", refusing("subscripting a class"))
      .method("__iter__", refusing("iterating over a class"))
      .lacks(
          "__abstractmethods__ __base__ __basicsize__ __dictoffset__ __flags__ __instancecheck__ "
          "__itemsize__ __or__ __prepare__ __ror__ __subclasscheck__ __subclasses__ "
          "__text_signature__ __type_params__ __weakrefoffset__ mro");
}

Value make_super(Run& run, const Args& args) {
  args.expect(3, 3);
  const auto& after = expect<Class>(args[1]);
  const auto* self_as_class = args[2].as<Class>();
  if (!has_type(args[2], after) && (!self_as_class || !self_as_class->derives_from(after))) {
    raise(Error::kTypeError, "super(type, obj): obj must be an instance or subtype of type");
  }
  return run.record(types().super, {args[1], args[2]});
}

Value builtin_getattr(Run& run, const Args& args) {
  args.expect(2, 3);
  Str& name = attribute_name(args[1]);
  return args.size() == 2 ? get_attribute(run, args[0], name)
                          : find_attribute(run, args[0], name).or_else(args[2]);
}

// Our hashes are not CPython's, so a program may only hand one back from `__hash__`.
Value builtin_hash(Run& run, const Args& args) {
  args.expect(1, 1);
  const auto code = static_cast<std::int64_t>(hash(run, args[0]));
  if (run.frame == nullptr || run.frame->code->name != "__hash__") {
    unsupported("hash() outside __hash__");
  }
  return Value::integer(code);
}

Value builtin_print(Run& run, const Args& args) {
  const auto [separator, end, flush] = Args{{}, args.keywords}.bind({"*sep?", "*end?", "*flush?"});
  run.heap().leave("print");
  std::string line;
  for (const Value& item : args.positional) {
    if (&item != args.positional.data()) {
      line += separator.is_given() ? to_str(run, expect<Str>(separator)) : " ";
    }
    // Output is never compared, so a tensor need not be printed as PyTorch prints it.
    const bool is_foreign = item.is_object() && item.object()->layout() == Layout::kForeign;
    line += is_foreign && type_of(item).is_shared() ? type_of(item).name() : to_str(run, item);
  }
  line += end.is_given() ? to_str(run, expect<Str>(end)) : "\n";
  run.charge_bytes(std::ssize(line));
  run.output += line;
  return Value::none();
}

}  // namespace

void define_object_types() {
  define_object();
  define_type();
  ClassBuilder(types().super).constructor(make_super);
  ClassBuilder(types().none).method("__repr__", returning(Shared::str("None"))).lacks("__bool__");
  ClassBuilder(types().ellipsis).method("__repr__", returning(Shared::str("Ellipsis"))).lacks("");
  ClassBuilder(types().not_implemented)
      .method("__repr__", returning(Shared::str("NotImplemented")))
      .lacks("__bool__");
}

void install_object_functions(ModuleBuilder& builtins) {
  builtins.function("getattr", builtin_getattr)
      .function("hasattr",
                taking(2,
                       [](Run& run, const Args& args) {
                         Str& name = attribute_name(args[1]);
                         return Value::boolean(find_attribute(run, args[0], name).is_present());
                       }))
      .function("setattr", taking(3,
                                  [](Run& run, const Args& args) {
                                    set_attribute(run, args[0], attribute_name(args[1]), args[2]);
                                    return Value::none();
                                  }))
      .function("delattr", taking(2,
                                  [](Run& run, const Args& args) {
                                    delete_attribute(run, args[0], attribute_name(args[1]));
                                    return Value::none();
                                  }))
      .function("vars", taking(1,
                               [](Run& run, const Args& args) {
                                 const Value dict = find_attribute(run, args[0], "__dict__");
                                 if (dict.is_absent()) {
                                   reject_operation(args[0], "vars()");
                                 }
                                 return dict;
                               }))
      .function("isinstance", taking(2,
                                     [](Run& run, const Args& args) {
                                       return Value::boolean(is_instance(run, args[0], args[1]));
                                     }))
      .function("issubclass",
                taking(2,
                       [](Run& run, const Args& args) {
                         return Value::boolean(is_subclass(run, expect<Class>(args[0]), args[1]));
                       }))
      .function("callable", taking(1,
                                   [](Run& run, const Args& args) {
                                     return Value::boolean(is_callable(run, args[0]));
                                   }))
      .function("repr", taking(1,
                               [](Run& run, const Args& args) -> Value {
                                 return run.str(to_repr(run, args[0]));
                               }))
      .function("id", taking(1,
                             [](Run& run, const Args& args) {
                               run.heap().leave("id()");
                               return identity_number(args[0]);
                             }))
      .function(
          "format",
          [](Run& run, const Args& args) -> Value {
            args.expect(1, 2);
            return run.str(format_value(run, args[0], args.size() > 1 ? text_of(args[1]) : ""));
          })
      .function("globals", taking(0, [](Run& run, const Args&) -> Value { return run.globals(); }))
      .function("hash", builtin_hash)
      .function("print", builtin_print);
}

}  // namespace lockstep::language
