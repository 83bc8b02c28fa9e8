#include "language/runtime/classes.h"

#include <algorithm>

#include "language/runtime/protocols.h"
#include "language/vm/frame.h"

namespace lockstep::language {
namespace {

/// Native classes with state of their own can only be combined if one extends the other.
void check_layouts(Run& run, const Class& type) {
  if (!is_pure_python(type) &&
      find_member(run, type, "__getattribute__").as<Function>() != nullptr) {
    unsupported("__getattribute__ in a subclass of a library class");
  }
  const Class* solid = nullptr;
  for (const Class* base : type.mro()) {
    if (base->is_shared() && !base->traits.plain) {
      solid = solid == nullptr ? base : solid;
      if (!solid->derives_from(*base)) {
        unsupported("a class that derives from both " + solid->name() + " and " + base->name());
      }
    }
  }
}

Class::Traits traits_for(const std::vector<Class*>& bases, bool has_slots) {
  Class::Traits traits{.instances_have_dict = true,
                       .members_are_known = true,
                       .subclassable = true,
                       .plain = true,
                       .only_slots = has_slots};
  for (const Class* base : bases) {
    if (!base->traits.subclassable) {
      unsupported("a subclass of " + base->name());
    }
    traits.plain = traits.plain && base->traits.plain;
    traits.only_slots =
        traits.only_slots && (base->traits.only_slots || !base->traits.instances_have_dict);
  }
  return traits;
}

/// A few special methods are static or class methods without saying so.
Value with_implied_decorator(Run& run, const Str& name, Value member) {
  if (member.as<Function>() != nullptr && name.text() == "__new__") {
    return run.record(types().static_method, {member});
  }
  if (member.as<Function>() != nullptr && name.text() == "__init_subclass__") {
    return run.record(types().class_method, {member});
  }
  return member;
}

void add_slots(Run& run, Class& type, Value slots) {
  for (const Value slot : slots.as<Str>() != nullptr ? Values{slots} : collect(run, slots)) {
    Str& name = expect<Str>(slot);
    if (name.text().starts_with("__") || run.heap().find(*type.attributes(), name).is_present()) {
      unsupported("the slot " + name.text());
    }
    run.heap().store(*type.attributes(), name, run.record(types().slot, {name}));
  }
}

void add_members(Run& run, Class& type, const Table& members) {
  Heap& heap = run.heap();
  for (const Table::Entry& entry : members) {
    Str& name = expect<Str>(entry.key);
    // Native code reads the attributes of its own objects directly, and would not call it.
    if (name.text() != "__getattribute__" || !is_pure_python(type)) {
      check_member_name(name);
    }
    if (name.text() == "__qualname__") {
      type.qualified_name = expect<Str>(entry.value).text();
    } else {
      heap.store(*type.attributes(), name, with_implied_decorator(run, name, entry.value));
    }
  }
  if (members.find("__eq__").is_present() && members.find("__hash__").is_absent()) {
    heap.store(*type.attributes(), run.str("__hash__"), Value::none());
  }
  if (const Value slots = members.find("__slots__"); slots.is_present()) {
    add_slots(run, type, slots);
  }
}

}  // namespace

bool is_pure_python(const Class& type) {
  return !type.is_shared() && std::none_of(type.mro().begin(), type.mro().end() - 1,
                                           [](const Class* base) { return base->is_shared(); });
}

void check_member_name(const Str& name) {
  constexpr std::array<std::string_view, 8> kIgnored = {
      "__del__",   "__getattribute__", "__class__",  "__dict__",
      "__bases__", "__mro__",          "__module__", "__class_getitem__"};
  if (is_hidden_name(name.text()) ? name.text() != kAnnotated
                                  : std::count(kIgnored.begin(), kIgnored.end(), name.text()) > 0) {
    unsupported("a class that defines " + name.text());
  }
}

Value make_class(Run& run, Str& name, ValueSpan bases, Dict& members, Cell* self_cell) {
  std::vector<Class*> parents;
  for (const Value base : bases) {
    parents.push_back(&expect<Class>(base));
  }
  if (parents.empty()) {
    parents.push_back(&types().object);
  }
  for (const Class* parent : parents) {
    if (parents.size() > 1 && parent->is_shared() &&
        Shared::members(*parent).find("<subclass>").is_present()) {
      unsupported("a mixin with " + parent->name());
    }
  }
  if (parents[0]->is_shared()) {
    if (const Value factory = Shared::members(*parents[0]).find("<subclass>");
        factory.is_present()) {
      return call(run, factory, {name, members});
    }
  }
  return make_plain_class(run, name, std::move(parents), members, self_cell);
}

Class& make_plain_class(Run& run, Str& name, std::vector<Class*> parents, Dict& members,
                        Cell* self_cell) {
  const Table table = run.heap().entries(members);
  const Class::Traits traits = traits_for(parents, table.find("__slots__").is_present());
  auto& type = run.make<Class>(&types().type, name.text(), "__main__", std::move(parents));
  type.traits = traits;
  check_layouts(run, type);
  add_members(run, type, table);
  if (self_cell != nullptr) {
    run.heap().set(*self_cell, type);
  }
  for (const Table::Entry& entry : table) {
    if (entry.value.is_object()) {
      call_special(run, entry.value, "__set_name__", {type, entry.key});
    }
  }
  call_method(run, run.record(types().super, {type, type}), "__init_subclass__");
  return type;
}

}  // namespace lockstep::language
