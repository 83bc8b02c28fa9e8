#include "reference_engine/nn/backward_hooks.h"

#include <algorithm>

#include "language/runtime/classes.h"

namespace lockstep::reference::nn {
namespace {

using language::Cell;
using language::cell_in;
using language::expect;

/// The fields of the state that the two functions share. The last two are cells.
enum Field : std::uint8_t { kModule, kPreHooks, kHooks, kUnwatchedInputs, kOutputGradients };

Value hook_list(Run& run, const Items& hooks) {
  Values list;
  for (const auto& item : hooks) {
    list.push_back(item.second);
  }
  return run.tuple(std::move(list));
}

/// Lets each hook replace the gradients in turn. `extra`, if any, is its last argument.
Value run_hooks(Run& run, const Record& state, Field hooks, Value gradients, Value extra = {}) {
  for (const Value hook : state[hooks].as<Tuple>()->items()) {
    const Value changed = extra.is_absent() ? call(run, hook, {state[kModule], gradients})
                                            : call(run, hook, {state[kModule], gradients, extra});
    if (!changed.is_none() && length(run, changed) != length(run, gradients)) {
      raise(Error::kRuntimeError, "a backward hook returned the wrong number of gradients");
    }
    gradients = changed.is_none() ? gradients : changed;
  }
  return gradients;
}

/// Receives (state, gradients).
Value on_output_gradients(Run& run, const Args& args) {
  const Record& state = *args[0].as<Record>();
  const Value gradients = run_hooks(run, state, kPreHooks, args[1]);
  const Value unwatched = run.heap().get(cell_in(state, kUnwatchedInputs));
  if (unwatched.is_none()) {
    run.heap().set(cell_in(state, kOutputGradients), gradients);
    return gradients;
  }
  const Value nothing = run.tuple(Values(unwatched.as_int(), Value::none()));
  for (const Value gradient : collect(run, run_hooks(run, state, kHooks, nothing, gradients))) {
    if (!gradient.is_none()) {
      raise(Error::kRuntimeError, "a backward hook returned a gradient that no input needs");
    }
  }
  return gradients;
}

/// Receives (state, gradients).
Value on_input_gradients(Run& run, const Args& args) {
  const Record& state = *args[0].as<Record>();
  const Value outputs = run.heap().get(cell_in(state, kOutputGradients));
  run.heap().set(cell_in(state, kOutputGradients), Value::none());
  return outputs.is_none() ? args[1] : run_hooks(run, state, kHooks, args[1], outputs);
}

/// Receives (plan, ctx, tensor...). The plan is the callback, and a tuple that says for each value
/// whether it is a tensor.
Value forward(Run& run, const Args& args) {
  const Args tensors = args.drop(2);
  Values constants;
  std::copy_if(tensors.positional.begin(), tensors.positional.end(), std::back_inserter(constants),
               [&](Value tensor) { return !truth(run, get(run, tensor, "requires_grad")); });
  call(run, get(run, args[1], "mark_non_differentiable"), Args{constants});
  call_on(run, args[1], "set_materialize_grads", {Value::boolean(false)});
  return run.tuple(Values(tensors.positional.begin(), tensors.positional.end()));
}

/// Receives (plan, ctx, gradient...).
Value backward(Run& run, const Args& args) {
  const Record& plan = *args[0].as<Record>();
  const Values& is_watched = plan[1].as<Tuple>()->items();
  Values spread;
  std::size_t next = 2;
  for (const Value watched : is_watched) {
    spread.push_back(watched.as_bool() ? args[next++] : Value::none());
    if (watched.as_bool() && spread.back().is_none()) {
      language::unsupported("a module's backward hook when one of its tensors gets no gradient");
    }
  }
  const Value changed = call(run, plan[0], {run.tuple(std::move(spread))});
  Values gradients;
  for (std::size_t i = 0; i < is_watched.size(); ++i) {
    if (is_watched[i].as_bool()) {
      gradients.push_back(get_item(run, changed, Value::count(i)));
    }
  }
  return run.tuple(std::move(gradients));
}

Value make_function_class(Run& run, Value plan) {
  static const Value forward_function = Shared::function("forward", forward);
  static const Value backward_function = Shared::function("backward", backward);
  Dict& members = run.dict();
  store_item(run, members, run.str("forward"),
             run.record(types().method, {forward_function, plan}));
  store_item(run, members, run.str("backward"),
             run.record(types().method, {backward_function, plan}));
  const std::array bases = {torch_member(run, "autograd.Function")};
  return make_class(run, run.str("BackwardHookFunction"), bases, members);
}

}  // namespace

BackwardHooks::BackwardHooks(Run& run, Value module, const Items& pre_hooks, const Items& hooks)
    : run_(run) {
  if (!pre_hooks.empty() || !hooks.empty()) {
    state_ =
        run.record(types().object, {module, hook_list(run, pre_hooks), hook_list(run, hooks),
                                    run.make<Cell>(Value::none()), run.make<Cell>(Value::none())});
  }
}

Value BackwardHooks::watch(Value values, Value on_gradients) {
  Values items = expect<Tuple>(values).items();
  Values tensors;
  Values is_watched;
  bool needs_gradient = false;
  for (const Value item : items) {
    is_watched.push_back(Value::boolean(is_tensor(item)));
    if (is_watched.back().as_bool()) {
      tensors.push_back(item);
      needs_gradient = needs_gradient || truth(run_, get(run_, item, "requires_grad"));
    }
  }
  if (!needs_gradient || !truth(run_, call_torch(run_, "is_grad_enabled"))) {
    return {};
  }
  const Value callback = run_.record(types().method, {on_gradients, state_});
  const Value plan = run_.record(types().object, {callback, run_.tuple(is_watched)});
  const Value watched =
      iterate(run_, call(run_, get(run_, make_function_class(run_, plan), "apply"), Args{tensors}));
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = is_watched[i].as_bool() ? next(run_, watched) : items[i];
  }
  return &type_of(values) == &types().tuple ? run_.tuple(items)
                                            : call(run_, type_of(values), Args{items});
}

Value BackwardHooks::watch_inputs(Value arguments) {
  static const Value callback = Shared::function("on_input_gradients", on_input_gradients);
  const Value watched = state_.is_absent() ? arguments : watch(arguments, callback);
  if (watched.is_absent()) {
    run_.heap().set(cell_in(*state_.as<Record>(), kUnwatchedInputs),
                    Value::integer(length(run_, arguments)));
  }
  return watched.or_else(arguments);
}

Value BackwardHooks::watch_outputs(Value result) {
  static const Value callback = Shared::function("on_output_gradients", on_output_gradients);
  if (state_.is_absent()) {
    return result;
  }
  if (result.as<Tuple>() != nullptr) {
    return watch(result, callback).or_else(result);
  }
  const Value watched = watch(run_.tuple({result}), callback);
  return watched.is_absent() ? result : watched.as<Tuple>()->items()[0];
}

}  // namespace lockstep::reference::nn
