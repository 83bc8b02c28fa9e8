// collections.abc: isinstance for the common classes, and the mixins of Mapping and MutableMapping.

#include <algorithm>

#include "language/builtins/helpers.h"
#include "language/builtins/mappings.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

/// A class of which a value is an instance if it passes `test`.
ClassBuilder abstract_class(std::string_view name, std::function<bool(Run&, Value)> test,
                            std::initializer_list<Class*> bases = {}) {
  ClassBuilder builder(name, bases);
  return builder.static_method(
      "__instancecheck__",
      [&type = builder.type(), test = std::move(test)](Run& run, const Args& args) {
        return Value::boolean(args[0].is(type) && test(run, args[1]));
      });
}

Class& with_methods(std::string_view name, std::vector<std::string_view> methods) {
  const auto test = [methods = std::move(methods)](Run& run, Value value) {
    return std::ranges::all_of(methods, [&](std::string_view method) {
      if (value.as<Class>() != nullptr && method == "__iter__") {
        unsupported("asking whether a class is iterable");
      }
      return find_member(run, type_of(value), method).is_given();
    });
  };
  return abstract_class(name, test).type();
}

/// Absent in place of KeyError.
Value look_up(Run& run, Value mapping, Value key) {
  try {
    return get_item(run, mapping, key);
  } catch (const Raised& raised) {
    if (!raised.is(Error::kKeyError)) {
      throw;
    }
    return {};
  }
}

/// Refuses to make an instance of a class that still has an abstract method.
Native concrete_only(std::vector<std::string_view> required) {
  return [required = std::move(required)](Run& run, const Args& args) -> Value {
    auto& type = *args[0].as<Class>();
    if (std::any_of(required.begin(), required.end(), [&](std::string_view name) {
          return find_member(run, type, name).is_absent();
        })) {
      raise(Error::kTypeError, "can't instantiate the abstract class " + type.name());
    }
    if (!type.traits.plain) {
      unsupported("a mapping that is also a built-in container");
    }
    return run.instance(type);
  };
}

/// The views are lazy, as the real ones are: Records of the mapping.
Native view_method(std::string_view name, Value (*item)(Run&, Value mapping, Value key)) {
  ClassBuilder builder(name);
  Class& type = builder.type();
  const Value pick = Shared::function(
      "item", [item](Run& run, const Args& args) { return item(run, args[0], args[1]); });
  builder
      .method("__len__",
              [&type](Run& run, const Args& args) {
                return Value::integer(length(run, expect_record(args[0], type)[0]));
              })
      .method("__iter__",
              [&type, pick](Run& run, const Args& args) {
                const Value mapping = expect_record(args[0], type)[0];
                return call(run, run.library().builtins().find("map"),
                            {run.record(types().method, {pick, mapping}), mapping});
              })
      .method("__eq__", refusing("comparing the views of a mapping"));
  return taking(
      1, [&type](Run& run, const Args& args) -> Value { return run.record(type, {args[0]}); });
}

bool is_dict(Run& /*run*/, Value value) { return has_type(value, types().dict); }

Class& make_mapping() {
  return abstract_class("collections.abc.Mapping", is_dict)
      .plain()
      .constructor(concrete_only({"__getitem__", "__iter__", "__len__"}))
      .constant("__hash__", Value::none())
      .method("__contains__",
              taking(2,
                     [](Run& run, const Args& args) {
                       return Value::boolean(look_up(run, args[0], args[1]).is_present());
                     }))
      .method("get",
              [](Run& run, const Args& args) {
                const auto [self, key, fallback] = args.bind({"self", "key", "default?"});
                return look_up(run, self, key).or_else(fallback);
              })
      .method("keys",
              view_method("collections.abc.KeysView", [](Run&, Value, Value key) { return key; }))
      .method("values", view_method("collections.abc.ValuesView", get_item))
      .method("items", view_method("collections.abc.ItemsView",
                                   [](Run& run, Value mapping, Value key) -> Value {
                                     return run.tuple({key, get_item(run, mapping, key)});
                                   }))
      .lacks(
          "__abstractmethods__ __class_getitem__ __eq__ __reversed__ __slots__ _abc_impl register")
      .type();
}

Value pop(Run& run, const Args& args) {
  const auto [self, key, fallback] = args.bind({"self", "key", "default?"});
  const Value found = fallback.is_absent() ? get_item(run, self, key) : look_up(run, self, key);
  if (found.is_present()) {
    delete_item(run, self, key);
  }
  return found.or_else(fallback);
}

Value set_default(Run& run, const Args& args) {
  const auto [self, key, fallback] = args.bind({"self", "key", "default?"});
  const Value found = look_up(run, self, key);
  if (found.is_absent()) {
    set_item(run, self, key, fallback.or_else(Value::none()));
  }
  return found.or_else(fallback);
}

Value update(Run& run, const Args& args) {
  for (const auto& [key, value] : mapping_items(run, call(run, types().dict, args.drop(1)))) {
    set_item(run, args[0], key, value);
  }
  return Value::none();
}

Class& make_mutable_mapping(Class& mapping) {
  return abstract_class("collections.abc.MutableMapping", is_dict, {&mapping})
      .constructor(
          concrete_only({"__getitem__", "__setitem__", "__delitem__", "__iter__", "__len__"}))
      .method("pop", pop)
      .method("setdefault", set_default)
      .method("update", update)
      .lacks("clear popitem")
      .type();
}

bool is_sequence(Run& /*run*/, Value value) {
  return value.as<Tuple>() || value.as<List>() || value.as<Str>() || has_type(value, types().range);
}

}  // namespace

void install_abstract_collections(Library& library) {
  Class& mapping = make_mapping();
  library.module("collections.abc")
      .type(mapping)
      .type(make_mutable_mapping(mapping))
      .type(abstract_class("collections.abc.Sequence", is_sequence).type())
      .type(with_methods("collections.abc.Iterable", {"__iter__"}))
      .type(with_methods("collections.abc.Iterator", {"__next__", "__iter__"}))
      .type(with_methods("collections.abc.Callable", {"__call__"}))
      .type(with_methods("collections.abc.Sized", {"__len__"}));
}

}  // namespace lockstep::language
