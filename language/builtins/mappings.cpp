// dict, its views, collections.OrderedDict and collections.defaultdict.

#include "language/builtins/mappings.h"

#include <algorithm>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/iterators.h"
#include "language/runtime/exceptions.h"

namespace lockstep::language {
namespace {

enum class Part : std::uint8_t { kKeys, kValues, kItems };

Value part_of(Run& run, Value part, Value key, Value value) {
  switch (static_cast<Part>(part.as_int())) {
    case Part::kKeys:
      return key;
    case Part::kValues:
      return value;
    default:
      return run.tuple({key, value});
  }
}

/// The fields are the dict, the part, its size at the start, the step, a cell with the next
/// position (None once spent), and a cell with the last key.
Value advance(Run& run, const Record& self) {
  const Value next_position = run.heap().get(cell_in(self, 4));
  if (next_position.is_none()) {
    return {};
  }
  const Table& table = run.heap().entries(*self[0].as<Dict>());
  if (std::ssize(table) != self[2].as_int()) {
    raise(Error::kRuntimeError, "dictionary changed size during iteration");
  }
  const std::int64_t position = next_position.as_int();
  const std::int64_t step = self[3].as_int();
  // What CPython does then depends on the holes in its table.
  if (const Value last_key = run.heap().get(cell_in(self, 5));
      last_key.is_present() && !table[position - step].key.is(last_key)) {
    unsupported("moving a dict's keys while iterating over it");
  }
  if (position < 0 || position == std::ssize(table)) {
    run.heap().set(cell_in(self, 4), Value::none());
    return {};
  }
  const Table::Entry entry = table[position];
  run.heap().set(cell_in(self, 4), Value::integer(position + step));
  run.heap().set(cell_in(self, 5), entry.key);
  return part_of(run, self[1], entry.key, entry.value);
}

Value size_of(Run& run, Value dict) {
  return Value::count(run.heap().entries(expect<Dict>(dict)).size());
}

Value iterate_part(Run& run, Value dict, Part part, int step) {
  static Class& type = record_iterator("dict_iterator", advance).type();
  const Value size = size_of(run, dict);
  const Value first = Value::integer(step > 0 ? 0 : size.as_int() - 1);
  return run.record(type, {dict, Value::integer(static_cast<std::int64_t>(part)), size,
                           Value::integer(step), run.make<Cell>(first), run.make<Cell>()});
}

/// Defines the class of a view, a Record of the dict, and returns the method that makes one.
Native view_method(const std::string& name, Part part) {
  ClassBuilder builder(name);
  const auto dict = [&type = builder.type()](const Args& args) {
    return expect_record(args[0], type)[0];
  };
  builder.method("__len__", [dict](Run& run, const Args& args) { return size_of(run, dict(args)); })
      .method("__iter__",
              [dict, part](Run& run, const Args& args) {
                return iterate_part(run, dict(args), part, 1);
              })
      .method("__reversed__", [dict, part](Run& run, const Args& args) {
        return iterate_part(run, dict(args), part, -1);
      });
  if (part == Part::kKeys) {
    builder.method(
        "__contains__", taking(2, [dict](Run& run, const Args& args) {
          const Key key(run, args[1]);
          return Value::boolean(run.heap().find(expect<Dict>(dict(args)), key).is_present());
        }));
  }
  if (part != Part::kValues) {
    builder.lacks(
        "__and__ __contains__ __eq__ __ge__ __gt__ __hash__ __le__ __lt__ __ne__ __or__ __rand__ "
        "__ror__ __rsub__ __rxor__ __sub__ __xor__ isdisjoint");
  }
  builder.lacks("mapping");
  return [&type = builder.type()](Run& run, const Args& args) -> Value {
    return run.record(type, {self_of<Dict>(args)});
  };
}

void define_views(ClassBuilder& builder, const std::string& prefix) {
  builder.method("keys", view_method(prefix + "keys", Part::kKeys))
      .method("values", view_method(prefix + "values", Part::kValues))
      .method("items", view_method(prefix + "items", Part::kItems));
}

Value find_in(Run& run, Value dict, Value key) {
  const Key hashed(run, key);
  return run.heap().find(expect<Dict>(dict), hashed);
}

/// A subclass of OrderedDict has its `__setitem__` called; one of dict does not.
void put(Run& run, Value dict, Value key, Value value) {
  if (has_type(dict, types().ordered_dict)) {
    set_item(run, dict, key, value);
  } else {
    store_item(run, expect<Dict>(dict), key, value);
  }
}

void update_from(Run& run, Value dict, Value source) {
  if (source.as<Dict>() ? !is_set(source)
                        : type_of(source).is_fully_known() &&
                              find_member(run, type_of(source), "keys").is_present()) {
    for (const auto& [key, value] : mapping_items(run, source)) {
      put(run, dict, key, value);
    }
    return;
  }
  for_each_item(run, source, [&](Value pair) {
    const Values parts = collect(run, pair);
    if (parts.size() != 2) {
      raise(Error::kValueError, "a dict's update sequence needs pairs");
    }
    put(run, dict, parts[0], parts[1]);
  });
}

Value update(Run& run, const Args& args) {
  Args{args.positional}.expect(1, 2);
  if (args.size() == 2) {
    update_from(run, args[0], args[1]);
  }
  for (const Keyword& keyword : args.keywords) {
    put(run, args[0], *keyword.name, keyword.value);
  }
  return Value::none();
}

Value get(Run& run, const Args& args) {
  Value found = find_in(run, args[0], args[1]);
  found = found.is_present() ? found : call_special(run, args[0], "__missing__", {args[1]});
  if (found.is_absent()) {
    raise_key_error(run, args[1]);
  }
  return found;
}

Value pop(Run& run, const Args& args) {
  args.expect(2, 3);
  const Value found = find_in(run, args[0], args[1]);
  if (found.is_present()) {
    erase_item(run, expect<Dict>(args[0]), Key(run, args[1]));
  } else if (args.size() == 2) {
    raise_key_error(run, args[1]);
  }
  return found.or_else(args[2]);
}

Value pop_item(Run& run, Value self, bool last) {
  const Table& table = run.heap().entries(expect<Dict>(self));
  if (table.empty()) {
    raise(Error::kKeyError, "the dictionary is empty");
  }
  const Table::Entry entry = table[last ? table.size() - 1 : 0];
  erase_item(run, expect<Dict>(self), Key(run, entry.key));
  return run.tuple({entry.key, entry.value});
}

Value set_default(Run& run, const Args& args) {
  args.expect(2, 3);
  const Value found = find_in(run, args[0], args[1]);
  const Value value = found.or_else(args[2].or_else(Value::none()));
  if (found.is_absent()) {
    put(run, args[0], args[1], value);
  }
  return value;
}

Value copy(Run& run, Value self) {
  const bool keeps_type =
      has_type(self, types().ordered_dict) || has_type(self, default_dict_type());
  if (keeps_type && !type_of(self).is_shared()) {
    unsupported("copying a " + type_of(self).name());
  }
  Dict& made = run.make<Dict>(keeps_type ? type_of(self) : types().dict);
  if (&type_of(self) == &default_dict_type()) {
    set_attribute(run, made, run.str("default_factory"),
                  get_attribute(run, self, "default_factory"));
  }
  update_from(run, made, expect<Dict>(self));
  return made;
}

Value dicts_equal(Run& run, const Args& args) {
  if (!has_type(args[1], types().dict)) {
    return not_implemented();
  }
  const Items left = items_of(run, expect<Dict>(args[0]));
  const Items right = items_of(run, expect<Dict>(args[1]));
  const bool ordered =
      has_type(args[0], types().ordered_dict) && has_type(args[1], types().ordered_dict);
  bool same = left.size() == right.size();
  for (std::size_t i = 0; i < left.size() && same; ++i) {
    const Value other = find_in(run, args[1], left[i].first);
    same = other.is_present() && equal(run, left[i].second, other) &&
           (!ordered || equal(run, left[i].first, right[i].first));
  }
  return Value::boolean(same);
}

Value represent(Run& run, const Args& args) {
  std::string text;
  for (const auto& [key, value] : items_of(run, self_of<Dict>(args))) {
    text += (text.empty() ? "" : ", ") + to_repr(run, key);
    text += ": " + to_repr(run, value);
  }
  return run.str("{" + text + "}");
}

void define_operators(ClassBuilder& builder) {
  builder.constant("__hash__", Value::none())
      .method("__len__", [](Run& run, const Args& args) { return size_of(run, args[0]); })
      .method("__getitem__", taking(2, get))
      .method("__setitem__",
              [](Run& run, const Args& args) {
                store_item(run, self_of<Dict>(args, 2), args[1], args[2]);
                return Value::none();
              })
      .method("__delitem__", taking(2,
                                    [](Run& run, const Args& args) {
                                      pop(run, args);
                                      return Value::none();
                                    }))
      .method("__contains__",
              taking(2,
                     [](Run& run, const Args& args) {
                       return Value::boolean(find_in(run, args[0], args[1]).is_present());
                     }))
      .method("__iter__",
              [](Run& run, const Args& args) { return iterate_part(run, args[0], Part::kKeys, 1); })
      .method(
          "__reversed__",
          [](Run& run, const Args& args) { return iterate_part(run, args[0], Part::kKeys, -1); })
      .method("__eq__", taking(2, dicts_equal))
      .method("__repr__", represent)
      .method("__or__", taking(2,
                               [](Run& run, const Args& args) {
                                 if (!has_type(args[1], types().dict)) {
                                   return not_implemented();
                                 }
                                 const Value merged = copy(run, args[0]);
                                 update_from(run, merged, args[1]);
                                 return merged;
                               }))
      .method("__ior__", taking(2, [](Run& run, const Args& args) {
                update_from(run, args[0], args[1]);
                return args[0];
              }));
}

void define_dict() {
  ClassBuilder builder(types().dict);
  define_operators(builder);
  define_views(builder, "dict_");
  builder.subclassable()
      .constructor(
          [](Run& run, const Args& args) -> Value { return run.make<Dict>(*args[0].as<Class>()); })
      .method("__init__", update)
      .method("update", update)
      .method("get",
              [](Run& run, const Args& args) {
                args.expect(2, 3);
                return find_in(run, args[0], args[1]).or_else(args[2]);
              })
      .method("pop", pop)
      .method("popitem",
              taking(1, [](Run& run, const Args& args) { return pop_item(run, args[0], true); }))
      .method("setdefault", set_default)
      .method("clear",
              [](Run& run, const Args& args) {
                run.heap().edit(self_of<Dict>(args)) = Table();
                return Value::none();
              })
      .method("copy", taking(1, [](Run& run, const Args& args) { return copy(run, args[0]); }))
      .class_method("fromkeys",
                    [](Run& run, const Args& args) {
                      args.expect(2, 3);
                      const Value made = call(run, args[0]);
                      for (const Value key : collect(run, args[1])) {
                        set_item(run, made, key, args[2].or_else(Value::none()));
                      }
                      return made;
                    })
      .lacks("__class_getitem__ __ror__");
}

Value move_to_end(Run& run, const Args& args) {
  const auto [self, key, last] = args.bind({"self", "key", "last?"});
  const bool to_back = last.is_absent() || truth(run, last);
  if (find_in(run, self, key).is_absent()) {
    raise_key_error(run, key);
  }
  const Key hashed(run, key);
  Table& table = run.heap().edit(expect<Dict>(self));
  run.charge_steps(std::ssize(table) / 8);
  table.move_to_end(hashed, to_back);
  return Value::none();
}

void define_ordered_dict() {
  ClassBuilder builder(types().ordered_dict);
  define_views(builder, "odict_");
  builder.subclassable()
      .with_dict()
      .method("move_to_end", move_to_end)
      .method("popitem",
              [](Run& run, const Args& args) {
                const auto [self, last] = args.bind({"self", "last?"});
                return pop_item(run, self, last.is_absent() || truth(run, last));
              })
      .lacks("__repr__ __ror__");
}

Class& make_default_dict_type() {
  Str& key = Shared::str("<default_factory>");
  const auto attributes = [](const Args& args) -> Dict& {
    if (!has_type(args[0], default_dict_type())) {
      refuse_argument(args[0]);
    }
    return *expect<Dict>(args[0]).attributes();
  };
  const auto get_factory = [&key, attributes](Run& run, const Args& args) {
    return run.heap().find(attributes(args), key).or_else(Value::none());
  };
  const auto set_factory = [&key, attributes](Run& run, const Args& args) {
    run.heap().store(attributes(args), key, args[1].or_else(Value::none()));
    return Value::none();
  };
  return ClassBuilder("collections.defaultdict", {&types().dict})
      .with_dict()
      .property("default_factory", get_factory, set_factory)
      .method("__init__",
              [set_factory](Run& run, const Args& args) {
                if (args[1].is_given() && !is_callable(run, args[1])) {
                  raise(Error::kTypeError, "the first argument must be callable or None");
                }
                set_factory(run, args);
                const Value initialize = Shared::members(types().dict).find("__init__");
                return call_with_self(run, initialize, args[0], args.drop(2));
              })
      .method("__missing__", taking(2,
                                    [get_factory](Run& run, const Args& args) {
                                      const Value factory = get_factory(run, args);
                                      if (factory.is_none()) {
                                        raise_key_error(run, args[1]);
                                      }
                                      const Value value = call(run, factory);
                                      set_item(run, args[0], args[1], value);
                                      return value;
                                    }))
      .lacks("__copy__ __dict__ __repr__ __ror__")
      .type();
}

}  // namespace

Items items_of(Run& run, const Dict& dict) {
  const Table& table = run.heap().entries(dict);
  run.charge_steps(std::ssize(table));
  Items items;
  items.reserve(table.size());
  for (const Table::Entry& entry : table) {
    items.emplace_back(entry.key, entry.value);
  }
  return items;
}

Items mapping_items(Run& run, Value mapping) {
  if (has_type(mapping, types().dict) && type_of(mapping).is_shared()) {
    return items_of(run, expect<Dict>(mapping));
  }
  if (find_member(run, type_of(mapping), "keys").is_absent()) {
    reject_operation(mapping, "use as a mapping");
  }
  // CPython reads the table directly only if the class iterates as dict does. OrderedDict does not.
  const Value dict_iteration = Shared::members(types().dict).find("__iter__");
  if (!has_type(mapping, types().ordered_dict) &&
      find_member(run, type_of(mapping), "__iter__").is(dict_iteration)) {
    return items_of(run, expect<Dict>(mapping));
  }
  Items items;
  for (const Value key : collect(run, call_method(run, mapping, "keys"))) {
    items.emplace_back(key, get_item(run, mapping, key));
  }
  return items;
}

void store_item(Run& run, Dict& dict, Value key, Value value) {
  const Key hashed(run, key);
  run.charge_items(2);
  run.heap().store(dict, hashed, value);
}

bool erase_item(Run& run, Dict& dict, const Key& key) {
  run.charge_steps(static_cast<std::int64_t>(dict.size_hint()) / 8);
  return run.heap().erase(dict, key);
}

Class& default_dict_type() {
  static Class& type = make_default_dict_type();
  return type;
}

void define_mapping_types() {
  define_dict();
  define_ordered_dict();
}

}  // namespace lockstep::language
