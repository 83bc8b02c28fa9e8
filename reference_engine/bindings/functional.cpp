#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"

// The functions of `torch.nn.functional` whose arguments are not those of their operators.
namespace lockstep::reference {
namespace {

/// An activation with an `inplace` flag after its `parameters` other arguments.
Native activation(const std::string& name, std::size_t parameters) {
  return [name, parameters](Run& run, const PyArgs& args) {
    std::vector<language::Keyword> keywords;
    for (const language::Keyword& keyword : args.keywords) {
      if (keyword.name->text() != "inplace") keywords.push_back(keyword);
    }
    if (args.size() > parameters + 1) refuse("{} with these arguments", name);
    const bool in_place = flag_or(run, args[parameters].or_else(args.keyword("inplace")), false);
    return call_operator(run, in_place ? name + "_" : name,
                         {args.positional.first(std::min(args.size(), parameters)), keywords});
  };
}

/// ATen's code for a `reduction` argument.
Value reduction_code(Value reduction) {
  const std::string name = reduction.is_absent() ? "mean" : expect<language::Str>(reduction).text();
  if (name != "none" && name != "mean" && name != "sum") {
    raise(Error::kValueError, name + " is not a valid value for reduction");
  }
  return Value::integer(name == "none" ? 0 : name == "mean" ? 1 : 2);
}

Native regression_loss(const char* name) {
  return [name](Run& run, const PyArgs& args) {
    const auto [input, target, reduction] = args.bind({"input", "target", "*reduction?"});
    return call_operator(run, name, {input, target, reduction_code(reduction)});
  };
}

Native class_loss(const char* name) {
  return [name](Run& run, const PyArgs& args) {
    const auto [input, target, ignored, reduction] =
        args.bind({"input", "target", "*ignore_index?", "*reduction?"});
    return call_operator(run, name,
                         {input, target, Value::none(), reduction_code(reduction),
                          ignored.or_else(Value::integer(-100))});
  };
}

Value dropout(Run& run, const PyArgs& args) {
  const auto [input, p, training, in_place] = args.bind({"input", "p?", "training?", "inplace?"});
  const double chance = p.is_absent() ? 0.5 : to_float(run, p);
  if (chance < 0 || chance > 1)
    raise(Error::kValueError, "dropout probability has to be between 0 and 1");
  return call_operator(run, flag_or(run, in_place, false) ? "dropout_" : "dropout",
                       {input, Value::real(chance), training.or_else(Value::boolean(true))});
}

Value embedding(Run& run, const PyArgs& args) {
  const auto [input, weight, padding] = args.bind({"input", "weight", "padding_idx?"});
  const std::int64_t rows = expect_tensor(weight).size(0);
  std::int64_t row = -1;
  if (padding.is_given()) {
    row = to_index(run, padding);
    if (row < -rows || row >= rows)
      raise(Error::kAssertionError, "Padding_idx must be within num_embeddings");
    if (row < 0) row += rows;
  }
  return call_operator(run, "embedding", {weight, input, Value::integer(row)});
}

Value batch_norm(Run& run, const PyArgs& args) {
  const auto [input, mean, variance, weight, bias, training, momentum, eps] =
      args.bind({"input", "running_mean", "running_var", "weight?", "bias?", "training?",
                 "momentum?", "eps?"});
  const bool trains = flag_or(run, training, false);
  const Tensor tensor = expect_tensor(input);
  if (trains && tensor.dim() >= 2 && tensor.numel() == tensor.size(1)) {
    raise(Error::kValueError, "Expected more than 1 value per channel when training");
  }
  return call_operator(run, "batch_norm",
                       {input, weight.or_else(Value::none()), bias.or_else(Value::none()), mean,
                        variance, Value::boolean(trains), momentum.or_else(Value::real(0.1)),
                        eps.or_else(Value::real(1e-5)), Value::boolean(false)});
}

}  // namespace

void install_functional(Library& library) {
  const language::ModuleBuilder functional = library.module("torch.nn.functional");
  for (const auto& [name, parameters] :
       {std::pair{"relu", 1}, {"silu", 1}, {"leaky_relu", 2}, {"hardtanh", 3}}) {
    torch_function(functional, name, activation(name, parameters));
  }
  for (const char* name : {"sigmoid", "tanh"}) {
    torch_function(functional, name,
                   [name](Run& run, const PyArgs& args) { return call_operator(run, name, args); });
  }
  for (const char* name : {"softmax", "log_softmax"}) {
    torch_function(functional, name, [name](Run& run, const PyArgs& args) {
      const auto [input, dim, dtype] = args.bind({"input", "dim", "*dtype?"});
      return call_operator(run, name, {input, dim, dtype.or_else(Value::none())});
    });
  }
  torch_function(functional, "dropout", dropout);
  torch_function(functional, "embedding", embedding);
  torch_function(functional, "batch_norm", batch_norm);
  torch_function(functional, "mse_loss", regression_loss("mse_loss"));
  torch_function(functional, "l1_loss", regression_loss("l1_loss"));
  torch_function(functional, "nll_loss", class_loss("nll_loss"));
  torch_function(functional, "cross_entropy", class_loss("cross_entropy_loss"));
  torch_function(functional, "huber_loss", [](Run& run, const PyArgs& args) {
    const auto [input, target, reduction, delta] =
        args.bind({"input", "target", "reduction?", "delta?"});
    return call_operator(run, "huber_loss",
                         {input, target, reduction_code(reduction), delta.or_else(Value::real(1))});
  });
}

}  // namespace lockstep::reference
