#include <algorithm>

#include "reference_engine/autograd/engine.h"
#include "reference_engine/autograd/history.h"
#include "reference_engine/autograd/operator_node.h"
#include "reference_engine/bindings/callbacks.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/bindings/store_watch.h"
#include "reference_engine/observe/call_recorder.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::reference {

/// A `grad_fn`. Programs can test it for None and compare it; its name is not part of the contract.
class NodeObject final : public language::Object {
 public:
  using Object::Object;
};

namespace {

using language::Dict;
using language::Shared;

Value node_value(Run& run, Node* node) {
  static Class& type = ClassBuilder("torch.autograd.graph.Node").type();
  if (node == nullptr) return Value::none();
  if (node->object == nullptr) node->object = &run.make<NodeObject>(type);
  return *node->object;
}

Values hooks_in(Run& run, const Dict& table) {
  Values hooks;
  for (const auto& entry : run.heap().entries(table)) hooks.push_back(entry.value);
  return hooks;
}

Tensor call_grad_hooks(Run& run, const Dict& table, Tensor grad) {
  for (const Value hook : hooks_in(run, table)) {
    const Value result = call(run, hook, {wrap(run, grad)});
    if (result.is_none()) continue;
    require(bool(grad), "can't replace a None gradient with a non-None value");
    const Tensor replacement = tensor_of(result);
    if (!replacement) fail(ErrorKind::kType, "expected Variable, but hook returned another type");
    require(replacement.dtype() == grad.dtype() && replacement.sizes() == grad.sizes(),
            "hook has changed the type or the size of value");
    grad = replacement;
  }
  return grad;
}

/// PyTorch frees the object that it made for the hooks unless they kept it. A leaf can then take
/// the gradient as it is, with whatever storage it shares.
Tensor run_grad_hooks(Run& run, const Dict& table, Tensor grad) {
  if (run.heap().is_tentative()) return call_grad_hooks(run, table, grad);
  const std::uint32_t older_objects = run.object_count();
  const StoreWatch watch(run);
  grad = call_grad_hooks(run, table, grad);
  const TensorObject* object = grad ? grad->object : nullptr;
  if (object != nullptr && object->serial() > older_objects && &object->type() == &tensor_class() &&
      run.heap().entries(*object->attributes()).empty() && !watch.may_have_kept(grad)) {
    grad->object = nullptr;
  }
  return grad;
}

/// The tensor on which a hook is about to be registered.
TensorObject& hook_owner(Value self) {
  auto& object = expect<TensorObject>(self);
  require(object.tensor().requires_grad(),
          "cannot register a hook on a tensor that doesn't require gradient");
  return object;
}

struct HookRunner {
  Run* run;
  Dict* table;

