#include <algorithm>

#include "language/builtins/helpers.h"
#include "language/runtime/classes.h"
#include "language/runtime/special_names.h"
#include "language/stdlib/fields.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

// A dataclass keeps a tuple of Field records, and whether it is frozen, under these names.
constexpr std::string_view kFields = "<fields>";
constexpr std::string_view kFrozen = "<frozen>";

enum FieldPart : std::uint8_t { kName, kDefault, kFactory, kInit, kRepr, kCompare, kKeywordOnly };

Class& field_type() {
  static Class& type = ClassBuilder("dataclasses.Field").field("name", kName).type();
  return type;
}

bool flag(Run& run, Value given, bool fallback) {
  return given.is_absent() ? fallback : truth(run, given);
}

Value make_field(Run& run, const Args& args) {
  const auto [fallback, factory, init, repr, compare, keyword_only] =
      args.bind({"*default?", "*default_factory?", "*init?", "*repr?", "*compare?", "*kw_only?"});
  if (fallback.is_present() && factory.is_present()) {
    raise(Error::kValueError, "cannot specify both default and default_factory");
  }
  return run.record(field_type(),
                    {Value::none(), fallback, factory, Value::boolean(flag(run, init, true)),
                     Value::boolean(flag(run, repr, true)),
                     Value::boolean(flag(run, compare, true)), keyword_only});
}

using Fields = std::vector<const Record*>;

Fields unpack(Value fields) {
  Fields all;
  for (const Value field : expect<Tuple>(fields).items()) {
    all.push_back(&expect_record(field, field_type()));
  }
  return all;
}

Value find_fields(Run& run, Value instance_or_class) {
  const auto* type = instance_or_class.as<Class>();
  return find_member(run, type != nullptr ? *type : type_of(instance_or_class), kFields);
}

Value require_fields(Run& run, Value instance_or_class) {
  const Value fields = find_fields(run, instance_or_class);
  if (fields.is_absent()) {
    raise(Error::kTypeError, "not a dataclass");
  }
  return fields;
}

// The generated methods receive (the class that was decorated, self, ...).

Fields fields_of(Run& run, const Args& args) { return unpack(require_fields(run, args[0])); }

Value initialize(Run& run, const Args& args) {
  const Fields fields = fields_of(run, args);
  const Value self = args[1];
  Values names;
  std::size_t positional = 0;
  for (const Record* field : fields) {
    if ((*field)[kInit].as_bool()) {
      const bool by_position = !(*field)[kKeywordOnly].as_bool();
      names.insert(by_position ? names.begin() + positional++ : names.end(), (*field)[kName]);
    }
  }
  const Values given = bind_fields(run, names, positional, args.drop(2));
  const bool frozen = is_frozen_dataclass(run, expect<Class>(args[0]));
  for (const Record* field : fields) {
    Str& name = *(*field)[kName].as<Str>();
    const auto at = std::find_if(names.begin(), names.end(), [&](Value it) { return it.is(name); });
    Value value =
        at == names.end() ? Value() : given[at - names.begin()].or_else((*field)[kDefault]);
    if (value.is_absent() && (*field)[kFactory].is_present()) {
      value = call(run, (*field)[kFactory]);
    }
    if (value.is_present()) {
      (frozen ? set_attribute_plainly : set_attribute)(run, self, name, value);
    } else if (at != names.end()) {
      raise(Error::kTypeError, "missing the argument " + name.text());
    }
  }
  if (find_member(run, *args[0].as<Class>(), "__post_init__").is_present()) {
    call_method(run, self, "__post_init__");
  }
  return Value::none();
}

/// The names and values of the fields that have this flag.
Items selected(Run& run, const Fields& fields, Value self, FieldPart part) {
  Items items;
  for (const Record* field : fields) {
    if (truth(run, (*field)[part])) {
      items.emplace_back((*field)[kName], get_attribute(run, self, *(*field)[kName].as<Str>()));
    }
  }
  return items;
}

Value compared_values(Run& run, const Args& args, Value self) {
  Values values;
  for (const auto& item : selected(run, fields_of(run, args), self, kCompare)) {
    values.push_back(item.second);
  }
  return run.tuple(std::move(values));
}

Native comparison_method(Comparison op) {
  return taking(3, [op](Run& run, const Args& args) {
    if (&type_of(args[1]) != &type_of(args[2])) {
      return not_implemented();
    }
    const Value left = compared_values(run, args, args[1]);
    return compare(run, op, left, compared_values(run, args, args[2]));
  });
}

