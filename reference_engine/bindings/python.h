#pragma once

#include "language/runtime/protocols.h"
#include "reference_engine/bindings/tensor_object.h"

/// What the files of the bindings share.
namespace lockstep::reference {

using language::Class;
using language::ClassBuilder;
using language::Error;
using language::Library;
using language::Native;
using language::Run;
using language::Value;
using language::Values;
using PyArgs = language::Args;

// Conversions (values.cpp).
Value to_value(Scalar scalar);
/// Requires a number.
Scalar to_scalar(Value value);
/// Refuses anything but a tensor.
Tensor expect_tensor(Value value);
/// A tensor or None, or a sequence of those.
Tensors expect_tensors(Run& run, Value value);
Values wrap_all(Run& run, const Tensors& tensors);
Values to_values(const Shape& integers);
Shape to_shape(Run& run, Value sequence);
Value size_value(Run& run, const Shape& sizes);
/// Absent or None gives `fallback`.
bool flag_or(Run& run, Value value, bool fallback);
std::optional<DType> optional_dtype(Value value);
/// `torch.strided`, or a memory format, by name.
Value named_constant(std::string_view name);
/// The reverse; empty if the value is not one of them.
std::string_view constant_name(Value value);

// Operators (operator_calls.cpp).
struct BoundCall {
  const Operator* op = nullptr;
  Args args;
};
/// Converts the arguments, as `torch.ops.aten` does, for the first overload that takes them.
/// Refuses if none does.
BoundCall bind_call(Run& run, std::span<const Operator* const> overloads, const PyArgs& args);
/// Calls an operator as `torch.NAME` does.
Value call_operator(Run& run, std::string_view name, const PyArgs& args);
Value call_operator(Run& run, std::string_view name, std::initializer_list<Value> positional);

// `__torch_function__` (torch_function.cpp).
/// What an override gives for `function(*args)`; absent if nothing overrides the call.
Value try_overrides(Run& run, Value function, const PyArgs& args);
/// A function that a subclass or a mode can override, and whose errors are translated.
Value overridable(std::string name, Native body, bool binds_self);
/// Adds an overridable method, or property, to `torch.Tensor`.
void tensor_method(std::string_view name, Native body);
void tensor_property(std::string_view name, Native getter, Native setter = {});
void torch_function(language::ModuleBuilder module, std::string_view name, Native body);

/// The stacks of modes live in the heap, so that capture guards on them.
class ModeStack {
 public:
  ModeStack(Run& run, language::Str& key) : run_(run), key_(key) {}
  /// Absent if there is none.
  [[nodiscard]] Value top() const;
  void push(Value mode) const;
  Value pop() const;
  /// Runs `body` with the top mode taken off, and passes it that mode.
  Value without_top(const std::function<Value(Value)>& body) const;
  /// Makes instances of `type` context managers that go on the stack of this name.
  static void make_context_manager(ClassBuilder& type, language::Str& key);

 private:
  Run& run_;
  language::Str& key_;
};

/// Of the arguments that `overrides`, the first of each class, subclasses before their bases.
Values overriding_arguments(const Values& candidates, const std::function<bool(Value)>& overrides);
/// Asks each in turn, through its method `protocol`, until one returns other than NotImplemented.
Value ask_overriders(Run& run, const Values& overriders, const language::Key& protocol,
                     const std::array<Value, 4>& arguments);
Value types_of(Run& run, const Values& values);

// Subclasses (subclasses.cpp, torch_dispatch.cpp).
bool defines_torch_dispatch(Run& run, const Class& type);
/// Gives a tensor that has no object yet one of class `type`.
Value wrap_as(Run& run, Class& type, Tensor tensor);
std::unique_ptr<PythonDispatch> make_python_dispatch(Run& run);
// Creation (creation.cpp).

Tensor tensor_from_data(Run& run, Value data, std::optional<DType> dtype,
                        Device device = Device::kCpu);

void install_values(Library& library);
void install_devices(Library& library);
void install_operators(Library& library);
void install_torch_function(Library& library);
void install_torch_dispatch(Library& library);
void install_tensor_members(Library& library);
void install_tensor_operators();
void install_indexing();
void install_creation(Library& library);
void install_subclasses(Library& library);
void install_grad_modes(Library& library);
void install_autograd(Library& library);
void install_custom_functions(Library& library);
void install_functional(Library& library);

}  // namespace lockstep::reference
