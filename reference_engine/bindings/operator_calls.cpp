#include <algorithm>
#include <map>

#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"
#include "reference_engine/operators/table.h"

// `torch.NAME`, `Tensor.NAME` and `F.NAME` for every operator, made from the table.
namespace lockstep::reference {
namespace {

using enum ParameterType;
using language::Keyword;
using MaybeArg = std::optional<Arg>;

/// How Python reached an operator.
enum class Route : std::uint8_t { kTorchFunction, kTensorMethod, kAten };

/// Matches Python arguments to one schema.
class Matcher {
 public:
  /// A `lenient` matcher also takes a 0-dim tensor for a number, which reads its data.
  Matcher(Run& run, Route route, bool lenient) : run_(run), route_(route), lenient_(lenient) {}

  std::optional<Args> match(const Schema& schema, const PyArgs& given) {
    Args args;
    args.reserve(schema.parameters.size());
    std::size_t position = 0;
    std::size_t keywords_used = 0;
    for (const Parameter& parameter : schema.parameters) {
      MaybeArg arg = parameter.fallback;
      if (!parameter.keyword_only && position < given.size()) {
        const bool spread =
            takes_spread_sizes(schema, position) && !is_tuple_or_list(given[position]);
        arg = spread ? integers(given.positional.subspan(position))
                     : convert(given[position], parameter);
        position = spread ? given.size() : position + 1;
      } else if (const Value value = keyword_for(parameter, given); value.is_present()) {
        arg = convert(value, parameter);
        ++keywords_used;
      }
      if (!arg) return std::nullopt;
      args.push_back(std::move(*arg));
    }
    if (position < given.size() || keywords_used < given.keywords.size()) return std::nullopt;
    return args;
  }

 private:
  /// As in `x.view(2, 3)`: a list that is the only positional parameter may be spread out.
  [[nodiscard]] bool takes_spread_sizes(const Schema& schema, std::size_t position) const {
    const std::vector<Parameter>& parameters = schema.parameters;
    const std::size_t first = route_ == Route::kTensorMethod ? 1 : 0;
    return route_ != Route::kAten && position == first && parameters[first].type == kIntList &&
           (parameters.size() == first + 1 || parameters[first + 1].keyword_only);
  }

  static Value keyword_for(const Parameter& parameter, const PyArgs& given) {
    if (given.keywords.empty()) return {};
    const Value value = given.keyword(parameter.name);
    if (value.is_present()) return value;
    if (parameter.name == "self") return given.keyword("input");
    if (parameter.name == "dim") return given.keyword("axis");
    return parameter.name == "keepdim" ? given.keyword("keepdims") : Value();
  }

  [[nodiscard]] std::optional<Scalar> number(Value value) const {
    if (value.is_number()) return to_scalar(value);
    const Tensor tensor = lenient_ ? tensor_of(value) : Tensor();
    if (!tensor || tensor.dim() != 0 || tensor.requires_grad()) return std::nullopt;
    return item(tensor);
  }

  [[nodiscard]] MaybeArg integers(language::ValueSpan values) const {
    Shape shape;
    for (const Value value : values) {
      const std::optional<Scalar> scalar = number(value);
      if (!scalar || scalar->category() != Category::kInteger) return std::nullopt;
      shape.push_back(scalar->integer());
    }
    return shape;
  }

  [[nodiscard]] MaybeArg tensors(Value sequence, bool allows_none) const {
    if (!is_tuple_or_list(sequence)) return std::nullopt;
    Tensors list;
    for (const Value value : collect(run_, sequence)) {
      list.push_back(tensor_of(value));
      if (!list.back() && !(allows_none && value.is_none())) return std::nullopt;
    }
    return list;
  }

  [[nodiscard]] MaybeArg convert_number(Value value, ParameterType type) const {
    const std::optional<Scalar> scalar = number(value);
    if (!scalar || (type == kInt && scalar->category() != Category::kInteger)) return std::nullopt;
    return type == kFloat ? Arg(scalar->real()) : Arg(*scalar);
  }

  [[nodiscard]] MaybeArg convert(Value value, const Parameter& parameter) const {
    if (value.is_none()) return parameter.optional ? MaybeArg(Arg()) : std::nullopt;
    switch (parameter.type) {
      case kOperand:
        if (value.is_number()) return to_scalar(value);
        [[fallthrough]];
      case kTensor:
        if (const Tensor tensor = tensor_of(value)) return tensor;
        break;
      case kTensorList:
      case kIndexList:
        return tensors(value, parameter.type == kIndexList);
      case kScalar:
      case kInt:
      case kFloat:
        return convert_number(value, parameter.type);
      case kBool:
        if (value.is_bool()) return value.as_bool();
        break;
      case kDims:
        if (value.is_int()) return Shape{value.as_int()};
        [[fallthrough]];
      case kIntList:
        if (is_tuple_or_list(value)) return integers(collect(run_, value));
        break;
      case kDType:
        if (const std::optional<DType> dtype = dtype_of(value)) return *dtype;
        break;
      case kString:
        if (const auto* text = value.as<language::Str>()) return text->text();
        break;
      case kDevice:
        if (const std::optional<Device> device = device_of(value)) return device_argument(*device);
        break;
      case kLayout:
      case kMemoryFormat:
        if (const std::string_view name = constant_name(value);
            !name.empty() && (name == "strided") == (parameter.type == kLayout)) {
          return std::string(name);
        }
        break;
    }
    return std::nullopt;
  }

