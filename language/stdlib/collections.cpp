// collections, and typing with its NamedTuple.

#include <algorithm>
#include <cctype>

#include "language/builtins/helpers.h"
#include "language/builtins/mappings.h"
#include "language/runtime/classes.h"
#include "language/stdlib/fields.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

const Values& field_names(Run& run, const Class& type) {
  return expect<Tuple>(find_member(run, type, "_fields")).items();
}

/// The names and values of a named tuple's fields.
Items named_items(Run& run, Value self) {
  const Values& names = field_names(run, type_of(self));
  const Values& values = expect<Tuple>(self).items();
  Items items;
  for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
    items.emplace_back(names[i], values[i]);
  }
  return items;
}

Value make_from(Run& run, Value cls, Values values) {
  auto& type = expect<Class>(cls);
  if (!type.derives_from(types().tuple) || values.size() != field_names(run, type).size()) {
    raise(Error::kTypeError, "the wrong number of fields for " + type.name());
  }
  return run.make<Tuple>(type, std::move(values));
}

Value construct(Run& run, const Args& args) {
  const auto& type = expect<Class>(args[0]);
  const Values& names = field_names(run, type);
  const Value defaults = find_member(run, type, "_field_defaults");
  Values values = bind_fields(run, names, names.size(), args.drop(1));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].is_absent() && defaults.as<Dict>() != nullptr) {
      values[i] = run.heap().find(*defaults.as<Dict>(), expect<Str>(names[i]));
    }
    if (values[i].is_absent()) {
      raise(Error::kTypeError, "missing the field " + text_of(names[i]));
    }
  }
  return make_from(run, args[0], std::move(values));
}

Value replace(Run& run, const Args& args) {
  const Items items = named_items(run, args[0]);
  Values values;
  std::size_t used = 0;
  for (const auto& [name, value] : items) {
    const Value given = args.keyword(text_of(name));
    used += given.is_present() ? 1 : 0;
    values.push_back(given.or_else(value));
  }
  if (used != args.keywords.size() || args.size() != 1) {
    unsupported("_replace with an unknown field");  // The error's type differs between releases.
  }
  return make_from(run, type_of(args[0]), std::move(values));
}

/// Holds the members that every named tuple class is given.
const Class& prototype() {
  static const Class& type =
      ClassBuilder("collections.namedtuple")
          .static_method("__new__", construct)
          .class_method("_make", taking(2,
                                        [](Run& run, const Args& args) {
                                          return make_from(run, args[0], collect(run, args[1]));
                                        }))
          .method("_replace", replace)
          .method("_asdict", taking(1,
                                    [](Run& run, const Args& args) -> Value {
                                      Dict& dict = run.dict();
                                      for (const auto& [name, value] : named_items(run, args[0])) {
                                        store_item(run, dict, name, value);
                                      }
                                      return dict;
                                    }))
          .method("__repr__",
                  [](Run& run, const Args& args) {
                    return represent_fields(run, type_of(args[0]).name(),
                                            named_items(run, args[0]));
                  })
          .lacks("__match_args__")
          .type();
  return type;
}

/// Receives (position, self).
Value get_field(Run&, const Args& args) {
  const Values& items = expect<Tuple>(args[1]).items();
  return items[checked_position(args[0].as_int(), items.size())];
}

