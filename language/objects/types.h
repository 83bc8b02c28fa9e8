#pragma once

#include "language/objects/object.h"

namespace lockstep::language {

/// The built-in classes that the VM itself needs. Constructing a Library gives them their members.
struct Types {
  Class& object;
  Class& type;
  Class& none;
  Class& integer;
  Class& boolean;
  Class& real;
  Class& str;
  Class& tuple;
  Class& list;
  Class& dict;
  Class& ordered_dict;
  Class& deque;
  Class& set;
  Class& frozenset;
  Class& cell;
  Class& function;
  Class& native_function;
  Class& generator;
  Class& module;
  Class& ellipsis;
  Class& not_implemented;
  Class& lacking;         // Record: name. Stands for a member that the real class has and we lack.
  Class& slot;            // Record: name. One name of `__slots__`.
  Class& slice;           // Record: start, stop, step
  Class& range;           // Record: start, stop, step
  Class& method;          // Record: function, self
  Class& property;        // Record: getter, setter, deleter
  Class& static_method;   // Record: function
  Class& class_method;    // Record: function
  Class& super;           // Record: class, self
  Class& partial_method;  // Record: function, value. A method that takes the value before self.
  Class& partial;         // Record: function, tuple of arguments, dict of keywords
};

/// Only for types().
Types make_types();

inline const Types& types() {
  static const Types all = make_types();
  return all;
}

Value ellipsis();
Value not_implemented();

/// For None, a bool or a number.
Class& type_of_scalar(Value value);
/// `type(value)`.
inline Class& type_of(Value value) {
  return value.is_object() ? value.object()->type() : type_of_scalar(value);
}

/// Whether the value's type is `type` or derives from it. See also is_instance().
inline bool has_type(Value value, const Class& type) { return type_of(value).derives_from(type); }

/// The value if it is a Record of this type or a subclass, otherwise null.
inline Record* as_record(Value value, const Class& type) {
  auto* record = value.as<Record>();
  return record != nullptr && record->type().derives_from(type) ? record : nullptr;
}

}  // namespace lockstep::language
