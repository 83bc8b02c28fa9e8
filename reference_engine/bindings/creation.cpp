#include <algorithm>

#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"

// Tensors from Python data, and the random seed.
namespace lockstep::reference {
namespace {

bool is_sequence(Value value) {
  return is_tuple_or_list(value) || as_record(value, language::types().range) != nullptr;
}

/// Reads nested sequences of numbers.
class DataReader {
 public:
  explicit DataReader(Run& run) : run_(run) {}

  void read(Value value, std::size_t depth) {
    const Run::Nested nested(run_);
    if (!is_sequence(value)) {
      if (depth != sizes.size()) refuse("ragged data for a tensor");
      add(value);
      return;
    }
    const Values items = collect(run_, value);
    if (depth == sizes.size() && !has_rank_) sizes.push_back(std::ssize(items));
    if (depth == sizes.size()) refuse("ragged data for a tensor");
    if (sizes[depth] != std::ssize(items)) {
      if (elements.empty()) refuse("ragged data for a tensor");
      fail(ErrorKind::kValue, "expected sequence of length {} at dim {}", sizes[depth], depth);
    }
    has_rank_ = has_rank_ || items.empty();
    for (const Value item : items) read(item, depth + 1);
  }

  Shape sizes;
  Elements elements;
  std::optional<DType> dtype;

 private:
  void add(Value value) {
    has_rank_ = true;
    DType own = value.is_bool() ? DType::kBool : DType::kInt64;
    if (value.is_number()) {
      elements.push_back(to_scalar(value));
      if (value.is_float()) own = runtime_of(run_).modes.default_dtype;
    } else {
      const Tensor tensor = expect_tensor(value);
      if (tensor.dim() != 0) refuse("a tensor made from a list of tensors");
      elements.push_back(item(tensor));
      own = tensor.dtype();
    }
    dtype = promote_types(dtype.value_or(own), own);
  }

  Run& run_;
  bool has_rank_ = false;
};

Value new_from_data(Run& run, const PyArgs& args, Tensor like) {
  const auto [data, dtype, device, requires_grad] =
      args.bind({"data", "*dtype?", "*device?", "*requires_grad?"});
  std::optional<DType> wanted = optional_dtype(dtype);
  if (like && !wanted) wanted = like.dtype();
  const Tensor source = tensor_of(data);
  if (!like) like = source;
  const Device place = device_or(device, like ? like.device() : Device::kCpu);
  const Tensor tensor = source ? op("to.dtype", {to_device(op("detach", {source}), place),
                                                 wanted.value_or(source.dtype()), false, true})
                               : tensor_from_data(run, data, wanted, place);
  set_requires_grad(tensor, flag_or(run, requires_grad, false));
  return wrap(run, tensor);
}

/// `torch.Tensor(...)` and its kin take sizes, data or a tensor.
Tensor construct_legacy(Run& run, const PyArgs& args, DType dtype) {
  if (!args.keywords.empty()) refuse("keywords for a legacy tensor constructor");
  if (args.size() == 0) return runtime_of(run).call("empty.memory_format", {Shape{0}, dtype});
  if (const Tensor source = tensor_of(args[0]); source && args.size() == 1)
    return op("alias", {source});
  if (args.size() == 1 && is_sequence(args[0]) && !has_type(args[0], size_class())) {
    return tensor_from_data(run, args[0], dtype);
  }
  const Value sizes =
      args[0].is_int() ? run.tuple({args.positional.begin(), args.positional.end()}) : args[0];
  if (!is_tuple_or_list(sizes)) language::refuse_argument(sizes);
  return runtime_of(run).call("empty.memory_format", {to_shape(run, sizes), dtype});
}

Value manual_seed(Run& run, const PyArgs& args) {
  static Class& generator_class = ClassBuilder("torch._C.Generator").type();
  static language::Record& generator =
      language::Shared::make<language::Record>(generator_class, Values());
  run.heap().leave("torch.manual_seed");
  runtime_of(run).generator.seed(static_cast<std::uint64_t>(to_index(run, args.bind({"seed"})[0])));
  return generator;
}

}  // namespace

Tensor tensor_from_data(Run& run, Value data, std::optional<DType> dtype, Device device) {
  Runtime& runtime = runtime_of(run);
  DataReader reader(run);
  reader.read(data, 0);
  const DType chosen = dtype.value_or(reader.dtype.value_or(runtime.modes.default_dtype));
  for (Scalar& element : reader.elements) {
    if (!is_floating(chosen)) element = element.checked_to(chosen);
  }
  const Tensor tensor = runtime.from_elements(reader.sizes, chosen, reader.elements, device);
  if (!runtime.python->has_mode()) return tensor;
  const ScopedValue below(runtime.modes.below_autograd, true);
  return op("lift_fresh", {tensor});
}

void install_creation(Library& library) {
  language::ModuleBuilder torch = library.module("torch");
  torch_function(torch, "tensor",
                 [](Run& run, const PyArgs& args) { return new_from_data(run, args, {}); });
  tensor_method("new_tensor", [](Run& run, const PyArgs& args) {
    return new_from_data(run, args.drop(1), expect_tensor(args[0]));
  });
  torch_function(torch, "as_tensor", [](Run& run, const PyArgs& args) {
    const auto [data, dtype, device] = args.bind({"data", "dtype?", "device?"});
    const Tensor source = tensor_of(data);
    const Device place = device_or(device, source ? source.device() : Device::kCpu);
    if (!source) return wrap(run, tensor_from_data(run, data, optional_dtype(dtype), place));
    return wrap(run,
                to_dtype(to_device(source, place), optional_dtype(dtype).value_or(source.dtype())));
  });
  ClassBuilder(tensor_class()).constructor(guarded([](Run& run, const PyArgs& args) {
    const Tensor tensor = construct_legacy(run, args.drop(1), runtime_of(run).modes.default_dtype);
    return wrap_as(run, expect<Class>(args[0]), tensor);
  }));
  for (const auto& [name, dtype] : {std::pair{"FloatTensor", DType::kFloat32},
                                    {"DoubleTensor", DType::kFloat64},
                                    {"LongTensor", DType::kInt64},
                                    {"IntTensor", DType::kInt32},
                                    {"BoolTensor", DType::kBool}}) {
    torch.function(name, guarded([made = dtype](Run& run, const PyArgs& args) {
                     if (tensor_of(args[0])) language::refuse_argument(args[0]);
                     return wrap(run, construct_legacy(run, args, made));
                   }));
  }
  torch.function("manual_seed", manual_seed);
  library.module("torch.random").constant("manual_seed", torch.get("manual_seed"));
}

}  // namespace lockstep::reference
