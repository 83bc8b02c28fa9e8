#pragma once

// Modules and optimizers reach tensors as PyTorch's own do, through the `torch` module, so that
// subclasses, modes and capture see the same calls.

#include <functional>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "language/builtins/helpers.h"
#include "language/builtins/mappings.h"
#include "reference_engine/bindings/tensor_object.h"

namespace lockstep::reference::nn {

using language::Args;
using language::Class;
using language::ClassBuilder;
using language::Dict;
using language::Error;
using language::Items;
using language::Library;
using language::ModuleBuilder;
using language::Native;
using language::Record;
using language::Run;
using language::Shared;
using language::Str;
using language::Tuple;
using language::types;
using language::Value;
using language::Values;

using Positional = std::initializer_list<Value>;
/// A keyword whose value is absent is left out.
using Named = std::initializer_list<std::pair<const char*, Value>>;

/// `torch.<path>`.
Value torch_member(Run& run, std::string_view path);
Value call_named(Run& run, Value callable, Positional positional, Named named);
Value call_torch(Run& run, std::string_view path, Positional positional = {}, Named named = {});
Value call_on(Run& run, Value self, const char* method, Positional positional = {},
              Named named = {});

Value get(Run& run, Value owner, const char* name);
void set(Run& run, Value owner, const char* name, Value value);

inline bool is_tensor(Value value) { return value.as<TensorObject>() != nullptr; }
/// Whether the class has `__tensor_flatten__` and `__tensor_unflatten__`.
bool is_wrapper_subclass(Run& run, Value value);

/// The truth of an optional argument.
bool flag(Run& run, Value given, bool fallback);

/// `with torch.no_grad(): return body()`.
Value without_grad(Run& run, const std::function<Value()>& body);

/// `zero_grad` of modules and optimizers, for one parameter.
void clear_gradient(Run& run, Value parameter, bool set_to_none);

}  // namespace lockstep::reference::nn
