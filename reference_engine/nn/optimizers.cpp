// torch.optim.SGD.

#include "reference_engine/nn/module.h"

namespace lockstep::reference::nn {
namespace {

using language::BinaryOperator;
using language::expect;
using language::UnaryOperator;

Value item(Run& run, Value table, const char* key) { return get_item(run, table, run.str(key)); }

Values all_parameters(Run& run, Value optimizer) {
  Values all;
  for (const Value group : collect(run, get(run, optimizer, "param_groups"))) {
    const Values parameters = collect(run, item(run, group, "params"));
    all.insert(all.end(), parameters.begin(), parameters.end());
  }
  return all;
}

Value add_param_group(Run& run, const Args& args) {
  const auto [self, group] = args.bind({"self", "param_group"});
  const Value given = item(run, expect<Dict>(group), "params");
  const Values parameters = is_tensor(given) ? Values{given} : collect(run, given);
  set_item(run, group, run.str("params"), run.list(parameters));
  const Value taken = call(run, types().set, {run.tuple(all_parameters(run, self))});
  for (const Value parameter : parameters) {
    if (!is_tensor(parameter)) {
      refuse_argument(parameter);
    }
    if (!truth(run, get(run, parameter, "is_leaf")) &&
        !truth(run, get(run, parameter, "retains_grad"))) {
      raise(Error::kValueError, "can't optimize a non-leaf Tensor");
    }
  }
  for (const auto& [name, value] : mapping_items(run, get(run, self, "defaults"))) {
    call_on(run, group, "setdefault", {name, value});
  }
  for (const Value parameter : parameters) {
    if (contains(run, taken, parameter)) {
      raise(Error::kValueError, "some parameters appear in more than one parameter group");
    }
  }
  call_on(run, get(run, self, "param_groups"), "append", {group});
  return Value::none();
}

Dict& make_defaults(Run& run, Named settings) {
  Dict& defaults = run.dict();
  for (const auto& [name, value] : settings) {
    if (value.is_object()) {
      refuse_argument(value);
    }
    store_item(run, defaults, run.str(name), value);
  }
  const auto number = [&](const char* name) { return to_float(run, item(run, defaults, name)); };
  if (number("lr") < 0 || number("momentum") < 0 || number("weight_decay") < 0 ||
      (number("nesterov") != 0 && (number("momentum") <= 0 || number("dampening") != 0))) {
    raise(Error::kValueError, "invalid settings for SGD");
  }
  return defaults;
}

Value initialize(Run& run, const Args& args) {
  const auto [self, parameters, rate, momentum, dampening, decay, nesterov, maximize] =
      args.bind({"self", "params", "lr?", "momentum?", "dampening?", "weight_decay?", "nesterov?",
                 "*maximize?"});
  const Value zero = Value::integer(0);
  const Value no = Value::boolean(false);
  set(run, self, "defaults",
      make_defaults(run, {{"lr", rate.or_else(Value::real(1e-3))},
                          {"momentum", momentum.or_else(zero)},
                          {"dampening", dampening.or_else(zero)},
                          {"weight_decay", decay.or_else(zero)},
                          {"nesterov", nesterov.or_else(no)},
                          {"maximize", maximize.or_else(no)},
                          {"foreach", Value::none()},
                          {"differentiable", no},
                          {"fused", Value::none()}}));
  if (is_tensor(parameters)) {
    raise(Error::kTypeError, "params should be an iterable of Tensors or dicts");
  }
  set(run, self, "state", call(run, language::default_dict_type(), {types().dict}));
  set(run, self, "param_groups", run.list());
  const Values given = collect(run, parameters);
  if (given.empty()) {
    raise(Error::kValueError, "optimizer got an empty parameter list");
  }
  const bool grouped = has_type(given[0], types().dict);
  for (const Value group :
       grouped ? given : Values{call_named(run, types().dict, {}, {{"params", run.list(given)}})}) {
    call_on(run, self, "add_param_group", {group});
  }
  return Value::none();
}

/// Updates the parameter's momentum buffer, and returns the direction to move in.
Value with_momentum(Run& run, Value state, Value group, Value gradient) {
  const Value momentum = item(run, group, "momentum");
  Value buffer = call_on(run, state, "get", {run.str("momentum_buffer")});
  if (buffer.is_none()) {
    buffer = call_on(run, call_on(run, gradient, "detach"), "clone");
    set_item(run, state, run.str("momentum_buffer"), buffer);
  } else {
    const Value kept =
        binary(run, BinaryOperator::kSubtract, Value::integer(1), item(run, group, "dampening"));
    call_on(run, call_on(run, buffer, "mul_", {momentum}), "add_", {gradient}, {{"alpha", kept}});
  }
  return truth(run, item(run, group, "nesterov"))
             ? call_on(run, gradient, "add", {buffer}, {{"alpha", momentum}})
             : buffer;
}

void update(Run& run, Value optimizer, Value group, Value parameter) {
  Value gradient = get(run, parameter, "grad");
  if (gradient.is_none()) {
    return;
  }
  if (truth(run, item(run, group, "maximize"))) {
    gradient = unary(run, UnaryOperator::kNegate, gradient);
  }
  if (const Value decay = item(run, group, "weight_decay"); truth(run, decay)) {
    gradient = call_on(run, gradient, "add", {parameter}, {{"alpha", decay}});
  }
  if (truth(run, item(run, group, "momentum"))) {
    gradient =
        with_momentum(run, get_item(run, get(run, optimizer, "state"), parameter), group, gradient);
  }
  call_on(run, parameter, "add_", {gradient},
          {{"alpha", unary(run, UnaryOperator::kNegate, item(run, group, "lr"))}});
}

Value step(Run& run, const Args& args) {
  return without_grad(run, [&] {
    for (const Value group : collect(run, get(run, args[0], "param_groups"))) {
      for (const Value parameter : collect(run, item(run, group, "params"))) {
        update(run, args[0], group, parameter);
      }
    }
    return Value::none();
  });
}

Value zero_grad(Run& run, const Args& args) {
  const auto [self, set_to_none] = args.bind({"self", "set_to_none?"});
  for (const Value parameter : all_parameters(run, self)) {
    clear_gradient(run, parameter, flag(run, set_to_none, true));
  }
  return Value::none();
}

}  // namespace

void install_optimizers(ModuleBuilder optim) {
  optim.type(ClassBuilder("torch.optim.sgd.SGD")
                 .with_dict()
                 .constructor([](Run& run, const Args& args) -> Value {
                   return run.instance(*args[0].as<Class>());
                 })
                 .method("__init__", initialize)
                 .method("add_param_group", add_param_group)
                 .method("step", language::taking(1, step))
                 .method("zero_grad", zero_grad)
                 .type());
}

}  // namespace lockstep::reference::nn
