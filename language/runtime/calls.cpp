#include <fmt/core.h>

#include "language/runtime/protocols.h"
#include "language/vm/interpreter.h"

namespace lockstep::language {
namespace {

Value instantiate(Run& run, Class& type, const Args& args) {
  const Value allocate = bind_member(run, find_member(run, type, "__new__"), {}, type);
  const Value made = call_with_self(run, allocate, type, args);
  if (!has_type(made, type) || &type == &types().type) {
    return made;
  }
  if (call_special(run, made, "__init__", args).is_given()) {
    raise(Error::kTypeError, "__init__() should return None");
  }
  return made;
}

}  // namespace

Value call(Run& run, Value callable, const Args& args) {
  const Run::Nested nested(run);
  run.charge_steps(1);
  if (const auto* native = callable.as<NativeFunction>()) {
    if (native->binds_self() && args.size() == 0) {
      raise(Error::kTypeError, native->name() + "() needs an argument");
    }
    return (*native)(run, args).or_else(Value::none());
  }
  if (auto* function = callable.as<Function>()) {
    return call_function(run, *function, args);
  }
  if (const Record* method = as_record(callable, types().method)) {
    return call_with_self(run, (*method)[0], (*method)[1], args);
  }
  if (auto* type = callable.as<Class>()) {
    return instantiate(run, *type, args);
  }
  const Value result = call_special(run, callable, "__call__", args);
  if (result.is_absent()) {
    reject_operation(callable, "a call");
  }
  return result;
}

Value call(Run& run, Value callable, std::initializer_list<Value> positional) {
  return call(run, callable, Args{positional});
}

Value call_with_self(Run& run, Value callable, Value self, const Args& args) {
  constexpr std::size_t kFew = 6;
  if (args.size() < kFew) {
    std::array<Value, kFew> few = {self};
    std::copy(args.positional.begin(), args.positional.end(), few.begin() + 1);
    return call(run, callable, Args{ValueSpan(few).first(args.size() + 1), args.keywords});
  }
  Values many = {self};
  many.insert(many.end(), args.positional.begin(), args.positional.end());
  return call(run, callable, Args{many, args.keywords});
}

Value call_unpacked(Run& run, Value callable, ValueSpan positional, const Dict* keywords) {
  std::vector<Keyword> named;
  if (keywords != nullptr) {
    for (const Table::Entry& entry : run.heap().entries(*keywords)) {
      if (entry.key.as<Str>() == nullptr) {
        raise(Error::kTypeError, "keywords must be strings");
      }
      named.push_back({entry.key.as<Str>(), entry.value});
    }
  }
  return call(run, callable, Args{positional, named});
}

Value call_method(Run& run, Value self, const Key& name, std::initializer_list<Value> args) {
  return call(run, get_attribute(run, self, name), args);
}

Value call_special(Run& run, Value self, const Key& name, const Args& args) {
  Class& type = type_of(self);
  const Value member = find_member(run, type, name);
  if (member.is_absent()) {
    return {};
  }
  if (binds_self(member)) {
    return call_with_self(run, member, self, args);
  }
  return call(run, bind_member(run, member, self, type), args);
}

Value call_special(Run& run, Value self, const Key& name, std::initializer_list<Value> args) {
  return call_special(run, self, name, Args{args});
}

bool is_callable(Run& run, Value value) {
  return find_member(run, type_of(value), "__call__").is_present();
}

Dict& keywords_to_dict(Run& run, const Args& args) {
  Dict& dict = run.dict();
  run.charge_items(2 * args.keywords.size());
  for (const Keyword& keyword : args.keywords) {
    run.heap().store(dict, *keyword.name, keyword.value);
  }
  return dict;
}

void reject_operation(Value value, std::string_view operation) {
  const Class& type = type_of(value);
  if (!type.is_fully_known()) {
    unsupported(fmt::format("{} on a {}", operation, type.name()));
  }
  raise(Error::kTypeError, fmt::format("'{}' object does not support {}", type.name(), operation));
}

void refuse_argument(Value value) {
  unsupported(value.is_absent()
                  ? "a call with too few arguments"
                  : fmt::format("an argument of type {} in this call", type_of(value).name()));
}

Record& expect_record(Value value, const Class& type) {
  Record* record = as_record(value, type);
  if (record == nullptr) {
    refuse_argument(value);
  }
  return *record;
}

}  // namespace lockstep::language
