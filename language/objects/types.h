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

const Types& types();

Value ellipsis();
Value not_implemented();

/// `type(value)`.
Class& type_of(Value value);
/// Whether the value's type is `type` or derives from it. See also is_instance().
bool has_type(Value value, const Class& type);
/// The value if it is a Record of this type or a subclass, otherwise null.
Record* as_record(Value value, const Class& type);

}  // namespace lockstep::language