  Tensor operator()(Tensor grad) const { return run_grad_hooks(*run, *table, grad); }
};

/// A write in place leaves a tensor's hooks with its old history, and the tensor with none. After
/// a mere change of layout they are still its own, and later ones join them.
void forget_old_hooks(Run& run, TensorObject& object) {
  if (object.backward_hooks == nullptr) return;
  const Tensor tensor = object.tensor();
  // Like PyTorch, this looks before it brings a view's history up to date.
  if (tensor->history.node == nullptr) return;
  run.heap().leave_for(*object.backward_hooks, "the earlier hooks of a tensor that is no leaf");
  const auto runs_table = [&](const GradHook& hook) {
    const auto* runner = hook.target<HookRunner>();
    return runner != nullptr && runner->table == object.backward_hooks;
  };
  for (Edge edge = tensor->history; edge.node != nullptr; edge = edge.node->edges.front()) {
    if (std::ranges::any_of(edge.node->slots[edge.slot].hooks, runs_table)) return;
    if (!changes_layout(*edge.node)) break;
  }
  object.backward_hooks = nullptr;
}

Value register_hook(Run& run, const PyArgs& args) {
  const auto [self, hook] = args.bind({"self", "hook"});
  TensorObject& object = hook_owner(self);
  forget_old_hooks(run, object);
  if (object.backward_hooks == nullptr) {
    auto& table = run.make<Dict>(language::types().ordered_dict);
    add_grad_hook(object.tensor(), HookRunner{&run, &table});
    object.backward_hooks = &table;
  }
  return add_hook(run, *object.backward_hooks, hook);
}

Value register_post_accumulate_hook(Run& run, const PyArgs& args) {
  const auto [self, hook] = args.bind({"self", "hook"});
  run.heap().leave("registering a post-accumulate hook");
  TensorObject& object = hook_owner(self);
  require(is_leaf(object.tensor()),
          "post accumulate grad hooks cannot be registered on non-leaf tensors");
  if (object.post_accumulate_hooks == nullptr) {
    auto& table = run.make<Dict>(language::types().ordered_dict);
    object.tensor()->post_accumulate_hooks.emplace_back([&run, &table](Tensor leaf) {
      for (const Value each : hooks_in(run, table)) {
        require(call(run, each, {wrap(run, leaf)}).is_none(),
                "Tensor post accumulate grad hooks should return None.");
      }
      return leaf;
    });
    object.post_accumulate_hooks = &table;
  }
  return add_hook(run, *object.post_accumulate_hooks, hook);
}

BackwardRequest make_request(Run& run, Value outputs, Value grads, Value retain_graph,
                             Value create_graph, Value inputs) {
  BackwardRequest request{expect_tensors(run, outputs), expect_tensors(run, grads),
                          expect_tensors(run, inputs)};
  if (!grads.is_given()) request.grads.resize(request.outputs.size());
  if (request.outputs.empty() || request.grads.size() != request.outputs.size() ||
      (inputs.is_given() && request.inputs.empty()) ||
      std::ranges::count(request.outputs, Tensor()) > 0 ||
      std::ranges::count(request.inputs, Tensor()) > 0) {
    refuse("a backward pass with missing outputs, gradients or inputs");
  }
  request.create_graph = flag_or(run, create_graph, false);
  request.retain_graph = flag_or(run, retain_graph, request.create_graph);
  request.sees = run.state<BackwardWatch>().sees;
  return request;
}

Value run_backward(Run& run, const std::array<Value, 5>& arguments) {
  const auto [outputs, grads, retain_graph, create_graph, inputs] = arguments;
  backward(make_request(run, outputs, grads, retain_graph, create_graph, inputs));
  if (CallRecorder* recorder = recorder_of(run))
    recorder->after_backward([](Tensor leaf) { return leaf->grad; });
  return Value::none();
}

Value compute_gradients(Run& run, const PyArgs& args) {
  const auto [outputs, inputs, grads, retain_graph, create_graph, allow_unused, materialize] =
      args.bind({"outputs", "inputs", "grad_outputs?", "retain_graph?", "create_graph?",
                 "*allow_unused?", "*materialize_grads?"});
  const BackwardRequest request =
      make_request(run, outputs, grads, retain_graph, create_graph, inputs);
  const bool fills = flag_or(run, materialize, false);
  Tensors results = gradients(request);
  if (CallRecorder* recorder = recorder_of(run)) {
    recorder->after_backward([&](Tensor leaf) {
      const auto found = std::ranges::find(request.inputs, leaf);
      return found == request.inputs.end() ? Tensor() : results[found - request.inputs.begin()];
    });
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i]) continue;
    require(flag_or(run, allow_unused, fills),
            "One of the differentiated Tensors appears to not have been used in the graph");
    if (!fills) continue;
    results[i] = op("zeros_like", {request.inputs[i]});
    set_requires_grad(results[i], request.create_graph);
  }
  return run.tuple(wrap_all(run, results));
}

Value read_grad(Run& run, const PyArgs& args) {
  const Tensor self = expect_tensor(args[0]);
  if (Tracer* tracer = self.runtime().tracer) tracer->use_grad(self);
  return wrap(run, self->grad);
}

Value write_grad(Run& /*run*/, const PyArgs& args) {
  const Tensor grad = tensor_of(args[1]);
  if (!grad && !args[1].is_none())
    fail(ErrorKind::kType, "assigned grad expected to be a Tensor or None");
  set_grad(expect_tensor(args[0]), grad);
  return Value::none();
}