Native frozen_write(std::size_t arguments) {
  return taking(arguments, [](Run& run, const Args& args) {
    Str& name = expect<Str>(args[2]);
    const Fields fields = fields_of(run, args);
    if (args[0].is(type_of(args[1])) ||
        std::any_of(fields.begin(), fields.end(),
                    [&](const Record* it) { return text_of((*it)[kName]) == name.text(); })) {
      raise(Error::kFrozenInstanceError, "cannot change the field " + name.text());
    }
    args.size() == 4 ? set_attribute_plainly(run, args[1], name, args[3])
                     : delete_attribute_plainly(run, args[1], name);
    return Value::none();
  });
}

const Table& generated_methods() {
  static const Class& holder = [] {
    ClassBuilder builder("dataclasses.dataclass");
    builder.method("__init__", initialize)
        .method("__repr__", taking(2,
                                   [](Run& run, const Args& args) {
                                     return represent_fields(
                                         run, type_of(args[1]).qualified_name,
                                         selected(run, fields_of(run, args), args[1], kRepr));
                                   }))
        .method("__hash__",
                taking(2,
                       [](Run& run, const Args& args) {
                         return Value::count(hash(run, compared_values(run, args, args[1])));
                       }))
        .method("__setattr__", frozen_write(4))
        .method("__delattr__", frozen_write(3));
    for (std::size_t i = 0; i < kComparisonMethods.size(); ++i) {
      builder.method(kComparisonMethods[i].text(), comparison_method(static_cast<Comparison>(i)));
    }
    return std::ref(builder.type());
  }();
  return Shared::members(holder);
}

class DataclassBuilder {
 public:
  DataclassBuilder(Run& run, Class& type) : run_(run), type_(type), members_(*type.attributes()) {}

  void collect_fields(bool keyword_only) {
    Dict& by_name = run_.dict();
    for (auto base = type_.mro().rbegin(); *base != &type_; ++base) {
      const Value inherited = find_member(run_, **base, kFields);
      for (const Value field : inherited.is_present() ? collect(run_, inherited) : Values()) {
        store_item(run_, by_name, (*field.as<Record>())[kName], field);
      }
    }
    const auto* annotated = own(kAnnotated).as<Dict>();
    for (const auto& [name, annotation] :
         annotated != nullptr ? items_of(run_, *annotated) : Items()) {
      if (text_of(annotation).find("ClassVar") == std::string::npos) {
        store_item(run_, by_name, name, declare(expect<Str>(name), keyword_only));
      }
    }
    Values fields;
    bool seen_default = false;
    for (const auto& item : items_of(run_, by_name)) {
      check_order(*item.second.as<Record>(), seen_default);
      fields.push_back(item.second);
    }
    set(kFields, run_.tuple(std::move(fields)));
  }

  [[nodiscard]] Value own(std::string_view name) const { return run_.heap().find(members_, name); }
  void set(std::string_view name, Value value) {
    run_.heap().store(members_, run_.str(std::string(name)), value);
  }
  void generate(std::string_view name) {
    set(name, run_.record(types().partial_method, {generated_methods().find(name), type_}));
  }
  void generate_if_missing(std::string_view name) {
    if (own(name).is_absent()) {
      generate(name);
    }
  }
  void generate_or_raise(std::string_view name) {
    if (own(name).is_present()) {
      raise(Error::kTypeError, "cannot overwrite " + std::string(name));
    }
    generate(name);
  }

 private:
  Value declare(Str& name, bool keyword_only) {
    const Value declared = find_member(run_, type_, name);
    const Record* options = as_record(declared, field_type());
    Values parts = (options != nullptr ? *options : *make_field(run_, {}).as<Record>()).fields();
    parts[kName] = name;
    parts[kDefault] = options != nullptr ? parts[kDefault] : declared;
    parts[kKeywordOnly] = Value::boolean(flag(run_, parts[kKeywordOnly], keyword_only));
    if (parts[kDefault].as<Record>() ||
        find_member(run_, type_of(parts[kDefault]), "__get__").is_present()) {
      unsupported("this kind of default for a dataclass field");
    }
    if (find_member(run_, type_of(parts[kDefault]), "__hash__").is_none()) {
      raise(Error::kValueError, "a mutable default is not allowed: use default_factory");
    }
    if (options != nullptr && parts[kDefault].is_present()) {
      run_.heap().store(members_, name, parts[kDefault]);
    } else if (options != nullptr) {
      run_.heap().erase(members_, name);
    }
    return run_.record(field_type(), std::move(parts));
  }

  static void check_order(const Record& field, bool& seen_default) {
    if (!field[kInit].as_bool() || field[kKeywordOnly].as_bool()) {
      return;
    }
    const bool has_default = field[kDefault].is_present() || field[kFactory].is_present();
    if (seen_default && !has_default) {
      raise(Error::kTypeError, "a field without a default follows one with a default");
    }
    seen_default = has_default;
  }

  Run& run_;
  Class& type_;
  Dict& members_;
};

