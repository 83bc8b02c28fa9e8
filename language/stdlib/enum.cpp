// enum.Enum, without mixins, flags or a custom `__new__` or `__init__`.

#include "language/builtins/helpers.h"
#include "language/builtins/iterators.h"
#include "language/builtins/mappings.h"
#include "language/runtime/classes.h"
#include "language/runtime/exceptions.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

/// A tuple of the members, without aliases. A member is a Record of its name and its value.
constexpr std::string_view kMembers = "<members>";

Class& enum_class();
Class& enum_metaclass();

Class& auto_class() {
  static Class& type =
      ClassBuilder("enum.auto")
          .constructor(
              taking(1, [](Run& run, const Args&) -> Value { return run.instance(auto_class()); }))
          .type();
  return type;
}

const Values& members_of(Run& run, Value type) {
  return expect<Tuple>(find_member(run, expect<Class>(type), kMembers)).items();
}

/// Absent if no member has the value.
Value with_value(Run& run, const Values& members, Value value) {
  for (const Value member : members) {
    if (equal(run, (*member.as<Record>())[1], value)) {
      return member;
    }
  }
  return {};
}

/// Receives (name, members).
Value derive(Run& run, const Args& args) {
  Dict& body = expect<Dict>(args[1]);
  Items constants = items_of(run, body);
  std::erase_if(constants, [&](const auto& item) {
    const std::string& name = text_of(item.first);
    if (name == "__new__" || name == "__init__" ||
        (name.starts_with('_') && !name.ends_with("__"))) {
      unsupported("an Enum that defines " + name);
    }
    return name.starts_with("__") || is_hidden_name(name) || binds_self(item.second) ||
           has_type(item.second, types().property) ||
           has_type(item.second, types().static_method) ||
           has_type(item.second, types().class_method);
  });
  Class& type = make_plain_class(run, expect<Str>(args[0]), {&enum_class()}, body);
  type.traits.subclassable = false;
  run.heap().set_type(type, enum_metaclass());
  Values members;
  for (auto [name, value] : constants) {
    if (has_type(value, auto_class())) {
      value = Value::count(members.size() + 1);
      if (!members.empty() && !(*members.back().as<Record>())[1].is(Value::count(members.size()))) {
        unsupported("auto() after other values");
      }
    }
    if (text_of(name) == "name" || text_of(name) == "value") {
      unsupported("an Enum member called " + text_of(name));
    }
    const Value alias = with_value(run, members, value);
    store_item(run, *type.attributes(), name,
               alias.is_present() ? alias : members.emplace_back(run.record(type, {name, value})));
  }
  store_item(run, *type.attributes(), run.str(std::string(kMembers)),
             run.tuple(std::move(members)));
  return type;
}

/// Receives (class, a member or its value). Absent if it is neither.
Value find_by_value(Run& run, const Args& args) {
  return has_type(args[1], expect<Class>(args[0]))
             ? args[1]
             : with_value(run, members_of(run, args[0]), args[1]);
}

/// Receives (class, name). Absent if no member has the name.
Value find_by_name(Run& run, const Args& args) {
  const auto& type = expect<Class>(args[0]);
  const Value member = find_member(run, type, expect<Str>(args[1]));
  return has_type(member, type) ? member : Value();
}

Value look_up_value(Run& run, const Args& args) {
  const Value member = find_by_value(run, args);
  if (member.is_absent()) {
    raise(Error::kValueError, "no member has this value");
  }
  return member;
}

Value look_up_name(Run& run, const Args& args) {
  const Value member = find_by_name(run, args);
  if (member.is_absent()) {
    raise_key_error(run, args[1]);
  }
  return member;
}

/// A method of `type` that changes an attribute, for any attribute but a member.
Native sparing_members(const char* method) {
  return [method](Run& run, const Args& args) {
    if (find_by_name(run, args).is_present()) {
      raise(Error::kAttributeError, "a member of an Enum cannot be changed");
    }
    return call(run, Shared::members(types().type).find(method), args);
  };
}

Class& enum_metaclass() {
  static Class& type =
      ClassBuilder("enum.EnumType", {&types().type})
          .constructor(refusing("calling EnumType"))
          .method("__getitem__", taking(2, look_up_name))
          .method("__contains__",
                  taking(2,
                         [](Run& run, const Args& args) {
                           return Value::boolean(find_by_value(run, args).is_present());
                         }))
          .method("__bool__", returning(Value::boolean(true)))
          .method("__len__",
                  [](Run& run, const Args& args) {
                    return Value::count(members_of(run, args[0]).size());
                  })
          .method("__iter__",
                  [](Run& run, const Args& args) {
                    return iterate_values(run, members_of(run, args[0]));
                  })
          .method("__reversed__",
                  [](Run& run, const Args& args) {
                    return iterate_backwards(run, run.list(members_of(run, args[0])));
                  })
          .method("__repr__",
                  [](Run& run, const Args& args) -> Value {
                    return run.str("<enum '" + self_of<Class>(args).name() + "'>");
                  })
          .method("__setattr__", sparing_members("__setattr__"))
          .method("__delattr__", sparing_members("__delattr__"))
          .type();
  return type;
}

std::string label(Value member) {
  return type_of(member).name() + "." + text_of(expect_record(member, enum_class())[0]);
}

Class& enum_class() {
  static Class& type =
      ClassBuilder("enum.Enum")
          .subclassable()
          .static_method("<subclass>", derive)
          .constructor(taking(2, look_up_value))
          .method("__init__", returning(Value::none()))
          .field("name", 0)
          .field("value", 1)
          .method("__str__",
                  [](Run& run, const Args& args) -> Value { return run.str(label(args[0])); })
          .method("__repr__",
                  [](Run& run, const Args& args) -> Value {
                    const Value value = expect_record(args[0], enum_class())[1];
                    return run.str("<" + label(args[0]) + ": " + to_repr(run, value) + ">");
                  })
          .type();
  return type;
}

}  // namespace

void install_enum(Library& library) {
  library.module("enum").type(enum_class()).type(auto_class());
}

}  // namespace lockstep::language
