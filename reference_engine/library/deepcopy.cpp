#include "reference_engine/library/deepcopy.h"

#include "reference_engine/autograd/history.h"
#include "reference_engine/nn/torch_calls.h"
#include "reference_engine/tensor/error.h"

namespace lockstep::reference {
namespace {

using language::Run;
using language::Value;

/// Tensors that shared storage share its copy. The memo keeps a tensor over each copy.
Tensor copy_with_storage(Run& run, Tensor tensor, language::Dict& memo) {
  Runtime& runtime = tensor.runtime();
  const Value key = run.tuple({Value::count(reinterpret_cast<std::uintptr_t>(tensor->storage))});
  if (const Tensor earlier = tensor_of(run.heap().find(memo, {run, key}))) {
    return runtime.new_tensor(earlier->storage, tensor.layout());
  }
  Storage* storage = runtime.new_storage(tensor->storage->size, true, tensor.device());
  *storage = *tensor->storage;
  const Tensor copy = runtime.new_tensor(storage, tensor.layout());
  store_item(run, memo, key, wrap(run, copy));
  return copy;
}

Value deepcopy(Run& run, const language::Args& args) {
  const auto [self, memo] = args.bind({"self", "memo"});
  run.heap().leave("copy.deepcopy");
  if (&type_of(self) == &parameter_class()) {
    return call(run, parameter_class(),
                {nn::call_on(run, nn::get(run, self, "data"), "clone"),
                 nn::get(run, self, "requires_grad")});
  }
  if (&type_of(self) != &tensor_class() ||
      !run.heap().entries(*self.object()->attributes()).empty()) {
    language::unsupported("copy.deepcopy of a tensor subclass, or of a tensor with attributes");
  }
  const Tensor tensor = tensor_of(self);
  require(is_leaf(tensor), "only leaves support the deepcopy protocol");
  const Tensor copy = copy_with_storage(run, tensor, language::expect<language::Dict>(memo));
  set_requires_grad(copy, tensor.requires_grad());
  if (tensor->grad) {
    const Value function = language::Shared::members(*run.library().find("copy")).find("deepcopy");
    set_grad(copy, tensor_of(call(run, function, {wrap(run, tensor->grad), memo})));
  }
  return wrap(run, copy);
}

}  // namespace

void define_tensor_deepcopy() {
  language::ClassBuilder(tensor_class()).method("__deepcopy__", guarded(deepcopy));
}

}  // namespace lockstep::reference
