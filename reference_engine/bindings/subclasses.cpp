#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"
#include "reference_engine/operators/view_layouts.h"

// The ways to make an instance of a subclass of Tensor, Parameter among them.
namespace lockstep::reference {
namespace {

using language::Shared;

language::Str& parameter_mark() {
  static language::Str& name = Shared::str("_is_param");
  return name;
}

Class& expect_subclass(Value value) {
  auto& type = expect<Class>(value);
  if (!type.derives_from(tensor_class())) language::refuse_argument(value);
  return type;
}

/// An alias of `data`, without its history and of another class.
Value make_subclass(Run& run, Class& type, Tensor data, bool requires_grad) {
  if (data->python_dispatch) refuse("_make_subclass of a tensor with __torch_dispatch__");
  const Tensor alias = data.runtime().new_tensor(data->storage, data.layout());
  alias->version = data->version;
  set_requires_grad(alias, requires_grad);
  return wrap_as(run, type, alias);
}

Value make_wrapper(Run& run, const PyArgs& args) {
  const auto [cls, size, strides, offset, format, dtype, layout, device, pinned, requires_grad] =
      args.bind({"cls", "size", "strides?", "storage_offset?", "memory_format?", "dtype?",
                 "layout?", "device?", "pin_memory?", "requires_grad?"});
  Class& type = expect_subclass(cls);
  if (!defines_torch_dispatch(run, type)) {
    raise(Error::kTypeError, type.name() + " must define __torch_dispatch__");
  }
  if (format.is_given() || flag_or(run, pinned, false))
    refuse("a wrapper with a memory format, or pinned");
  if (layout.is_given() && constant_name(layout) != "strided") language::refuse_argument(layout);

  Runtime& runtime = runtime_of(run);
  const DType element = optional_dtype(dtype).value_or(runtime.modes.default_dtype);
  const Shape sizes = to_shape(run, size);
  const Layout placed = strided_layout(
      sizes,
      strides.is_given() ? to_shape(run, strides) : contiguous_layout(sizes, element).strides,
      offset.is_given() ? to_index(run, offset) : 0, element);
  Storage* storage = runtime.new_storage(placed.extent() * size_of(element), false,
                                         device_or(device, Device::kCpu));
  storage->of_wrapper = true;
  const Tensor tensor = runtime.new_tensor(storage, placed);
  set_requires_grad(tensor, flag_or(run, requires_grad, false));
  return wrap_as(run, type, tensor);
}

Value make_parameter(Run& run, const PyArgs& args) {
  const auto [cls, given, flag] = args.bind({"cls", "data?", "requires_grad?"});
  const Value data =
      given.is_given() ? given : wrap(run, runtime_of(run).call("empty.memory_format", {Shape{0}}));
  const bool requires_grad = flag_or(run, flag, true);
  const Class& type = expect<TensorObject>(data).type();
  if (&type == &tensor_class() || &type == &parameter_class()) {
    return make_subclass(run, expect_subclass(cls), tensor_of(data), requires_grad);
  }
  // Another subclass keeps its class, and is only marked as a parameter.
  const Value marked = call_method(run, call_method(run, data, "detach"), "requires_grad_",
                                   {Value::boolean(requires_grad)});
  require(&type_of(marked) == &type,
          "Creating a Parameter from an instance of type {} requires that detach() returns an "
          "instance of the same type",
          type.name());
  set_attribute(run, marked, parameter_mark(), Value::boolean(true));
  return marked;
}

Value is_marked_parameter(Run& run, const PyArgs& args) {
  const bool possible = args[0].is(parameter_class()) && args[1].as<TensorObject>() != nullptr;
  return Value::boolean(possible &&
                        flag_or(run, find_attribute(run, args[1], parameter_mark()), false));
}

Value swap_tensors(Run& run, const PyArgs& args) {
  const auto [first, second] = args.bind({"t1", "t2"});
  auto& a = expect<TensorObject>(first);
  auto& b = expect<TensorObject>(second);
  language::Heap& heap = run.heap();
  heap.leave("swap_tensors");
  for (const Tensor tensor : {a.held(), b.held()}) {
    // PyTorch raises if anything else still holds the tensor, and we count no references.
    if (tensor->was_referenced) refuse("swap_tensors of a tensor that a view or a graph may hold");
  }
  Class& type = a.type();
  heap.set_type(a, b.type());
  heap.set_type(b, type);
  std::swap(heap.edit(*a.attributes()), heap.edit(*b.attributes()));
  const Tensor tensor = a.held();
  a.hold(b.held());
  b.hold(tensor);
  return Value::none();
}

}  // namespace

Value wrap_as(Run& run, Class& type, Tensor tensor) {
  if (tensor->object != nullptr) {
    require(
        tensor->object->type().derives_from(type),
        "Creating a new Tensor subclass {} but the raw Tensor object is already associated to a "
        "python object of type {}",
        type.name(), tensor->object->type().name());
    return *tensor->object;
  }
  tensor->python_dispatch = defines_torch_dispatch(run, type);
  return run.make<TensorObject>(type, tensor);
}

void install_subclasses(Library& library) {
  ClassBuilder(tensor_class())
      .static_method("_make_wrapper_subclass", guarded(make_wrapper))
      .static_method("_make_subclass", guarded([](Run& run, const PyArgs& args) {
                       const auto [cls, data, flag] = args.bind({"cls", "data", "require_grad?"});
                       return make_subclass(run, expect_subclass(cls), expect_tensor(data),
                                            flag_or(run, flag, false));
                     }))
      .method("as_subclass", guarded([](Run& run, const PyArgs& args) {
                const auto [self, cls] = args.bind({"self", "cls"});
                return wrap_as(run, expect_subclass(cls), op("alias", {expect_tensor(self)}));
              }));
  ClassBuilder(parameter_class())
      .constructor(guarded(make_parameter))
      .static_method("__instancecheck__", is_marked_parameter);
  library.module("torch.nn").type(parameter_class());
  library.module("torch.nn.parameter").type(parameter_class());
  library.module("torch.utils").function("swap_tensors", guarded(swap_tensors));
}

}  // namespace lockstep::reference
