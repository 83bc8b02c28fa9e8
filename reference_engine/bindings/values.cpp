#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/pointwise.h"

// The small values of `torch`: dtypes, memory formats and sizes.
namespace lockstep::reference {
namespace {

using language::Record;
using language::Shared;
using language::Str;
using language::Tuple;

constexpr std::array<std::string_view, 3> kConstantNames = {"strided", "contiguous_format",
                                                            "preserve_format"};

Value shared_record(Class& type, Values fields) {
  return Shared::make<Record>(type, std::move(fields));
}
const std::string& name_field(Value record) {
  return expect<Str>(expect<Record>(record)[0]).text();
}

/// A class of constants that print as `torch.NAME`, where NAME is their first field.
ClassBuilder constant_class(std::string_view name) {
  ClassBuilder builder(name);
  builder.method("__repr__", [](Run& run, const PyArgs& args) -> Value {
    return run.str("torch." + name_field(args[0]));
  });
  return builder;
}

Class& dtype_class() {
  static Class& type = constant_class("torch.dtype")
                           .field("is_floating_point", 2)
                           .field("itemsize", 3)
                           .field("is_signed", 4)
                           .constant("is_complex", Value::boolean(false))
                           .type();
  return type;
}

DType expect_dtype(Value value) {
  const std::optional<DType> dtype = dtype_of(value);
  if (!dtype) language::refuse_argument(value);
  return *dtype;
}

/// A tuple's method, whose result is a Size if it would have been a tuple.
Native keeping_size(const char* name) {
  return [name](Run& run, const PyArgs& args) {
    const Value result = call(run, find_member(run, language::types().tuple, name), args);
    auto* tuple = result.as<Tuple>();
    return tuple != nullptr ? size_value(run, to_shape(run, *tuple)) : result;
  };
}

Value number_limits(Run& run, Class& type, DType dtype) {
  const DTypeInfo& limits = info(dtype);
  const Value bits = Value::integer(limits.size * 8);
  if (is_floating(dtype)) {
    const double tiny = std::ldexp(1.0, 1 - std::ilogb(limits.highest));
    return run.record(type, {Value::real(limits.lowest), Value::real(limits.highest), bits,
                             Value::real(std::ldexp(1.0, 1 - limits.digits)), Value::real(tiny)});
  }
  const std::int64_t highest = std::numeric_limits<std::int64_t>::max() >> (63 - limits.digits);
  return run.record(type, {Value::integer(dtype == DType::kUInt8 ? 0 : -highest - 1),
                           Value::integer(highest), bits});
}

Class& limits_class(std::string_view name, Category category) {
  ClassBuilder builder(name);
  builder.field("min", 0).field("max", 1).field("bits", 2);
  if (category == Category::kFloating) builder.field("eps", 3).field("tiny", 4);
  return builder
      .constructor([category](Run& run, const PyArgs& args) {
        const auto [cls, given] = args.bind({"cls", "type"});
        const DType dtype = expect_dtype(given);
        if (category_of(dtype) != category) raise(Error::kTypeError, "a dtype of the wrong kind");
        return number_limits(run, expect<Class>(cls), dtype);
      })
      .type();
}

void install_dtypes(language::ModuleBuilder torch) {
  for (const DType dtype : kAllDTypes) torch.constant(name_of(dtype), dtype_value(dtype));
  for (const auto& [name, dtype] : {std::pair{"half", DType::kFloat16},
                                    {"float", DType::kFloat32},
                                    {"double", DType::kFloat64},
                                    {"short", DType::kInt16},
                                    {"int", DType::kInt32},
                                    {"long", DType::kInt64}}) {
    torch.constant(name, dtype_value(dtype));
  }
  torch.type(dtype_class())
      .type(limits_class("torch.finfo", Category::kFloating))
      .type(limits_class("torch.iinfo", Category::kInteger))
      .function("promote_types",
                [](Run&, const PyArgs& args) {
                  const auto [a, b] = args.bind({"type1", "type2"});
                  return dtype_value(promote_types(expect_dtype(a), expect_dtype(b)));
                })
      .function(
          "result_type",
          [](Run& run, const PyArgs& args) {
            Args operands;
            for (const Value value : args.bind({"tensor", "other"})) {
              operands.push_back(value.is_number() ? Arg(to_scalar(value)) : expect_tensor(value));
            }
            return dtype_value(result_type(operands, runtime_of(run).modes.default_dtype));
          })
      .function(
          "get_default_dtype",
          [](Run& run, const PyArgs&) { return dtype_value(runtime_of(run).modes.default_dtype); })
      .function("set_default_dtype", [](Run& run, const PyArgs& args) {
        const DType dtype = expect_dtype(args.bind({"d"})[0]);
        if (!is_floating(dtype)) raise(Error::kTypeError, "the default dtype must be a float");
        run.heap().leave("torch.set_default_dtype");
        runtime_of(run).modes.default_dtype = dtype;
        return Value::none();
      });
}

}  // namespace

Value dtype_value(DType dtype) {
  static const Values kValues = [] {
    Values values;
    for (const DType each : kAllDTypes) {
      values.push_back(shared_record(
          dtype_class(), {Shared::str(name_of(each)), Value::count(values.size()),
                          Value::boolean(is_floating(each)), Value::integer(size_of(each)),
                          Value::boolean(info(each).lowest < 0)}));
    }
    return values;
  }();
  return kValues[static_cast<std::size_t>(dtype)];
}

std::optional<DType> dtype_of(Value value) {
  const Record* record = as_record(value, dtype_class());
  if (record == nullptr) return std::nullopt;
  return static_cast<DType>((*record)[1].as_int());
}

std::optional<DType> optional_dtype(Value value) {
  return value.is_given() ? std::optional(expect_dtype(value)) : std::nullopt;
}

Value named_constant(std::string_view name) {
  static const Values kValues = [] {
    Class& layout = constant_class("torch.layout").type();
    Class& format = constant_class("torch.memory_format").type();
    Values values;
    for (const std::string_view each : kConstantNames) {
      values.push_back(shared_record(values.empty() ? layout : format, {Shared::str(each)}));
    }
    return values;
  }();
  return kValues.at(std::ranges::find(kConstantNames, name) - kConstantNames.begin());
}

std::string_view constant_name(Value value) {
  for (const std::string_view name : kConstantNames) {
    if (value.is(named_constant(name))) return name;
  }
  return {};
}

Class& size_class() {
  static Class& type =
      ClassBuilder("torch.Size", {&language::types().tuple})
          .constructor([](Run& run, const PyArgs& args) {
            args.expect(1, 2);
            return size_value(run, args[1].is_absent() ? Shape() : to_shape(run, args[1]));
          })
          .method("numel",
                  [](Run& run, const PyArgs& args) {
                    Scalar product = 1;
                    for (const std::int64_t size : to_shape(run, args[0])) product = product * size;
                    return to_value(product);
                  })
          .method("__getitem__", keeping_size("__getitem__"))
          .method("__add__", keeping_size("__add__"))
          .method("__mul__", keeping_size("__mul__"))
          .method("__rmul__", keeping_size("__mul__"))
          .method("__radd__",
                  [add = keeping_size("__add__")](Run& run, const PyArgs& args) {
                    if (args[1].as<Tuple>() == nullptr) return language::not_implemented();
                    const std::array swapped{args[1], args[0]};
                    return add(run, {swapped});
                  })
          .method("__repr__",
                  [](Run& run, const PyArgs& args) -> Value {
                    return run.str("torch.Size(" + str(to_shape(run, args[0])) + ")");
                  })
          .type();
  return type;
}

Value size_value(Run& run, const Shape& sizes) {
  return run.make<Tuple>(size_class(), to_values(sizes));
}

Value to_value(Scalar scalar) {
  if (scalar.category() == Category::kBool) return Value::boolean(scalar.truth());
  return scalar.is_floating() ? Value::real(scalar.real()) : Value::integer(scalar.integer());
}

Scalar to_scalar(Value value) {
  if (value.is_bool()) return value.as_bool();
  return value.is_float() ? Scalar(value.as_float()) : Scalar(value.as_int());
}

Tensor expect_tensor(Value value) { return expect<TensorObject>(value).tensor(); }

Tensors expect_tensors(Run& run, Value value) {
  if (!value.is_given()) return {};
  if (const Tensor tensor = tensor_of(value)) return {tensor};
  Tensors tensors;
  for (const Value item : collect(run, value)) {
    tensors.push_back(item.is_none() ? Tensor() : expect_tensor(item));
  }
  return tensors;
}

Values wrap_all(Run& run, const Tensors& tensors) {
  Values values;
  for (const Tensor tensor : tensors) values.push_back(wrap(run, tensor));
  return values;
}

Values to_values(const Shape& integers) {
  Values values;
  for (const std::int64_t integer : integers) values.push_back(Value::integer(integer));
  return values;
}

Shape to_shape(Run& run, Value sequence) {
  Shape shape;
  for (const Value item : collect(run, sequence)) {
    if (!item.is_int()) language::refuse_argument(item);
    shape.push_back(item.as_int());
  }
  return shape;
}

bool flag_or(Run& run, Value value, bool fallback) {
  return value.is_given() ? truth(run, value) : fallback;
}

void install_values(Library& library) {
  language::ModuleBuilder torch = library.module("torch");
  install_dtypes(torch);
  for (const std::string_view name : kConstantNames) torch.constant(name, named_constant(name));
  torch.type(size_class())
      .constant("pi", Value::real(std::numbers::pi))
      .constant("e", Value::real(std::numbers::e))
      .constant("inf", Value::real(std::numeric_limits<double>::infinity()))
      .constant("nan", Value::real(std::numeric_limits<double>::quiet_NaN()));
}

}  // namespace lockstep::reference