void install_tensor_state() {
  tensor_property("grad", read_grad, write_grad);
  tensor_property("grad_fn", [](Run& run, const PyArgs& args) {
    return node_value(run, grad_fn(expect_tensor(args[0])));
  });
  tensor_property("is_leaf", [](Run&, const PyArgs& args) {
    return Value::boolean(is_leaf(expect_tensor(args[0])));
  });
  tensor_property("retains_grad", [](Run& run, const PyArgs& args) {
    run.heap().leave("Tensor.retains_grad");
    return Value::boolean(expect_tensor(args[0])->retains_grad);
  });
  tensor_property(
      "requires_grad",
      [](Run&, const PyArgs& args) {
        return Value::boolean(expect_tensor(args[0]).requires_grad());
      },
      [](Run&, const PyArgs& args) {
        const Tensor self = expect_tensor(args[0]);
        require(args[1].is_bool(), "requires_grad must be a bool");
        require(is_leaf(self), "you can only change requires_grad flags of leaf variables.");
        set_requires_grad(self, args[1].as_bool());
        return Value::none();
      });
  tensor_method("requires_grad_", [](Run&, const PyArgs& args) {
    const auto [self, flag] = args.bind({"self", "requires_grad?"});
    if (flag.is_present() && !flag.is_bool()) language::refuse_argument(flag);
    set_requires_grad(expect_tensor(self), flag.is_absent() || flag.as_bool());
    return self;
  });
  tensor_method("detach_", [](Run& run, const PyArgs& args) {
    auto& object = expect<TensorObject>(args.bind({"self"})[0]);
    // The node that it leaves goes on giving it a gradient.
    if (object.tensor()->retains_grad) run.heap().leave("Tensor.detach_ after retain_grad");
    forget_old_hooks(run, object);
    detach_in_place(object.tensor());
    return args[0];
  });
  tensor_method("retain_grad", [](Run& run, const PyArgs& args) {
    run.heap().leave("Tensor.retain_grad");
    retain_grad(expect_tensor(args.bind({"self"})[0]));
    return Value::none();
  });
}

}  // namespace

GradHook translate_hook(const GradHook& hook, const Translate& translate) {
  const HookRunner& runner = *hook.target<HookRunner>();
  return HookRunner{runner.run, translate(*runner.table).as<Dict>()};
}

Class& hook_handle_class() {
  const Native remove = [](Run& run, const PyArgs& args) {
    const language::Record& handle = expect_record(args[0], hook_handle_class());
    run.heap().erase(expect<Dict>(handle[0]), {run, handle[1]});
    return Value::none();
  };
  static Class& type = ClassBuilder("torch.utils.hooks.RemovableHandle")
                           .method("remove", remove)
                           .method("__enter__", [](Run&, const PyArgs& args) { return args[0]; })
                           .method("__exit__", remove)
                           .type();
  return type;
}

Value add_hook(Run& run, Dict& hooks, Value hook) {
  static language::Str& counter = Shared::str("next hook id");
  const Value id = run.heap().find(run.module_state(), counter).or_else(Value::integer(0));
  run.heap().store(run.module_state(), counter, Value::integer(id.as_int() + 1));
  run.heap().store(hooks, {run, id}, hook);
  return run.record(hook_handle_class(), {hooks, id});
}

void install_autograd(Library& library) {
  install_tensor_state();
  tensor_method("register_hook", register_hook);
  tensor_method("register_post_accumulate_grad_hook", register_post_accumulate_hook);
  tensor_method("backward", [](Run& run, const PyArgs& args) {
    return run_backward(
        run, args.bind({"self", "gradient?", "retain_graph?", "create_graph?", "inputs?"}));
  });
  const language::ModuleBuilder autograd = library.module("torch.autograd");
  torch_function(autograd, "grad", compute_gradients);
  torch_function(autograd, "backward", [](Run& run, const PyArgs& args) {
    return run_backward(
        run, args.bind({"tensors", "grad_tensors?", "retain_graph?", "create_graph?", "*inputs?"}));
  });
  library.module("torch.utils.hooks").type(hook_handle_class());
}

}  // namespace lockstep::reference
