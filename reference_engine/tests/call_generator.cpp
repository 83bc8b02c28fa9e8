#include "reference_engine/tests/call_generator.h"

#include <algorithm>

namespace lockstep::reference {
namespace {

std::string join(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

bool is_one_of(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

bool is_index(const Parameter& parameter) {
  return is_one_of(parameter.name, {"index", "indices"});
}

}  // namespace

const char* CallGenerator::prelude() {
  return R"(import torch
import torch.nn.functional as F

def _tensor(values, shape, dtype, layout, tracked):
    leaf = torch.tensor(values, dtype=dtype).reshape(shape).clone()
    if layout == "transposed" and leaf.dim() > 1:
        leaf = leaf.transpose(0, -1).contiguous().transpose(0, -1).detach()
    if layout == "gapped":
        leaf = torch.stack([leaf, leaf], -1)[..., 1].detach()
    if layout == "expanded" and leaf.dim() > 0 and len(leaf) > 0:
        leaf = leaf[:1].expand(shape).detach()
    return leaf.requires_grad_(tracked)

def _attempt(function, in_place, *leaves):
    inputs = [t.clone() if in_place and t.requires_grad else t for t in leaves]
    try:
        result = torch.compile(function)(*inputs)
    except Exception as error:
        return "raised", type(error).__name__
    outputs = result if isinstance(result, (tuple, list)) else [result]
    outputs = [t for t in outputs if isinstance(t, torch.Tensor) and t.requires_grad]
    weights = [(torch.arange(t.numel()) % 3 + 1).to(t.dtype).reshape(t.shape) for t in outputs]
    tracked = [t for t in leaves if t.requires_grad]
    grads = None
    try:
        if outputs and tracked:
            torch.autograd.backward(outputs, weights)
            grads = [t.grad if t.grad is None else t.grad.clone() for t in tracked]
    except Exception as error:
        grads = type(error).__name__
    for t in tracked:
        t.grad = None
    return "returned", inputs, result, grads
)";
}

Shape CallGenerator::some_shape() {
  if (cubic_) return Shape(pick<std::size_t>({0, 1, 1, 2, 2, 2, 3}), 3);
  return pick<Shape>(
      {{}, {1}, {4}, {0}, {2, 3}, {2, 3}, {3, 1}, {1, 3}, {2, 0}, {2, 3, 2}, {2, 1, 3}});
}

Shape CallGenerator::shape_for(const Parameter& parameter) {
  if (!tensors_.empty() && op_.family == "layers" && chance(80)) return {3};
  if (tensors_.empty() || chance(cubic_ ? 40 : 65)) return shape_;
  if (parameter.name == "value") return {};
  if (cubic_ || chance(30)) return some_shape();
  Shape sizes(shape_.begin() + static_cast<std::int64_t>(below(shape_.size() + 1)), shape_.end());
  if (!sizes.empty() && chance(50)) sizes[below(sizes.size())] = 1;
  return sizes;
}

DType CallGenerator::dtype_for(const Parameter& parameter) {
  if (chance(tensors_.empty() ? 0 : 20)) return kAllDTypes[below(kAllDTypes.size())];
  if (is_one_of(parameter.name, {"mask", "condition"})) return DType::kBool;
  const bool is_class =
      parameter.name == "target" && op_.schema.parameters.back().name == "ignore_index";
  return is_index(parameter) || is_class ? DType::kInt64 : dtype_;
}

std::string CallGenerator::add_tensor(const Shape& sizes, DType dtype, bool is_index) {
  std::vector<std::string> values;
  for (std::int64_t i = 0; i < numel_of(sizes); ++i) {
    if (is_floating(dtype)) {
      values.emplace_back(
          pick({"-2.0", "-0.75", "-0.25", "0.0", "0.5", "0.5", "1.0", "1.5", "3.0"}));
    } else if (is_index || dtype == DType::kBool || dtype == DType::kUInt8) {
      values.emplace_back(pick({"0", "1", "2"}));
    } else {
      values.emplace_back(pick({"-3", "-1", "0", "1", "1", "2", "2", "7"}));
    }
  }
  tensors_.push_back(fmt::format(
      "_tensor([{}], {}, torch.{}, '{}', {})", join(values), str(sizes), name_of(dtype),
      pick({"plain", "plain", "plain", "transposed", "transposed", "gapped", "expanded"}),
      is_floating(dtype) && chance(op_.effect == Effect::kOut || tensors_.size() > 2 ? 15 : 70)
          ? "True"
          : "False"));
  return fmt::format("t{}", tensors_.size() - 1);
}

std::string CallGenerator::integer_for(const std::string& name) {
  if (name.starts_with("dim") || name.starts_with("axis"))
    return pick({"0", "0", "1", "1", "-1", "-1", "-2", "2"});
  if (name == "reduction") return pick({"0", "1", "2"});
  if (name == "storage_offset") return pick({"0", "1"});
  return pick({"0", "1", "1", "2", "2", "3", "-1", "5"});
}

std::string CallGenerator::integers_for(const std::string& name) {
  if (name == "dim" || name == "dims" || name == "shifts") {
    return pick({"[0]", "[1]", "[-1]", "[1, 0]", "[0, -1]", "[2, 0, 1]", "[]"});
  }
  if (name == "split_sizes" || name == "split_size") return pick({"[1, 2]", "[1, 1]", "[0, 3, 1]"});
  if (name == "normalized_shape") return pick({"[3]", "[3, 3]", "[2]"});
  if (name.starts_with("stride") || name == "input_strides")
    return pick({"[1]", "[2]", "[1, 2]", "[3, 1]", "[0, 1]"});
  if (chance(25)) return str(shape_);
  return pick({"[3]", "[-1]", "[2]", "[3, 3]", "[2, 3]", "[3, -1]", "[1, 3]", "[3, 3, 3]",
               "[2, 2, 3]", "[]", "[0, 2]", "[4, 5]"});
}

std::string CallGenerator::argument_for(const Parameter& parameter) {
  using enum ParameterType;
  if (parameter.optional && chance(25)) return "None";
  switch (parameter.type) {
    case kOperand:
      if (!tensors_.empty() && chance(25)) return pick({"2", "-1.5", "True", "0", "0.1"});
      [[fallthrough]];
    case kTensor: {
      const Shape sizes = shape_for(parameter);
      return add_tensor(sizes, dtype_for(parameter),
                        is_index(parameter) || parameter.name == "target");
    }
    case kTensorList:
    case kIndexList: {
      std::vector<std::string> items(1 + below(2));
      for (std::string& item : items) {
        const Shape sizes = is_index(parameter) ? some_shape() : shape_for(parameter);
        const DType dtype = is_index(parameter) && chance(30) ? DType::kBool : dtype_for(parameter);
        item = add_tensor(sizes, dtype, is_index(parameter));
      }
      return "[" + join(items) + "]";
    }
    case kScalar:
      return pick({"2", "2", "1", "0", "-1", "0.5", "-1.5", "3.0"});
    case kInt:
      return integer_for(parameter.name);
    case kFloat:
      return pick({"0.0", "0.25", "0.5", "1.0", "2.0"});
    case kBool:
      return pick({"True", "False"});
    case kIntList:
    case kDims:
      return integers_for(parameter.name);
    case kDType:
      return "torch." + std::string(name_of(kAllDTypes[below(kAllDTypes.size())]));
    case kString:
      return parameter.name == "approximate" ? pick({"'none'", "'tanh'"})
                                             : pick({"'floor'", "'trunc'"});
    case kDevice:
      return "torch.device('cpu')";
    case kLayout:
      return "torch.strided";
    case kMemoryFormat:
      return pick({"torch.contiguous_format", "torch.preserve_format"});
  }
  return {};
}

/// One of the ways in which a program reaches the operator. A method takes its first argument.
std::string CallGenerator::callee(std::vector<std::string>& arguments) {
  const Operator& exposed = op_.effect == Effect::kOut ? *op_.functional : op_;
  const std::string& name = op_.schema.name;
  std::vector<std::string> routes;
  if ((exposed.exposure & kFunction) != 0) routes.push_back("torch." + name);
  if (op_.effect == Effect::kOut) return "torch." + name;
  if ((exposed.exposure & kFunctional) != 0) routes.push_back("F." + name);
  if ((exposed.exposure & kMethod) != 0) routes.push_back(arguments.front() + "." + name);
  if (routes.empty() || op_.effect != Effect::kComposite) {
    routes.push_back("torch.ops.aten." + op_.name +
                     (op_.schema.overload.empty() ? ".default" : ""));
  }
  const std::string route = routes[below(routes.size())];
  if (route.starts_with("t0.")) arguments.erase(arguments.begin());
  return route;
}

std::string CallGenerator::next() {
  tensors_.clear();
  cubic_ = chance(45);
  shape_ = some_shape();
  dtype_ = chance(35) ? DType::kFloat32 : kAllDTypes[below(kAllDTypes.size())];

  std::vector<std::string> arguments;
  std::vector<std::string> outs;
  bool has_skipped = false;
  for (const Parameter& parameter : op_.schema.parameters) {
    if (op_.effect == Effect::kOut && parameter.keyword_only &&
        parameter.type == ParameterType::kTensor) {
      const DType dtype = parameter.name == "indices" ? DType::kInt64 : dtype_for(parameter);
      outs.push_back(add_tensor(chance(50) ? Shape{0} : shape_, dtype, false));
    } else if (parameter.name == "pin_memory" ||
               (parameter.fallback && chance(parameter.keyword_only ? 65 : 30))) {
      has_skipped = true;
    } else {
      const bool by_name = parameter.keyword_only || has_skipped;
      arguments.push_back((by_name ? parameter.name + "=" : "") + argument_for(parameter));
      if (arguments.back().starts_with("from=")) arguments.pop_back();
    }
  }
  if (!outs.empty())
    arguments.push_back("out=" + (outs.size() == 1 ? outs[0] : "(" + join(outs) + ")"));

  std::string call = callee(arguments);
  call += "(" + join(arguments) + ")";
  // What PyTorch leaves uninitialised cannot be compared.
  if (op_.name.find("empty") != std::string::npos || op_.name.starts_with("resize") ||
      op_.name.starts_with("set_.source_Tensor_")) {
    call += ".fill_(1)";
  }
  std::vector<std::string> names;
  for (std::size_t i = 0; i < tensors_.size(); ++i) names.push_back(fmt::format("t{}", i));
  return fmt::format("_attempt(lambda {}: {}, {}, {})", join(names), call,
                     op_.schema.name.ends_with('_') ? "True" : "False", join(tensors_));
}

}  // namespace lockstep::reference
