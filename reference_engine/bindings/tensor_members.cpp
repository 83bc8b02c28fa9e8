#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"

// The methods and properties of a tensor that are not operators: metadata and conversions.
namespace lockstep::reference {
namespace {

using Reader = Value (*)(Run&, Tensor);

Native reading(Reader reader) {
  return [reader](Run& run, const PyArgs& args) {
    args.expect(1, 1);
    return reader(run, expect_tensor(args[0]));
  };
}

Native always(Value value) {
  return [value](Run&, const PyArgs&) { return value; };
}

/// `size()` and `stride()`, which give one entry or all.
Value entry_of(Run& run, Value dim, const Shape& entries) {
  if (entries.empty()) fail(ErrorKind::kIndex, "Dimension specified but tensor has no dimensions");
  return Value::integer(entries[wrap_dim(to_index(run, dim), std::ssize(entries))]);
}

Value nested_list(Run& run, const Shape& sizes, std::size_t dim, Elements::const_iterator& next) {
  if (dim == sizes.size()) return to_value(*next++);
  run.charge_items(sizes[dim]);
  Values items;
  for (std::int64_t i = 0; i < sizes[dim]; ++i)
    items.push_back(nested_list(run, sizes, dim + 1, next));
  return run.list(std::move(items));
}

Value to_list(Run& run, Tensor self) {
  require(!self->python_dispatch, ".tolist() is not supported for tensor subclasses");
  const Elements elements = self.read();
  auto next = elements.begin();
  return nested_list(run, self.sizes(), 0, next);
}

Scalar only_element(Tensor self) {
  if (self.numel() != 1)
    fail(ErrorKind::kValue, "only one element tensors can be converted to Python scalars");
  return item(self);
}

Value all_true(Tensor tests) { return Value::boolean(item(op("all", {tests})).truth()); }

void install_metadata() {
  tensor_property("shape", reading([](Run& run, Tensor t) { return size_value(run, t.sizes()); }));
  tensor_property("dtype", reading([](Run&, Tensor t) { return dtype_value(t.dtype()); }));
  tensor_property("layout", always(named_constant("strided")));
  for (const char* name : {"is_meta", "is_sparse", "is_quantized", "is_nested"}) {
    tensor_property(name, always(Value::boolean(false)));
  }
  tensor_method("is_complex", always(Value::boolean(false)));

  const Native rank = reading([](Run&, Tensor t) { return Value::integer(t.dim()); });
  const Native numel = reading([](Run&, Tensor t) { return Value::integer(t.numel()); });
  const Native item_size =
      reading([](Run&, Tensor t) { return Value::integer(size_of(t.dtype())); });
  tensor_property("ndim", rank);
  tensor_method("dim", rank);
  tensor_method("ndimension", rank);
  tensor_method("numel", numel);
  tensor_method("nelement", numel);
  tensor_property("itemsize", item_size);
  tensor_method("element_size", item_size);
  tensor_method("is_floating_point",
                reading([](Run&, Tensor t) { return Value::boolean(is_floating(t.dtype())); }));
  tensor_method("storage_offset",
                reading([](Run&, Tensor t) { return Value::integer(t.layout().offset); }));
  tensor_method("is_contiguous",
                reading([](Run&, Tensor t) { return Value::boolean(t.layout().is_contiguous()); }));
  tensor_method("size", [](Run& run, const PyArgs& args) {
    const auto [self, dim] = args.bind({"self", "dim?"});
    const Shape& sizes = expect_tensor(self).sizes();
    return dim.is_given() ? entry_of(run, dim, sizes) : size_value(run, sizes);
  });
  tensor_method("stride", [](Run& run, const PyArgs& args) -> Value {
    const auto [self, dim] = args.bind({"self", "dim?"});
    const Shape& strides = expect_tensor(self).strides();
    return dim.is_given() ? entry_of(run, dim, strides) : run.tuple(to_values(strides));
  });
  tensor_method("__len__", reading([](Run&, Tensor t) {
                  if (t.dim() == 0) fail(ErrorKind::kType, "len() of a 0-d tensor");
                  return Value::integer(t.size(0));
                }));
  tensor_method("_is_view",
                reading([](Run&, Tensor t) { return Value::boolean(bool(t->view.base)); }));
  tensor_property("_base", reading([](Run& run, Tensor t) {
                    run.heap().leave("Tensor._base");
                    return wrap(run, t->view.base);
                  }));
  tensor_property("_version", reading([](Run& run, Tensor t) {
                    run.heap().leave("Tensor._version");
                    return Value::integer(*t->version);
                  }));
}

void install_conversions() {
  tensor_method("item", reading([](Run&, Tensor t) { return to_value(item(t)); }));
  tensor_method("tolist", reading(to_list));
  tensor_method("__float__",
                reading([](Run&, Tensor t) { return Value::real(only_element(t).real()); }));
  tensor_method("__int__",
                reading([](Run&, Tensor t) { return Value::integer(only_element(t).integer()); }));
  tensor_method("__bool__",
                reading([](Run&, Tensor t) { return Value::boolean(item(t).truth()); }));
  tensor_method("__index__", reading([](Run&, Tensor t) {
                  if (is_floating(t.dtype()) || t.numel() != 1) {
                    fail(ErrorKind::kType,
                         "only integer tensors of a single element can be an index");
                  }
                  return Value::integer(item(t).integer());
                }));
  for (const auto& [name, dtype] : {std::pair{"bool", DType::kBool},
                                    {"byte", DType::kUInt8},
                                    {"char", DType::kInt8},
                                    {"short", DType::kInt16},
                                    {"int", DType::kInt32},
                                    {"long", DType::kInt64},
                                    {"half", DType::kFloat16},
                                    {"bfloat16", DType::kBFloat16},
                                    {"float", DType::kFloat32},
                                    {"double", DType::kFloat64}}) {
    tensor_method(name, [target = dtype](Run& run, const PyArgs& args) {
      args.expect(1, 1);
      return wrap(run, to_dtype(expect_tensor(args[0]), target));
    });
  }
  tensor_method("type", [](Run& run, const PyArgs& args) {
    const auto [self, dtype] = args.bind({"self", "dtype"});
    return call_operator(run, "to", {self, dtype});
  });
  for (const char* name : {"__repr__", "__str__", "__format__"}) {
    ClassBuilder(tensor_class()).method(name, [](Run&, const PyArgs&) -> Value {
      language::unsupported("the text of a tensor");
    });
  }
}

void install_aliases() {
  tensor_property("T", reading([](Run& run, Tensor t) { return wrap(run, op("numpy_T", {t})); }));
  tensor_property("mT", reading([](Run& run, Tensor t) { return wrap(run, op("mT", {t})); }));
  tensor_property("real", reading([](Run& run, Tensor t) { return wrap(run, t); }));
  tensor_property("data", reading([](Run& run, Tensor t) { return wrap(run, shallow_copy(t)); }),
                  [](Run&, const PyArgs& args) {
                    const Tensor source = tensor_of(args[1]);
                    if (!source) fail(ErrorKind::kType, "Variable data has to be a tensor");
                    set_data(expect_tensor(args[0]), source);
                    return Value::none();
                  });
  tensor_method("where", [](Run& run, const PyArgs& args) {
    const auto [self, condition, other] = args.bind({"self", "condition", "other"});
    return call_operator(run, "where", {condition, self, other});
  });
}

}  // namespace

void install_tensor_members(Library& library) {
  install_metadata();
  install_conversions();
  install_aliases();

  const Native equal = [](Run&, const PyArgs& args) {
    const auto [self, other] = args.bind({"input", "other"});
    const Tensor a = expect_tensor(self);
    const Tensor b = expect_tensor(other);
    return a.sizes() == b.sizes() ? all_true(op("eq.Tensor", {a, b})) : Value::boolean(false);
  };
  const Native allclose = [](Run& run, const PyArgs& args) {
    return all_true(expect_tensor(call_operator(run, "isclose", args)));
  };
  tensor_method("equal", equal);
  tensor_method("allclose", allclose);
  language::ModuleBuilder torch = library.module("torch");
  torch_function(torch, "equal", equal);
  torch_function(torch, "allclose", allclose);
  for (const char* name : {"numel", "is_floating_point", "is_complex"}) {
    torch.function(name, [name](Run& run, const PyArgs& args) {
      args.expect(1, 1);
      return call(run, language::Shared::members(tensor_class()).find(name), args);
    });
  }
  torch.function("is_tensor", [](Run&, const PyArgs& args) {
    return Value::boolean(args.bind({"obj"})[0].as<TensorObject>() != nullptr);
  });
}

}  // namespace lockstep::reference