bool is_plain_name(const std::string& name) {
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
         std::all_of(name.begin(), name.end(),
                     [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

Value make_named_tuple(Run& run, Str& title, const Values& names, Dict& defaults) {
  static const Value getter = Shared::function("field", taking(2, get_field));
  Dict& members = run.dict();
  for (const Table::Entry& entry : Shared::members(prototype())) {
    store_item(run, members, entry.key, entry.value);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    Str& name = expect<Str>(names[i]);
    if (!is_plain_name(name.text()) || run.heap().find(members, name).is_present()) {
      unsupported("the field name '" + name.text() + "'");
    }
    const Value bound = run.record(types().method, {getter, Value::count(i)});
    store_item(run, members, name,
               run.record(types().property, {bound, Value::none(), Value::none()}));
  }
  store_item(run, members, run.str("_fields"), run.tuple(names));
  store_item(run, members, run.str("_field_defaults"), defaults);
  store_item(run, members, run.str("__slots__"), run.tuple({}));
  const Value base = types().tuple;
  return make_class(run, title, ValueSpan(&base, 1), members);
}

Value named_tuple(Run& run, const Args& args) {
  auto [title, fields, fallbacks] = args.bind({"typename", "field_names", "*defaults?"});
  if (fields.as<Str>() != nullptr) {
    fields = call_method(run, call_method(run, fields, "replace", {run.str(","), run.str(" ")}),
                         "split");
  }
  const Values names = collect(run, fields);
  const Values values = fallbacks.is_given() ? collect(run, fallbacks) : Values();
  if (values.size() > names.size()) {
    raise(Error::kTypeError, "more default values than field names");
  }
  Dict& defaults = run.dict();
  for (std::size_t i = 0; i < values.size(); ++i) {
    store_item(run, defaults, names[names.size() - values.size() + i], values[i]);
  }
  return make_named_tuple(run, expect<Str>(title), names, defaults);
}

/// `class Name(typing.NamedTuple)`. Receives (name, members).
Value derive_named_tuple(Run& run, const Args& args) {
  Dict& members = expect<Dict>(args[1]);
  const Dict& annotated = expect<Dict>(run.heap().find(members, kAnnotated));
  Values names;
  Dict& defaults = run.dict();
  for (const auto& field : items_of(run, annotated)) {
    names.push_back(field.first);
    if (const Value fallback = run.heap().find(members, expect<Str>(field.first));
        fallback.is_present()) {
      store_item(run, defaults, field.first, fallback);
    } else if (!run.heap().entries(defaults).empty()) {
      raise(Error::kTypeError, "a field without a default follows one with a default");
    }
  }
  const Value type = make_named_tuple(run, expect<Str>(args[0]), names, defaults);
  for (const auto& [key, member] : items_of(run, members)) {
    Str& name = expect<Str>(key);
    if (name.text() == "__new__" || name.text() == "__init__") {
      raise(Error::kAttributeError, "cannot overwrite " + name.text());
    }
    if (name.text() != "__qualname__" && !is_hidden_name(name.text()) &&
        run.heap().find(annotated, name).is_absent()) {
      set_attribute(run, type, name, member);
    }
  }
  return type;
}

void install_typing(ModuleBuilder typing) {
  typing
      .type(
          ClassBuilder("typing.NamedTuple").static_method("<subclass>", derive_named_tuple).type())
      .constant("TYPE_CHECKING", Value::boolean(false))
      .function("cast", taking(2, [](Run&, const Args& args) { return args[1]; }));
  // Annotations are not evaluated, so these only have to exist.
  const auto define_all = [&](std::string_view type_name,
                              std::initializer_list<std::string_view> names) {
    Class& type = ClassBuilder(type_name).type();
    for (const std::string_view name : names) {
      typing.constant(name, Shared::make<Object>(type, Layout::kPlain));
    }
  };
  define_all("typing._SpecialForm", {"ClassVar", "Optional", "Union"});
  define_all("typing._SpecialGenericAlias", {"Dict", "Iterable", "List", "Sequence", "Set"});
  define_all("typing._TupleType", {"Tuple"});
  define_all("typing._CallableType", {"Callable"});
  typing.type(ClassBuilder("typing.Any").type());
}

}  // namespace

Class& define_named_tuple(std::string_view name, std::initializer_list<std::string_view> fields) {
  ClassBuilder builder(name, {&types().tuple});
  std::size_t position = 0;
  for (const std::string_view field : fields) {
    builder.property(field, [position](Run&, const Args& args) {
      const Values& items = self_of<Tuple>(args).items();
      return items[checked_position(static_cast<std::int64_t>(position), items.size())];
    });
    ++position;
  }
  return builder.method("__repr__", refusing("the repr of a " + builder.type().name())).type();
}

void install_collections(Library& library) {
  library.module("collections")
      .type(types().ordered_dict)
      .type(types().deque)
      .type(default_dict_type())
      .function("namedtuple", named_tuple);
  install_typing(library.module("typing"));
}

}  // namespace lockstep::language