  Run& run_;
  Route route_;
  bool lenient_;
};

BoundCall first_match(Run& run, Route route, std::span<const Operator* const> overloads,
                      const PyArgs& args) {
  for (const bool lenient : {false, true}) {
    for (const Operator* op : overloads) {
      if (std::optional<Args> bound = Matcher(run, route, lenient).match(op->schema, args)) {
        return {op, std::move(*bound)};
      }
    }
  }
  refuse("{} with these arguments", overloads.front()->schema.name);
}

bool is_factory(const Operator& op) {
  return std::ranges::any_of(op.schema.parameters,
                             [](const Parameter& parameter) { return parameter.type == kDevice; });
}

/// `torch.return_types.NAME`, for each operator that returns a tuple.
Class& result_class(const Operator& op) {
  static const auto kClasses = [] {
    std::map<std::string, Class*> classes;
    for (const Operator& each : all_operators()) {
      const std::vector<std::string>& fields = each.schema.results;
      if (fields.size() != 2) continue;
      const std::string name = each.schema.name + (each.effect == Effect::kOut ? "_out" : "");
      classes[each.name] =
          &language::define_named_tuple("torch.return_types." + name, {fields[0], fields[1]});
    }
    return classes;
  }();
  return *kClasses.at(op.name);
}

void write_to(Run& run, BoundCall& call, Value out) {
  const Operator* form = call.op->out;
  if (form == nullptr) refuse("{} with out=", call.op->schema.name);
  const Tensors outs = expect_tensors(run, out);
  call.args.insert(call.args.end(), outs.begin(), outs.end());
  if (call.args.size() != form->schema.parameters.size() ||
      std::ranges::count(outs, Tensor()) > 0) {
    language::refuse_argument(out);
  }
  call.op = form;
}

Value call_overloads(Run& run, Route route, std::span<const Operator* const> overloads,
                     const PyArgs& given) {
  // These keywords belong to the Python layer, and are in no schema.
  Value out;
  Value requires_grad;
  std::vector<Keyword> keywords;
  for (const Keyword& keyword : given.keywords) {
    const std::string& name = keyword.name->text();
    if (name == "out" && route == Route::kTorchFunction) {
      out = keyword.value;
    } else if (name == "requires_grad" && keyword.value.is_bool() && is_factory(*overloads[0])) {
      requires_grad = keyword.value;
    } else if (name != "generator" || !keyword.value.is_none()) {
      keywords.push_back(keyword);
    }
  }
  BoundCall call = first_match(run, route, overloads, {given.positional, keywords});
  if (out.is_given()) write_to(run, call, out);

  const Schema& schema = call.op->schema;
  const Tensors results = runtime_of(run).call(*call.op, std::move(call.args));
  if (schema.returns_list) return run.tuple(wrap_all(run, results));
  if (!schema.results.empty())
    return run.make<language::Tuple>(result_class(*call.op), wrap_all(run, results));
  if (flag_or(run, requires_grad, false)) set_requires_grad(results.front(), true);
  return wrap(run, results.front());
}

Native caller_of(Route route, Overloads overloads) {
  return [route, overloads = std::move(overloads)](Run& run, const PyArgs& args) {
    return call_overloads(run, route, overloads, args);
  };
}

}  // namespace

BoundCall bind_call(Run& run, std::span<const Operator* const> overloads, const PyArgs& args) {
  return first_match(run, Route::kAten, overloads, args);
}

Value call_operator(Run& run, std::string_view name, const PyArgs& args) {
  return call_overloads(run, Route::kTorchFunction, *find_overloads(name), args);
}

Value call_operator(Run& run, std::string_view name, std::initializer_list<Value> positional) {
  return call_operator(run, name,
                       PyArgs{language::ValueSpan(positional.begin(), positional.size())});
}

void install_operators(Library& library) {
  for (const Exposure place : {kFunction, kMethod, kFunctional}) {
    std::map<std::string_view, Overloads> exposed;
    for (const Operator& op : all_operators()) {
      if ((op.exposure & place) != 0) exposed[op.schema.name].push_back(&op);
    }
    for (auto& [name, overloads] : exposed) {
      if (place == kMethod) {
        tensor_method(name, caller_of(Route::kTensorMethod, std::move(overloads)));
      } else {
        torch_function(library.module(place == kFunction ? "torch" : "torch.nn.functional"), name,
                       caller_of(Route::kTorchFunction, std::move(overloads)));
      }
    }
  }
}

}  // namespace lockstep::reference
