#include <algorithm>

#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/callbacks.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"

// `torch.autograd.Function`.
namespace lockstep::reference {
namespace {

/// The `ctx` that `forward` and `backward` share.
class Context final : public language::Object {
 public:
  using Object::Object;

  std::vector<bool> needs_input_grad;
  Tensors to_save;
  Tensors dirty;
  Tensors non_differentiable;
  bool materializes_grads = true;
  std::vector<SavedTensor> saved;
  bool released = false;
};

bool contains(const Tensors& tensors, Tensor tensor) {
  return std::ranges::count(tensors, tensor) > 0;
}

Values as_values(Value result) {
  const auto* tuple = result.as<language::Tuple>();
  return tuple != nullptr ? tuple->items() : Values{result};
}

/// Has a slot for each output and an edge for each input, tensor or not.
class FunctionNode final : public ProgramNode {
 public:
  FunctionNode(Run& run, Value function, Context& context)
      : run_(run), function_(function), context_(context) {}

  [[nodiscard]] std::string name() const override { return "CustomFunctionBackward"; }
  void release() override { context_.released = true; }

  std::vector<SavedTensor*> saved() override {
    std::vector<SavedTensor*> tensors;
    for (SavedTensor& each : context_.saved) {
      if (each.tensor) tensors.push_back(&each);
    }
    return tensors;
  }

  Values look_up_backward() {
    backward_ = find_attribute(run_, function_, "backward").or_else(Value::none());
    return {backward_, *context_.attributes()};
  }

  [[nodiscard]] Node* translated(const Translate& translate) const {
    Context& context = copy_context(*translate(*context_.attributes()).as<language::Dict>());
    auto* node = runtime_of(run_).new_node<FunctionNode>(run_, translate(function_), context);
    node->input_is_tensor = input_is_tensor;
    node->output_is_tensor = output_is_tensor;
    return node;
  }

  Tensors apply(const Tensors& grads) override {
    // Capture can follow only a context that is new to it.
    const bool is_captured = run_.heap().is_tentative();
    Values arguments{is_captured ? copy_context(*context_.attributes()) : context_};
    for (std::size_t i = 0; i < grads.size(); ++i) {
      const bool fills = !grads[i] && context_.materializes_grads && output_is_tensor[i];
      arguments.push_back(wrap(
          run_, fills ? zeros(runtime_of(run_), slots[i].sizes, slots[i].dtype, slots[i].device)
                      : grads[i]));
    }
    const Value backward = is_captured ? backward_ : get_attribute(run_, function_, "backward");
    Values results = as_values(call(run_, backward, {arguments}));
    while (results.size() > edges.size() && results.back().is_none()) results.pop_back();
    require(results.size() == edges.size(), "backward returned an incorrect number of gradients");
    Tensors input_grads;
    for (std::size_t i = 0; i < results.size(); ++i) {
      require(input_is_tensor[i] || results[i].is_none(),
              "backward returned a gradient for an input that was not a Variable");
      input_grads.push_back(results[i].is_none() ? Tensor() : expect_tensor(results[i]));
    }
    return input_grads;
  }

  std::vector<bool> input_is_tensor;
  std::vector<bool> output_is_tensor;

 private:
  [[nodiscard]] Context& copy_context(language::Dict& attributes) const {
    auto& context = run_.make<Context>(context_.type());
    Run::share_attributes(context, attributes);
    context.needs_input_grad = context_.needs_input_grad;
    context.materializes_grads = context_.materializes_grads;
    context.saved = context_.saved;
    context.released = context_.released;
    return context;
  }

  Run& run_;
  Value function_;
  Context& context_;
  Value backward_;
};

/// One call of `apply`.
class Application {
 public:
  Application(Run& run, Class& context_class, const PyArgs& args)
      : run_(run),
        function_(args[0]),
        args_(args.drop(1)),
        context_(run.make<Context>(context_class)) {
    if (!args.keywords.empty()) refuse("keywords for an autograd.Function");
    for (const Value value : args_.positional) {
      inputs_.push_back(tensor_of(value));
      context_.needs_input_grad.push_back(inputs_.back() && inputs_.back().requires_grad());
    }
    if (runtime_of(run).modes.grad_enabled &&
        std::ranges::count(context_.needs_input_grad, true) > 0) {
      make_node();
    }
  }

  Value run() {
    const Value result = forward();
    Values outputs = as_values(result);
    for (const Tensor tensor : context_.dirty) {
      if (!tensor || !contains(inputs_, tensor)) refuse("mark_dirty of what is no input tensor");
      ++*tensor->version;
      require(std::ranges::count(outputs, tensor, tensor_of) > 0,
              "a tensor that was marked as dirty was not returned as an output");
    }
    for (Value& output : outputs) {
      const Tensor tensor = tensor_of(output);
      if (node_ != nullptr) node_->output_is_tensor.push_back(bool(tensor));
      if (tensor) {
        output = wrap(run_, attach(tensor, outputs.size()));
      } else if (node_ != nullptr) {
        node_->slots.emplace_back();
      }
    }
    for (const Tensor tensor : context_.to_save) {
      const bool is_result = tensor && node_ != nullptr && tensor->history.node == node_;
      context_.saved.push_back(is_result ? SavedTensor::result(tensor, tensor->history)
                               : tensor  ? SavedTensor::input(tensor)
                                         : SavedTensor());
    }
    return result.as<language::Tuple>() != nullptr ? run_.tuple(std::move(outputs))
                                                   : outputs.front();
  }

