#include "language/objects/native.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "language/objects/errors.h"
#include "language/objects/types.h"

namespace lockstep::language {
namespace {

std::string_view bare_name(std::string_view parameter) {
  parameter.remove_prefix(parameter.starts_with('*') ? 1 : 0);
  parameter.remove_suffix(parameter.ends_with('?') ? 1 : 0);
  return parameter;
}

Value shared_record(Class& type, Values fields) {
  return Shared::make<Record>(type, std::move(fields));
}

Class& make_class(std::string_view name, std::vector<Class*> bases) {
  const std::size_t dot = name.rfind('.');
  const std::string_view module = dot == std::string_view::npos ? "builtins" : name.substr(0, dot);
  const bool is_root = bases.empty();
  if (is_root) {
    bases.push_back(&types().object);
  }
  auto& type = Shared::make<Class>(&types().type, std::string(name.substr(dot + 1)),
                                   std::string(module), std::move(bases));
  if (!is_root) {
    type.traits = type.bases()[0]->traits;
    type.traits.members_are_known = false;
  }
  return type;
}

}  // namespace

Value Args::keyword(std::string_view name) const {
  for (const Keyword& given : keywords) {
    if (given.name->text() == name) {
      return given.value;
    }
  }
  return {};
}

Args Args::drop(std::size_t count) const {
  return {positional.subspan(std::min(count, size())), keywords};
}

void Args::bind_into(std::span<const std::string_view> names, std::span<Value> values) const {
  if (size() > names.size() || (size() > 0 && names[size() - 1].starts_with('*'))) {
    unsupported(fmt::format("a call with {} positional arguments", size()));
  }
  std::copy(positional.begin(), positional.end(), values.begin());
  for (const Keyword& given : keywords) {
    const auto name = std::find_if(names.begin() + size(), names.end(), [&](std::string_view it) {
      return bare_name(it) == given.name->text();
    });
    if (name == names.end()) {
      unsupported(fmt::format("the argument {}= in this call", given.name->text()));
    }
    values[name - names.begin()] = given.value;
  }
  for (std::size_t i = size(); i < names.size(); ++i) {
    if (values[i].is_absent() && !names[i].ends_with('?')) {
      unsupported(fmt::format("a call without the argument {}", bare_name(names[i])));
    }
  }
}

void Args::expect(std::size_t least, std::size_t most) const {
  if (!keywords.empty()) {
    unsupported(fmt::format("the argument {}= in this call", keywords[0].name->text()));
  }
  if (size() < least || size() > most) {
    unsupported(fmt::format("a call with {} positional arguments", size()));
  }
}

NativeFunction::NativeFunction(std::string name, Native body, bool binds_self)
    : Object(types().native_function, kLayout),
      name_(std::move(name)),
      body_(std::move(body)),
      binds_self_(binds_self) {}

// Nothing reads this list: it tells a leak checker that shared objects are kept on purpose.
void Shared::keep(const Object* object) {
  static std::mutex mutex;
  static auto* const kept = new std::vector<const Object*>();
  const std::lock_guard lock(mutex);
  kept->push_back(object);
}

Str& Shared::str(std::string_view text) { return make<Str>(std::string(text)); }

NativeFunction& Shared::function(std::string name, Native body, bool binds_self) {
  return make<NativeFunction>(std::move(name), std::move(body), binds_self);
}

void Shared::define(Object& owner, std::string_view name, Value value) {
  if (owner.attributes_ == nullptr) {
    owner.attributes_ = &make<Dict>(types().dict);
  }
  owner.attributes_->table_.store(str(name), value);
}

const Table& Shared::members(const Object& owner) {
  static const Table none;
  return owner.attributes_ == nullptr ? none : owner.attributes_->table_;
}

void Shared::define_lacking(Object& owner, std::string_view prefix, std::string_view names) {
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find_first_of(" \n"));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    if (!name.empty() && members(owner).find(name).is_absent()) {
      define(owner, name, shared_record(types().lacking, {str(fmt::format("{}{}", prefix, name))}));
    }
  }
}

