#include "reference_engine/library/two_tensor.h"

#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/nn/torch_calls.h"

namespace lockstep::reference {
namespace {

using language::Dict;
using language::Run;
using language::taking;
using language::Value;
using language::Values;
using nn::call_on;
using nn::call_torch;
using nn::get;

std::array<Value, 5> bind_halves(const language::Args& args) {
  return args.bind({"self", "a", "b", "outer_size?", "outer_stride?"});
}

Value construct(Run& run, const language::Args& args) {
  const auto [cls, a, b, size, stride] = bind_halves(args);
  const auto facts = [&](Value half) {
    return Values{get(run, half, "shape"),
                  call_on(run, half, "stride"),
                  call_on(run, half, "storage_offset"),
                  get(run, half, "dtype"),
                  get(run, half, "requires_grad"),
                  get(run, half, "device")};
  };
  const Values first = facts(a);
  if (!equal(run, run.tuple(first), run.tuple(facts(b)))) {
    raise(language::Error::kAssertionError,
          "the two tensors differ in layout, device or requires_grad");
  }
  return call_torch(run, "Tensor._make_wrapper_subclass", {cls, size.is_given() ? size : first[0]},
                    {{"strides", stride.is_given() ? stride : first[1]},
                     {"storage_offset", first[2]},
                     {"dtype", first[3]},
                     {"requires_grad", first[4]},
                     {"device", first[5]}});
}

Value initialize(Run& run, const language::Args& args) {
  const std::array<Value, 5> given = bind_halves(args);
  nn::set(run, given[0], "a", given[1]);
  nn::set(run, given[0], "b", given[2]);
  return Value::none();
}

/// Receives (name, tensor).
Value pick_half(Run& run, const language::Args& args) {
  return get_attribute(run, args[1], *args[0].as<language::Str>());
}

/// Receives (class, a, b).
Value pair_up(Run& run, const language::Args& args) {
  return nn::is_tensor(args[1]) ? call(run, args[0], args.drop(1)) : args[1];
}

Value dispatch(Run& run, language::Class& type, const language::Args& args) {
  static const Value pick = language::Shared::function("pick_half", pick_half);
  static const Value pair = language::Shared::function("pair_up", pair_up);
  const Value function = args[1];
  const Value keywords = args[4].is_given() ? args[4] : run.dict();
  const auto run_on = [&](const char* half) {
    const Value picker = run.record(language::types().method, {pick, run.str(half)});
    const Values parts = collect(run, call_torch(run, "utils._pytree.tree_map_only",
                                                 {type, picker, run.tuple({args[3], keywords})}));
    return call_unpacked(run, function, collect(run, parts[0]), parts[1].as<Dict>());
  };
  const Value a = run_on("a");
  const Value b = run_on("b");
  const Value paired = call_torch(run, "utils._pytree.tree_map",
                                  {run.record(language::types().method, {pair, type}), a, b});
  return call_torch(run, "utils._python_dispatch.return_and_correct_aliasing",
                    {function, args[3], keywords, paired});
}

}  // namespace

void install_two_tensor(language::Library& library) {
  language::ClassBuilder builder("torch.testing._internal.two_tensor.TwoTensor", {&tensor_class()});
  language::Class& type = builder.type();
  builder.constructor(construct)
      .method("__init__", initialize)
      .method("__tensor_flatten__",
              [](Run& run, const language::Args&) -> Value {
                return run.tuple({run.list({run.str("a"), run.str("b")}), Value::none()});
              })
      .static_method("__tensor_unflatten__",
                     taking(4,
                            [&type](Run& run, const language::Args& args) {
                              return call(run, type,
                                          {get_item(run, args[0], run.str("a")),
                                           get_item(run, args[0], run.str("b")), args[2], args[3]});
                            }))
      .constant("__torch_function__",
                library.module("torch._C").get("_disabled_torch_function_impl"))
      .class_method("__torch_dispatch__",
                    [&type](Run& run, const language::Args& args) {
                      args.expect(4, 5);
                      return dispatch(run, type, args);
                    })
      .lacks("get_elem_a");
  library.module("torch.testing._internal.two_tensor").type(type);
}

}  // namespace lockstep::reference
