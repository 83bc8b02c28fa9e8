#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "language/objects/object.h"

namespace lockstep::language {

class Run;

struct Keyword {
  Str* name = nullptr;
  Value value;
};

/// The arguments of a call. A method's first positional argument is `self`.
struct Args {
  ValueSpan positional;
  std::span<const Keyword> keywords = {};

  [[nodiscard]] std::size_t size() const { return positional.size(); }
  /// Absent past the end.
  [[nodiscard]] Value operator[](std::size_t i) const {
    return i < positional.size() ? positional[i] : Value();
  }
  /// Absent if not given.
  [[nodiscard]] Value keyword(std::string_view name) const;
  /// Without the first `count` positional arguments.
  [[nodiscard]] Args drop(std::size_t count) const;

  /// Matches the arguments to parameters: `auto [self, dim] = args.bind({"self", "dim?"});`
  /// A name that ends in `?` is optional, and absent if not given. One that starts with `*` is
  /// keyword-only. A mismatch is refused, not a TypeError: the real function may well accept it.
  template <std::size_t N>
  [[nodiscard]] std::array<Value, N> bind(
      const std::string_view (&names)[N]) const {  // NOLINT(*-c-arrays)
    std::array<Value, N> values;
    bind_into(names, values);
    return values;
  }
  void bind_into(std::span<const std::string_view> names, std::span<Value> values) const;
  /// Refuses keywords, and any number of positional arguments outside the range.
  void expect(std::size_t least, std::size_t most) const;
};

using Native = std::function<Value(Run&, const Args&)>;

/// A function written in C++. It keeps no state of its own: all runs share it.
class NativeFunction final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kNativeFunction;
  NativeFunction(std::string name, Native body, bool binds_self);

  /// With its owner, as in "list.append".
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool binds_self() const { return binds_self_; }
  Value operator()(Run& run, const Args& args) const { return body_(run, args); }

 private:
  std::string name_;
  Native body_;
  bool binds_self_;
};

/// Makes the objects that all runs share. They live as long as the process, so make each once,
/// while building the Library or in a function-local static.
class Shared {
 public:
  template <class T, class... Parameters>
  static T& make(Parameters&&... parameters) {
    T* object = new T(std::forward<Parameters>(parameters)...);
    keep(object);
    return *object;
  }
  static Str& str(std::string_view text);
  static NativeFunction& function(std::string name, Native body, bool binds_self = false);

  /// Adds or replaces an attribute of a shared object. Never call it once runs have started.
  static void define(Object& owner, std::string_view name, Value value);
  /// Marks as lacking those of the space-separated `names` that `owner` does not have.
  static void define_lacking(Object& owner, std::string_view prefix, std::string_view names);
  /// The attributes of a shared object.
  static const Table& members(const Object& owner);
  /// Only for the few classes that must exist before `type` does.
  static void set_type(Object& object, Class& type) { object.type_ = &type; }

 private:
  static void keep(const Object* object);
};

/// Defines a native class. To make it subclassable with C++ state, give it a `constructor` that
/// passes its first argument, the class asked for, to `run.make<YourObject>(cls, ...)`.
class ClassBuilder {
 public:
  /// `name` includes the module, as in "torch.nn.modules.linear.Linear". No bases means `object`.
  explicit ClassBuilder(std::string_view name, std::initializer_list<Class*> bases = {});
  /// Goes on with a class, so that its members can be spread over several files.
  explicit ClassBuilder(Class& type) : type_(&type) {}

  ClassBuilder& method(std::string_view name, Native body);
  ClassBuilder& static_method(std::string_view name, Native body);
  ClassBuilder& class_method(std::string_view name, Native body);
  /// `__new__`. Without one, calling the class is refused unless a base other than `object` has it.
  ClassBuilder& constructor(Native body);
  /// The getter receives (self), the setter (self, value) and the deleter (self).
  ClassBuilder& property(std::string_view name, Native getter, Native setter = {},
                         Native deleter = {});
  /// A read-only property that gives one field of a Record.
  ClassBuilder& field(std::string_view name, std::size_t index);
  ClassBuilder& constant(std::string_view name, Value value);

  /// Instances have a `__dict__`.
  ClassBuilder& with_dict();
  ClassBuilder& subclassable();
  /// Instances are plain objects with a `__dict__`, as those of a class written in Python.
  ClassBuilder& plain();
  /// Lists, separated by spaces, all the members that the real class has and this one lacks (a
  /// name already defined is skipped). Those are refused, and any other miss becomes a true
  /// AttributeError. Without this call every miss is refused.
  ClassBuilder& lacks(std::string_view names);

  [[nodiscard]] Class& type() const { return *type_; }

 private:
  [[nodiscard]] Value member(std::string_view name, Native body, bool binds_self) const;

  Class* type_;
};

/// Defines a native module. A miss on such a module is always refused.
class ModuleBuilder {
 public:
  ModuleBuilder(std::string name, Object& module) : name_(std::move(name)), module_(&module) {}

  ModuleBuilder& function(std::string_view name, Native body);
  ModuleBuilder& constant(std::string_view name, Value value);
  /// Under the class's own name.
  ModuleBuilder& type(Class& type);

  /// A member defined earlier, or absent.
  [[nodiscard]] Value get(std::string_view name) const;
  [[nodiscard]] Object& object() const { return *module_; }

 private:
  std::string name_;
  Object* module_;
};

/// The modules that a program can import. Built once, then shared by all runs and threads.
class Library {
 public:
  /// Holds `builtins` and the supported part of the standard library.
  Library();

  /// Finds or makes the module of this dotted name, and its parents.
  ModuleBuilder module(std::string_view name);
  /// Null if there is none.
  [[nodiscard]] Object* find(std::string_view name) const;
  [[nodiscard]] const Table& modules() const { return Shared::members(*modules_); }
  [[nodiscard]] const Table& builtins() const { return Shared::members(*builtins_); }

 private:
  Object* modules_;
  Object* builtins_ = nullptr;
};

}  // namespace lockstep::language