 private:
  void make_node() {
    node_ = runtime_of(run_).new_node<FunctionNode>(run_, function_, context_);
    for (const Tensor input : inputs_) {
      node_->input_is_tensor.push_back(bool(input));
      node_->edges.push_back(input ? gradient_edge(input) : Edge());
      if (input) input->was_referenced = true;
    }
  }

  Value forward() {
    const ScopedValue no_grad(runtime_of(run_).modes.grad_enabled, false);
    const Value body = get_attribute(run_, function_, "forward");
    const Value setup = get_attribute(run_, function_, "setup_context");
    if (setup.as<language::NativeFunction>() != nullptr)
      return call_with_self(run_, body, context_, args_);
    const Value result = call(run_, body, args_);
    call(run_, setup,
         {context_, run_.tuple({args_.positional.begin(), args_.positional.end()}), result});
    return result;
  }

  /// An input that is returned as it is becomes a view, so that it can have another history.
  /// The method is called as Python would, so that a subclass keeps its type.
  Tensor view_of(Tensor input) {
    const ScopedValue no_grad(input.runtime().modes.grad_enabled, false);
    const Value object = wrap(run_, input);
    return expect_tensor(call_method(run_, object, "view_as", {object}));
  }

  Tensor attach(Tensor output, std::size_t output_count) {
    const bool is_input = contains(inputs_, output);
    const bool is_dirty = contains(context_.dirty, output);
    const Edge edge = node_ != nullptr ? node_->add_slot(output) : Edge();
    if (node_ == nullptr || contains(context_.non_differentiable, output) ||
        !is_floating(output.dtype())) {
      if (!output.requires_grad()) {
        if (is_input && !is_dirty) output = view_of(output);
      } else if (is_input) {
        output = op("detach", {output});
      } else if (!output->view.base) {
        detach_in_place(output);
      }
    } else if (is_dirty) {
      if (output->view.base && (output_count > 1 || output != inputs_.front())) {
        refuse("mark_dirty of a view that is not the first input and only output");
      }
      check_writable(output, true);
      // Unlike an in-place operator, this drops the gradient that the tensor had.
      set_grad(output, {});
      rebase_history(output, edge);
    } else {
      if (is_input) output = view_of(output);
      output->history = edge;
      output->view.version = *output->version;
    }
    if (!is_dirty && output->view.base) output->view.origin = ViewOrigin::kCustomFunction;
    return output;
  }

  Run& run_;
  Value function_;
  PyArgs args_;
  Context& context_;
  Tensors inputs_;
  FunctionNode* node_ = nullptr;
};

/// A context keeps its state outside the heap.
Context& context_in(Run& run, Value value) {
  run.heap().leave_for(expect<Context>(value), "the context of an autograd.Function");
  return expect<Context>(value);
}

Native storing_in(Tensors Context::* member) {
  return [member](Run& run, const PyArgs& args) {
    const PyArgs tensors = args.drop(1);
    context_in(run, args[0]).*member =
        expect_tensors(run, run.tuple({tensors.positional.begin(), tensors.positional.end()}));
    return Value::none();
  };
}

Class& make_context_class() {
  return ClassBuilder("torch.autograd.function.FunctionCtx")
      .with_dict()
      .method("save_for_backward", storing_in(&Context::to_save))
      .method("mark_dirty", storing_in(&Context::dirty))
      .method("mark_non_differentiable", storing_in(&Context::non_differentiable))
      .method("set_materialize_grads",
              [](Run& run, const PyArgs& args) {
                context_in(run, args[0]).materializes_grads =
                    truth(run, args.bind({"self", "value"})[1]);
                return Value::none();
              })
      .property("needs_input_grad",
                [](Run& run, const PyArgs& args) -> Value {
                  Values flags;
                  for (const bool needs : expect<Context>(args[0]).needs_input_grad)
                    flags.push_back(Value::boolean(needs));
                  return run.tuple(std::move(flags));
                })
      .property("saved_tensors", guarded([](Run& run, const PyArgs& args) -> Value {
                  const Context& context = context_in(run, args[0]);
                  Tensors tensors;
                  for (const SavedTensor& saved : context.saved) {
                    tensors.push_back(saved.tensor ? saved.unpack(context.released) : Tensor());
                  }
                  return run.tuple(wrap_all(run, tensors));
                }))
      .type();
}

}  // namespace

Node* translate_node(const ProgramNode& node, const Translate& translate) {
  return dynamic_cast<const FunctionNode&>(node).translated(translate);
}

Values look_up_backward(ProgramNode& node) {
  return dynamic_cast<FunctionNode&>(node).look_up_backward();
}

void install_custom_functions(Library& library) {
  Class& context = make_context_class();
  const Native missing = [](Run&, const PyArgs&) -> Value {
    raise(Error::kNotImplementedError, "a custom Function must implement forward and backward");
  };
  Class& function = ClassBuilder("torch.autograd.function.Function")
                        .plain()
                        .static_method("forward", missing)
                        .static_method("backward", missing)
                        .static_method("setup_context", missing)
                        .class_method("apply", guarded([&context](Run& run, const PyArgs& args) {
                                        return Application(run, context, args).run();
                                      }))
                        .type();
  library.module("torch.autograd").type(function);
  library.module("torch.autograd.function").type(function).type(context);
}

}  // namespace lockstep::reference