Value dataclass(Run& run, const Args& args) {
  const auto [cls, init, repr, eq, order, unsafe_hash, frozen, keyword_only] = args.bind(
      {"cls?", "*init?", "*repr?", "*eq?", "*order?", "*unsafe_hash?", "*frozen?", "*kw_only?"});
  if (!cls.is_given()) {
    const Value self = Shared::members(*run.library().find("dataclasses")).find("dataclass");
    return run.record(types().partial, {self, run.tuple({}), keywords_to_dict(run, args)});
  }
  auto& type = expect<Class>(cls);
  const bool is_frozen = flag(run, frozen, false);
  const bool has_eq = flag(run, eq, true);
  if (type.is_shared() || (flag(run, order, false) && !has_eq)) {
    unsupported("this use of dataclass");
  }
  if (find_fields(run, type).is_present() && is_frozen_dataclass(run, type) != is_frozen) {
    raise(Error::kTypeError, "a dataclass and its base must both be frozen, or neither");
  }
  DataclassBuilder builder(run, type);
  const bool has_own_hash = builder.own("__hash__").is_given();
  builder.collect_fields(flag(run, keyword_only, false));
  builder.set(kFrozen, Value::boolean(is_frozen));
  for (const auto& [wanted, name] :
       {std::pair{init, "__init__"}, {repr, "__repr__"}, {eq, "__eq__"}}) {
    if (flag(run, wanted, true)) {
      builder.generate_if_missing(name);
    }
  }
  for (const char* name : {"__lt__", "__le__", "__gt__", "__ge__"}) {
    if (flag(run, order, false)) {
      builder.generate_or_raise(name);
    }
  }
  if (is_frozen) {
    builder.generate_or_raise("__setattr__");
    builder.generate_or_raise("__delattr__");
  }
  if (!has_own_hash && (flag(run, unsafe_hash, false) || (has_eq && is_frozen))) {
    builder.generate("__hash__");
  } else if (!has_own_hash && has_eq) {
    builder.set("__hash__", Value::none());
  }
  for (const char* name : {"__dataclass_fields__", "__dataclass_params__", "__match_args__"}) {
    builder.set(name, run.record(types().lacking, {run.str(name)}));
  }
  return cls;
}

Value replace(Run& run, const Args& args) {
  Args{args.positional}.expect(1, 1);
  Dict& changes = keywords_to_dict(run, args);
  for (const Record* field : unpack(require_fields(run, type_of(args[0])))) {
    Str& name = *(*field)[kName].as<Str>();
    const bool is_changed = args.keyword(name.text()).is_present();
    if (!(*field)[kInit].as_bool() && is_changed) {
      unsupported("replacing a field with init=False");  // The error's type differs by release.
    }
    if ((*field)[kInit].as_bool() && !is_changed) {
      store_item(run, changes, name, get_attribute(run, args[0], name));
    }
  }
  return call_unpacked(run, type_of(args[0]), {}, &changes);
}

/// `asdict`, which goes into dataclasses and containers and deep-copies the rest.
Value to_plain(Run& run, Value value) {
  const Run::Nested nested(run);
  Class& type = type_of(value);
  const Value fields = find_member(run, type, kFields);
  if (fields.is_present() || &type == &types().dict) {
    Dict& dict = run.dict();
    for (const auto& [key, item] : fields.is_present() ? selected(run, unpack(fields), value, kName)
                                                       : mapping_items(run, value)) {
      const Value plain_key = to_plain(run, key);
      store_item(run, dict, plain_key, to_plain(run, item));
    }
    return dict;
  }
  if (&type == &types().list || &type == &types().tuple) {
    Values items = collect(run, value);
    std::transform(items.begin(), items.end(), items.begin(),
                   [&](Value item) { return to_plain(run, item); });
    return call(run, type, {run.tuple(std::move(items))});
  }
  if (is_tuple_or_list(value) || has_type(value, types().dict)) {
    refuse_argument(value);
  }
  return !value.is_object() || value.as<Str>()
             ? value
             : call_method(run, *run.library().find("copy"), "deepcopy", {value});
}

}  // namespace

bool is_frozen_dataclass(Run& run, const Class& type) {
  return find_member(run, type, kFrozen).is(Value::boolean(true));
}

void install_dataclasses(Library& library) {
  library.module("dataclasses")
      .function("dataclass", dataclass)
      .function("field", make_field)
      .function("replace", replace)
      .function("asdict", taking(1,
                                 [](Run& run, const Args& args) {
                                   require_fields(run, type_of(args[0]));
                                   return to_plain(run, args[0]);
                                 }))
      .function("fields",
                taking(1, [](Run& run, const Args& args) { return require_fields(run, args[0]); }))
      .function("is_dataclass",
                taking(1,
                       [](Run& run, const Args& args) {
                         return Value::boolean(find_fields(run, args[0]).is_present());
                       }))
      .type(error_class(Error::kFrozenInstanceError));
}

}  // namespace lockstep::language