ClassBuilder::ClassBuilder(std::string_view name, std::initializer_list<Class*> bases)
    : type_(&make_class(name, bases)) {}

Value ClassBuilder::member(std::string_view name, Native body, bool binds_self) const {
  if (!body) {
    return Value::none();
  }
  return Shared::function(fmt::format("{}.{}", type_->name(), name), std::move(body), binds_self);
}

ClassBuilder& ClassBuilder::method(std::string_view name, Native body) {
  return constant(name, member(name, std::move(body), true));
}

ClassBuilder& ClassBuilder::static_method(std::string_view name, Native body) {
  return constant(name, member(name, std::move(body), false));
}

ClassBuilder& ClassBuilder::class_method(std::string_view name, Native body) {
  return constant(name,
                  shared_record(types().class_method, {member(name, std::move(body), false)}));
}

ClassBuilder& ClassBuilder::constructor(Native body) {
  return static_method("__new__", [type = type_, body = std::move(body)](Run& run,
                                                                         const Args& args) {
    const auto* requested = args[0].as<Class>();
    if (requested == nullptr || !requested->derives_from(*type)) {
      raise(Error::kTypeError, fmt::format("{0}.__new__ needs a subclass of {0}", type->name()));
    }
    return body(run, args);
  });
}

ClassBuilder& ClassBuilder::property(std::string_view name, Native getter, Native setter,
                                     Native deleter) {
  return constant(name, shared_record(types().property, {member(name, std::move(getter), false),
                                                         member(name, std::move(setter), false),
                                                         member(name, std::move(deleter), false)}));
}

ClassBuilder& ClassBuilder::field(std::string_view name, std::size_t index) {
  return property(name, [type = type_, index](Run&, const Args& args) {
    const Record* record = as_record(args[0], *type);
    if (record == nullptr) {
      raise(Error::kTypeError, "a property of another class");
    }
    return (*record)[index].or_else(Value::none());
  });
}

ClassBuilder& ClassBuilder::constant(std::string_view name, Value value) {
  Shared::define(*type_, name, value);
  return *this;
}

ClassBuilder& ClassBuilder::with_dict() {
  type_->traits.instances_have_dict = true;
  return *this;
}

ClassBuilder& ClassBuilder::subclassable() {
  type_->traits.subclassable = true;
  return *this;
}

ClassBuilder& ClassBuilder::plain() {
  type_->traits.plain = true;
  return with_dict().subclassable();
}

ClassBuilder& ClassBuilder::lacks(std::string_view names) {
  Shared::define_lacking(*type_, type_->name() + ".", names);
  type_->traits.members_are_known = true;
  return *this;
}

ModuleBuilder& ModuleBuilder::function(std::string_view name, Native body) {
  return constant(name, Shared::function(fmt::format("{}.{}", name_, name), std::move(body)));
}

ModuleBuilder& ModuleBuilder::constant(std::string_view name, Value value) {
  Shared::define(*module_, name, value);
  return *this;
}

ModuleBuilder& ModuleBuilder::type(Class& type) { return constant(type.name(), type); }

Value ModuleBuilder::get(std::string_view name) const {
  return Shared::members(*module_).find(name);
}

ModuleBuilder Library::module(std::string_view name) {
  if (find(name) == nullptr) {
    auto& made = Shared::make<Object>(types().module, Layout::kPlain);
    Shared::define(made, "__name__", Shared::str(name));
    Shared::define(*modules_, name, made);
    if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos) {
      module(name.substr(0, dot)).constant(name.substr(dot + 1), made);
    }
  }
  return {std::string(name), *find(name)};
}

Object* Library::find(std::string_view name) const { return modules().find(name).object(); }

}  // namespace lockstep::language
