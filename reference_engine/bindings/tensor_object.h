#pragma once

#include "language/objects/native.h"
#include "language/runtime/run.h"
#include "reference_engine/dispatch/runtime.h"

/// Tensors as Python objects.
namespace lockstep::reference {

class TensorObject final : public language::Object {
 public:
  /// Becomes the Python object of `tensor`.
  TensorObject(language::Class& type, Tensor tensor) : Object(type) { hold(tensor); }

  /// Under a tracer, the stand-in.
  [[nodiscard]] Tensor tensor() const;
  /// The tensor itself, tracer or not.
  [[nodiscard]] Tensor held() const { return tensor_; }
  void hold(Tensor tensor) {
    tensor_ = tensor;
    tensor->object = this;
  }

  /// `_backward_hooks` and `_post_accumulate_grad_hooks`; null until a hook is registered.
  language::Dict* backward_hooks = nullptr;
  language::Dict* post_accumulate_hooks = nullptr;

 private:
  Tensor tensor_;
};

/// Adds `torch` and those of its submodules that deal with tensors.
void install_torch(language::Library& library);
/// Gives the run a Runtime with these options. Without this call it gets the default ones.
Runtime& start_runtime(language::Run& run, const RuntimeOptions& options);
Runtime& runtime_of(language::Run& run);

language::Class& tensor_class();
language::Class& parameter_class();
/// The class of `torch.Size`, a subclass of tuple.
language::Class& size_class();
/// `torch.utils.hooks.RemovableHandle`: a Record of a dict of hooks and a key in it.
language::Class& hook_handle_class();
/// Adds `hook` to `hooks` under a new key, and returns its handle.
language::Value add_hook(language::Run& run, language::Dict& hooks, language::Value hook);

/// Null if the value is no tensor.
Tensor tensor_of(language::Value value);
/// The tensor's object, made on first use. None for a null tensor.
language::Value wrap(language::Run& run, Tensor tensor);
/// `isinstance(value, nn.Parameter)`
bool is_parameter(language::Run& run, language::Value value);

language::Value dtype_value(DType dtype);
std::optional<DType> dtype_of(language::Value value);
/// What `tensor.device` gives. It is shared like the dtypes.
language::Value device_value(Device device);
/// The device that a `torch.device` or a string names. Refuses a string that names none of ours.
std::optional<Device> device_of(language::Value value);
/// The same for a `device=` argument: None and absent give `fallback`, and all else is refused.
Device device_or(language::Value value, Device fallback);

/// Turns the error into the Python exception, refusal or graph break that it stands for.
[[noreturn]] void rethrow_in_python(language::Run& run, const TensorError& error);
/// `body`, with that done to its errors.
language::Native guarded(language::Native body);

}  // namespace lockstep::reference
