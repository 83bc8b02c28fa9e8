#include "reference_engine/library/custom_op.h"

#include "reference_engine/nn/torch_calls.h"

namespace lockstep::reference {
namespace {

using language::ClassBuilder;
using language::Run;
using language::Shared;
using language::Value;
using language::Values;

Tensors tensors_in(Run& run, Value tree) {
  Tensors tensors;
  for (const Value leaf : collect(run, nn::call_torch(run, "utils._pytree.tree_leaves", {tree}))) {
    if (const Tensor tensor = tensor_of(leaf)) {
      if (&type_of(leaf) != &tensor_class() || tensor.requires_grad()) {
        language::unsupported("a custom operator on a subclass, or with gradients");
      }
      tensors.push_back(tensor);
    }
  }
  return tensors;
}

Value call_operator(Run& run, Value body, const language::Args& args) {
  const Value positional = run.tuple(Values(args.positional.begin(), args.positional.end()));
  Tensors seen = tensors_in(run, run.tuple({positional, keywords_to_dict(run, args)}));
  const Value result = call(run, body, args);
  for (const Tensor output : tensors_in(run, result)) {
    for (const Tensor other : seen) {
      if (other->storage == output->storage) {
        language::unsupported("a custom operator whose result aliases another tensor");
      }
    }
    seen.push_back(output);
  }
  return result;
}

/// A Record of the function that it runs.
language::Class& definition_class() {
  static language::Class& type =
      ClassBuilder("torch._library.custom_ops.CustomOpDef")
          .method("__call__", guarded([](Run& run, const language::Args& args) {
                    return call_operator(run, expect_record(args[0], definition_class())[0],
                                         args.drop(1));
                  }))
          // Capture follows the function itself, so it needs no fake one.
          .method("register_fake",
                  language::taking(2, [](Run&, const language::Args& args) { return args[1]; }))
          .type();
  return type;
}

}  // namespace

void install_custom_op(language::Library& library) {
  const Value define = Shared::function(
      "torch.library.inner", language::taking(1, [](Run& run, const language::Args& args) -> Value {
        return run.record(definition_class(), {args[0]});
      }));
  library.module("torch.library")
      .function("custom_op", [define](Run& run, const language::Args& args) {
        const auto [name, function, mutated] = args.bind({"name", "fn?", "*mutates_args"});
        return function.is_given() ? call(run, define, {function}) : define;
      });
}

}  // namespace lockstep::reference
