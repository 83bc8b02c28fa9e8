#pragma once

// Python's operations on any value, as native code calls them. Each may run the program's own
// special methods, and may throw Raised or Unsupported.

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "language/objects/errors.h"
#include "language/objects/native.h"
#include "language/objects/types.h"
#include "language/runtime/run.h"
#include "language/syntax/operators.h"

namespace lockstep::language {

// Calls.
Value call(Run& run, Value callable, const Args& args);
Value call(Run& run, Value callable, std::initializer_list<Value> positional = {});
/// Calls with one more positional argument in front.
Value call_with_self(Run& run, Value callable, Value self, const Args& args);
/// `callable(*positional, **keywords)`. `keywords` may be null.
Value call_unpacked(Run& run, Value callable, ValueSpan positional, const Dict* keywords);
Value call_method(Run& run, Value self, const Key& name, std::initializer_list<Value> args = {});
/// Calls a special method, which is looked up on the type. Absent if the type has none.
Value call_special(Run& run, Value self, const Key& name, const Args& args);
Value call_special(Run& run, Value self, const Key& name, std::initializer_list<Value> args = {});
bool is_callable(Run& run, Value value);
/// The keyword arguments as a new dict.
Dict& keywords_to_dict(Run& run, const Args& args);

// Attributes.
Value get_attribute(Run& run, Value owner, const Key& name);
/// Absent in place of AttributeError.
Value find_attribute(Run& run, Value owner, const Key& name);
void set_attribute(Run& run, Value owner, Str& name, Value value);
void delete_attribute(Run& run, Value owner, Str& name);
/// `object.__getattribute__`, `object.__setattr__` and `object.__delattr__`.
Value get_attribute_plainly(Run& run, Value owner, const Key& name);
void set_attribute_plainly(Run& run, Value owner, Str& name, Value value);
void delete_attribute_plainly(Run& run, Value owner, Str& name);
/// The member as it stands in the first class of the MRO that has it, unbound; or absent.
Value find_member(Run& run, const Class& type, const Key& name);
/// Whether the member is a function, or binds like one.
bool binds_self(Value member);
/// Applies the descriptor protocol. `self` is absent for an access through the class.
Value bind_member(Run& run, Value member, Value self, Class& type);

/// The value, unless it stands for a member that we lack: then a refusal.
Value refuse_if_lacking(Value member);

// Types. A native class can widen isinstance with a static method `__instancecheck__(cls, value)`,
// which is asked when the value's type does not derive from `cls`.
bool is_instance(Run& run, Value value, Value class_or_tuple);
bool is_subclass(Run& run, const Class& type, Value class_or_tuple);

// Operators.
Value binary(Run& run, BinaryOperator op, Value left, Value right);
Value binary_in_place(Run& run, BinaryOperator op, Value left, Value right);
Value unary(Run& run, UnaryOperator op, Value operand);
Value compare(Run& run, Comparison op, Value left, Value right);
/// `left is right or bool(left == right)`, as containers compare their items.
bool equal(Run& run, Value left, Value right);
bool truth(Run& run, Value value);
std::uint64_t hash(Run& run, Value value);

// Containers.
Value get_item(Run& run, Value container, Value key);
void set_item(Run& run, Value container, Value key, Value value);
void delete_item(Run& run, Value container, Value key);
bool contains(Run& run, Value container, Value item);
std::int64_t length(Run& run, Value container);
Value iterate(Run& run, Value iterable);
/// Absent at the end.
Value next(Run& run, Value iterator);
/// `list(iterable)`.
Values collect(Run& run, Value iterable);
/// Whether the value is a tuple or a list (or of a subclass).
bool is_tuple_or_list(Value value);

/// The positions that a slice selects from a sequence.
struct SliceRange {
  std::int64_t start;
  std::int64_t stop;
  std::int64_t step;
  std::int64_t count;
};
SliceRange resolve_slice(Run& run, const Record& slice, std::int64_t size);

// Conversions.
/// `operator.index(value)`.
std::int64_t to_index(Run& run, Value value);
/// `float(value)`, for anything but text.
double to_float(Run& run, Value value);
std::string to_str(Run& run, Value value);
std::string to_repr(Run& run, Value value);
/// `repr(number)`.
std::string float_repr(double number);

/// `format(value, spec)`.
std::string format_value(Run& run, Value value, const std::string& spec);

/// Raises TypeError for an operation that the value's type lacks, or refuses it if the real type
/// might have it.
[[noreturn]] void reject_operation(Value value, std::string_view operation);
/// Refuses an argument of a type that a native function does not handle.
[[noreturn]] void refuse_argument(Value value);
/// The argument as a T, or a refusal.
template <class T>
T& expect(Value value) {
  T* object = value.as<T>();
  if (object == nullptr) {
    refuse_argument(value);
  }
  return *object;
}
/// The argument as a Record of this type, or a refusal.
Record& expect_record(Value value, const Class& type);

/// A shared subclass of tuple with named fields, such as "torch.return_types.max".
Class& define_named_tuple(std::string_view name, std::initializer_list<std::string_view> fields);

}  // namespace lockstep::language
