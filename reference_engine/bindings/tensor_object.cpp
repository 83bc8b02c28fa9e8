#include "reference_engine/bindings/python.h"
#include "reference_engine/bindings/tensor_member_names.h"

namespace lockstep::reference {
namespace {

struct TorchState {
  std::unique_ptr<PythonDispatch> dispatch;
  std::optional<Runtime> runtime;
};

Error error_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kIndex:
      return Error::kIndexError;
    case ErrorKind::kType:
      return Error::kTypeError;
    case ErrorKind::kValue:
      return Error::kValueError;
    case ErrorKind::kNotImplemented:
      return Error::kNotImplementedError;
    default:
      return Error::kRuntimeError;
  }
}

}  // namespace

Tensor TensorObject::tensor() const {
  Tracer* tracer = tensor_.runtime().tracer;
  return tracer != nullptr ? tracer->stand_in(tensor_) : tensor_;
}

Runtime& start_runtime(Run& run, const RuntimeOptions& options) {
  auto& state = run.state<TorchState>();
  state.dispatch = make_python_dispatch(run);
  Runtime& runtime = state.runtime.emplace(options);
  runtime.python = state.dispatch.get();
  return runtime;
}

Runtime& runtime_of(Run& run) {
  std::optional<Runtime>& runtime = run.state<TorchState>().runtime;
  return runtime ? *runtime : start_runtime(run, {});
}

Class& tensor_class() {
  static Class& type = ClassBuilder("torch.Tensor").with_dict().subclassable().type();
  return type;
}

Class& parameter_class() {
  static Class& type = ClassBuilder("torch.nn.parameter.Parameter", {&tensor_class()})
                           .with_dict()
                           .subclassable()
                           .type();
  return type;
}

Tensor tensor_of(Value value) {
  const auto* object = value.as<TensorObject>();
  return object != nullptr ? object->tensor() : Tensor();
}

Value wrap(Run& run, Tensor tensor) {
  if (!tensor) return Value::none();
  if (tensor->python_dispatch && tensor->object == nullptr) {
    fail(ErrorKind::kNotTraceable,
         "the base of a subclass's view, which the function was not given");
  }
  return tensor->object != nullptr ? *tensor->object
                                   : run.make<TensorObject>(tensor_class(), tensor);
}

bool is_parameter(Run& run, Value value) { return is_instance(run, value, parameter_class()); }

void rethrow_in_python(Run& run, const TensorError& error) {
  const ErrorKind kind = error.kind();
  if (kind == ErrorKind::kNotTraceable) run.heap().leave(error.what());
  if (kind >= ErrorKind::kUnsupported) language::unsupported(error.what());
  raise(error_for(kind), error.what());
}

Native guarded(Native body) {
  return [body = std::move(body)](Run& run, const PyArgs& args) {
    try {
      return body(run, args);
    } catch (const TensorError& error) {
      rethrow_in_python(run, error);
    }
  };
}

void install_torch(Library& library) {
  library.module("torch").type(tensor_class());
  install_values(library);
  install_devices(library);
  install_operators(library);
  install_torch_function(library);
  install_torch_dispatch(library);
  install_tensor_members(library);
  install_tensor_operators();
  install_indexing();
  install_creation(library);
  install_subclasses(library);
  install_grad_modes(library);
  install_autograd(library);
  install_custom_functions(library);
  install_functional(library);
  ClassBuilder(tensor_class())
      .lacks(kTensorMembers)
      .constant("<properties>", language::Shared::str(kTensorProperties));
  ClassBuilder(parameter_class()).lacks("");
}

}  // namespace lockstep::reference
