#include <fmt/core.h>

#include <algorithm>

#include "language/runtime/classes.h"
#include "language/runtime/protocols.h"
#include "language/vm/frame.h"

namespace lockstep::language {
namespace {

Value find_own(Run& run, const Object& owner, const Key& name) {
  if (owner.is_shared()) {
    return Shared::members(owner).find(name);
  }
  return owner.attributes() == nullptr ? Value() : run.heap().find(*owner.attributes(), name);
}

std::string describe(Value owner, const Key& name) {
  std::string_view title = type_of(owner).name();
  if (const auto* type = owner.as<Class>()) {
    title = type->name();
  } else if (has_type(owner, types().module) && owner.object()->is_shared()) {
    title = Shared::members(*owner.object()).find("__name__").as<Str>()->text();
  }
  return fmt::format("{}.{}", title, name.text());
}

[[noreturn]] void raise_missing(Value owner, const Key& name) {
  raise(Error::kAttributeError, "there is no attribute " + describe(owner, name));
}

/// Whether the member is a descriptor with this method, besides those that bind_member() knows.
bool has_special(Run& run, Value member, const Key& name) {
  const Class& type = type_of(member);
  return (!type.is_shared() || type.name() == "cached_property") &&
         find_member(run, type, name).is_present();
}

bool takes_writes(Run& run, Value member) {
  return has_special(run, member, "__set__") || has_special(run, member, "__delete__");
}

bool is_data_descriptor(Run& run, Value member) {
  return as_record(member, types().property) != nullptr ||
         (has_special(run, member, "__get__") && takes_writes(run, member));
}

/// Every class inherits these, though the real ones may each have their own.
bool is_class_bookkeeping(const Key& name) {
  return name.text() == "__dict__" || name.text() == "__class__" || name.text() == "__module__";
}

Value find_on_class(Run& run, Class& type, const Key& name) {
  const Value meta = Shared::members(types().type).find(name);
  if (as_record(meta, types().property) != nullptr) {
    return bind_member(run, meta, type, types().type);
  }
  if (const Value member = find_member(run, type, name); member.is_present()) {
    return bind_member(run, member, {}, type);
  }
  // The real `type` has neither of these two, which are here only to refuse.
  if (meta.is_present() && name.text() != "__getitem__" && name.text() != "__iter__") {
    return bind_member(run, meta, type, types().type);
  }
  if (!type.is_fully_known()) {
    unsupported(describe(type, name));
  }
  return {};
}

Value find_on_super(Run& run, const Record& proxy, const Key& name) {
  const auto& after = *proxy[0].as<Class>();
  auto* self_as_class = proxy[1].as<Class>();
  const bool through_class = self_as_class != nullptr && self_as_class->derives_from(after);
  Class& type = through_class ? *self_as_class : type_of(proxy[1]);
  bool passed = false;
  bool known = true;
  for (const Class* base : type.mro()) {
    const Value member = passed ? find_own(run, *base, name) : Value();
    if (member.is_present()) {
      return bind_member(run, member, through_class ? Value() : proxy[1], type);
    }
    known = known && (!passed || base->traits.members_are_known);
    passed = passed || base == &after;
  }
  if (!known) {
    unsupported(fmt::format("super().{}", name.text()));
  }
  return {};
}

Value find_on_instance(Run& run, Value owner, const Key& name) {
  Class& type = type_of(owner);
  const Value member = find_member(run, type, name);
  if (!is_data_descriptor(run, member) && owner.is_object()) {
    if (const Value own = find_own(run, *owner.object(), name); own.is_present()) {
      return refuse_if_lacking(own);
    }
  }
  if (member.is_present()) {
    return as_record(member, types().slot) != nullptr ? Value()
                                                      : bind_member(run, member, owner, type);
  }
  // A native class with `__getattr__` answers for itself.
  if (!type.is_fully_known() &&
      find_member(run, type, "__getattr__").as<NativeFunction>() == nullptr) {
    unsupported(describe(owner, name));
  }
  return {};
}

bool overrides_lookup(Run& run, const Class& type) {
  return is_pure_python(type) &&
         find_member(run, type, "__getattribute__").as<NativeFunction>() == nullptr;
}

Value name_as_value(Run& run, const Key& name) {
  return name.value().is_present() ? name.value() : run.str(std::string(name.text()));
}

/// Absent for a plain miss, which is cheaper than raising.
Value look_up(Run& run, Value owner, const Key& name) {
  if (auto* type = owner.as<Class>()) {
    return find_on_class(run, *type, name);
  }
  if (const Record* proxy = as_record(owner, types().super); proxy && !is_class_bookkeeping(name)) {
    return find_on_super(run, *proxy, name);
  }
  Value found;
  try {
    found = overrides_lookup(run, type_of(owner))
                ? call_special(run, owner, "__getattribute__", {name_as_value(run, name)})
                : find_on_instance(run, owner, name);
  } catch (const Raised& raised) {
    if (!raised.is(Error::kAttributeError) ||
        find_member(run, type_of(owner), "__getattr__").is_absent()) {
      throw;
    }
  }
  if (found.is_present()) {
    return found;
  }
  return call_special(run, owner, "__getattr__", {name_as_value(run, name)});
}

/// Runs a property's setter or deleter, or a descriptor's. False if the member is neither.
bool write_through(Run& run, Value member, Value owner, Str& name, Value value) {
  const bool deleting = value.is_absent();
  const std::array arguments = {owner, value};
  const Args args{ValueSpan(arguments).first(deleting ? 1 : 2)};
  if (const Record* property = as_record(member, types().property)) {
    const Value accessor = (*property)[deleting ? 2 : 1];
    if (accessor.is_none() && (*property)[0].as<NativeFunction>() != nullptr) {
      unsupported("changing " + describe(owner, name));
    }
    if (accessor.is_none()) {
      raise(Error::kAttributeError, describe(owner, name) + " is read-only");
    }
    call(run, accessor, args);
    return true;
  }
  if (!takes_writes(run, member)) {
    return false;
  }
  if (call_special(run, member, deleting ? "__delete__" : "__set__", args).is_absent()) {
    raise(Error::kAttributeError, describe(owner, name) + " is read-only");
  }
  return true;
}

/// An instance can shadow a method, but not a property. So a native class may list, in a member
/// `<properties>`, those of the names it lacks that are properties: the rest are then methods.
bool is_lacking_method(Run& run, const Class& type, Value member) {
  const Record* lacking = as_record(member, types().lacking);
  const auto* properties =
      lacking == nullptr ? nullptr : find_member(run, type, "<properties>").as<Str>();
  if (properties == nullptr) {
    return false;
  }
  const std::string& whole = (*lacking)[0].as<Str>()->text();
  const std::string name = whole.substr(whole.rfind('.') + 1);
  return !name.starts_with("__") && properties->text().find(" " + name + " ") == std::string::npos;
}

/// Sets the attribute, or deletes it if `value` is absent.
void write_plainly(Run& run, Value owner, Str& name, Value value) {
  Class& type = type_of(owner);
  if (owner.as<Class>() != nullptr) {
    raise(Error::kTypeError, "object's methods cannot change a class");
  }
  const Value member = find_member(run, type, name);
  if (!is_lacking_method(run, type, member)) {
    refuse_if_lacking(member);
  }
  if (write_through(run, member, owner, name, value)) {
    return;
  }
  Dict* attributes = owner.is_object() ? owner.object()->attributes() : nullptr;
  if (attributes == nullptr && !type.is_fully_known()) {
    unsupported("changing " + describe(owner, name));
  }
  if (attributes == nullptr || (type.traits.only_slots && !as_record(member, types().slot))) {
    raise_missing(owner, name);
  }
  if (value.is_present()) {
    run.heap().store(*attributes, name, value);
  } else if (!run.heap().erase(*attributes, name)) {
    raise_missing(owner, name);
  }
}

bool matches_class(Run& run, Value class_or_tuple, const std::function<bool(Class&)>& test) {
  if (auto* type = class_or_tuple.as<Class>()) {
    return test(*type);
  }
  const Run::Nested nested(run);
  const Values& options = expect<Tuple>(class_or_tuple).items();
  run.charge_steps(std::ssize(options));
  return std::any_of(options.begin(), options.end(),
                     [&](Value option) { return matches_class(run, option, test); });
}

}  // namespace

Value refuse_if_lacking(Value member) {
  if (const Record* lacking = as_record(member, types().lacking)) {
    unsupported((*lacking)[0].as<Str>()->text());
  }
  return member;
}

Value find_member(Run& run, const Class& type, const Key& name) {
  for (const Class* base : type.mro()) {
    if (const Value member = find_own(run, *base, name); member.is_present()) {
      return member;
    }
  }
  return {};
}

bool binds_self(Value member) {
  const auto* native = member.as<NativeFunction>();
  return native != nullptr ? native->binds_self() : type_of(member).traits.binds_self;
}

Value bind_member(Run& run, Value member, Value self, Class& type) {
  if (binds_self(member)) {
    return self.is_absent() ? member : run.record(types().method, {member, self});
  }
  if (const auto* record = refuse_if_lacking(member).as<Record>()) {
    if (&record->type() == &types().static_method) {
      return (*record)[0];
    }
    if (&record->type() == &types().class_method) {
      return run.record(types().method, {(*record)[0], type});
    }
    if (&record->type() == &types().property && self.is_present()) {
      if ((*record)[0].is_none()) {
        raise(Error::kAttributeError, "the property has no getter");
      }
      return call(run, (*record)[0], {self});
    }
  }
  if (!has_special(run, member, "__get__")) {
    return member;
  }
  return call_special(run, member, "__get__", {self.or_else(Value::none()), type});
}

Value get_attribute(Run& run, Value owner, const Key& name) {
  const Value found = look_up(run, owner, name);
  if (found.is_absent()) {
    raise_missing(owner, name);
  }
  return found;
}

Value find_attribute(Run& run, Value owner, const Key& name) {
  try {
    return look_up(run, owner, name);
  } catch (const Raised& raised) {
    if (!raised.is(Error::kAttributeError)) {
      throw;
    }
    return {};
  }
}

void set_attribute(Run& run, Value owner, Str& name, Value value) {
  call_special(run, owner, "__setattr__", {name, value});
}

void delete_attribute(Run& run, Value owner, Str& name) {
  call_special(run, owner, "__delattr__", {name});
}

Value get_attribute_plainly(Run& run, Value owner, const Key& name) {
  const Value found = find_on_instance(run, owner, name);
  if (found.is_absent()) {
    raise_missing(owner, name);
  }
  return found;
}

void set_attribute_plainly(Run& run, Value owner, Str& name, Value value) {
  write_plainly(run, owner, name, value);
}

void delete_attribute_plainly(Run& run, Value owner, Str& name) {
  write_plainly(run, owner, name, {});
}

bool is_instance(Run& run, Value value, Value class_or_tuple) {
  return matches_class(run, class_or_tuple, [&](Class& type) {
    if (has_type(value, type)) {
      return true;
    }
    const Value check = find_member(run, type, "__instancecheck__");
    return check.as<NativeFunction>() != nullptr && truth(run, call(run, check, {type, value}));
  });
}

bool is_subclass(Run& run, const Class& type, Value class_or_tuple) {
  return matches_class(run, class_or_tuple, [&](Class& base) {
    if (!type.derives_from(base) && base.module() == "collections.abc") {
      unsupported("issubclass with an abstract class");
    }
    return type.derives_from(base);
  });
}

}  // namespace lockstep::language
