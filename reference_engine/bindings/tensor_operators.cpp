#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"

// Python's operators on tensors.
namespace lockstep::reference {
namespace {

using language::Shared;

Value method_named(std::string_view name) { return Shared::members(tensor_class()).find(name); }

/// Defines a binary special method, which leaves operands of other types to their own classes.
void define_binary(std::string_view special, Value function) {
  ClassBuilder(tensor_class()).method(special, [function](Run& run, const PyArgs& args) {
    args.expect(2, 2);
    const bool known = args[1].is_number() || args[1].as<TensorObject>() != nullptr ||
                       find_member(run, type_of(args[1]), "__torch_function__").is_present();
    return known ? call(run, function, args) : language::not_implemented();
  });
}

/// For the operators that `__torch_function__` sees under their special names.
void define_own(std::string_view special, Native body) {
  define_binary(special, overridable("Tensor." + std::string(special), std::move(body), true));
}

Native forward_to(const char* name) {
  return [name](Run& run, const PyArgs& args) { return call_operator(run, name, args); };
}

Native reflected(const char* name) {
  return
      [name](Run& run, const PyArgs& args) { return call_operator(run, name, {args[1], args[0]}); };
}

}  // namespace

void install_tensor_operators() {
  for (const auto& [special, method] : {std::pair{"__add__", "add"},
                                        {"__radd__", "add"},
                                        {"__iadd__", "add_"},
                                        {"__sub__", "sub"},
                                        {"__isub__", "sub_"},
                                        {"__mul__", "mul"},
                                        {"__rmul__", "mul"},
                                        {"__imul__", "mul_"},
                                        {"__truediv__", "div"},
                                        {"__itruediv__", "div_"},
                                        {"__ifloordiv__", "floor_divide_"},
                                        {"__mod__", "remainder"},
                                        {"__imod__", "remainder_"},
                                        {"__pow__", "pow"},
                                        {"__ipow__", "pow_"},
                                        {"__matmul__", "matmul"},
                                        {"__lt__", "lt"},
                                        {"__le__", "le"},
                                        {"__gt__", "gt"},
                                        {"__ge__", "ge"},
                                        {"__ne__", "ne"}}) {
    define_binary(special, method_named(method));
  }
  for (const auto& [special, name] : {std::pair{"__eq__", "eq"},
                                      {"__rsub__", "rsub"},
                                      {"__floordiv__", "floor_divide"},
                                      {"__and__", "bitwise_and"},
                                      {"__rand__", "bitwise_and"},
                                      {"__iand__", "bitwise_and_"},
                                      {"__or__", "bitwise_or"},
                                      {"__ror__", "bitwise_or"},
                                      {"__ior__", "bitwise_or_"},
                                      {"__xor__", "bitwise_xor"},
                                      {"__rxor__", "bitwise_xor"},
                                      {"__ixor__", "bitwise_xor_"}}) {
    define_own(special, forward_to(name));
  }
  for (const auto& [special, name] : {std::pair{"__rfloordiv__", "floor_divide"},
                                      {"__rmod__", "remainder"},
                                      {"__rpow__", "pow"},
                                      {"__rmatmul__", "matmul"}}) {
    define_own(special, reflected(name));
  }
  const Native divide_into = [](Run& run, const PyArgs& args) {
    return call_operator(run, "mul", {call_operator(run, "reciprocal", {args[0]}), args[1]});
  };
  define_binary("__rtruediv__", overridable("Tensor.__rdiv__", divide_into, true));

  ClassBuilder(tensor_class())
      .constant("__neg__", method_named("neg"))
      .constant("__pos__", method_named("positive"))
      .constant("__abs__", method_named("abs"))
      .constant("__hash__", Shared::members(language::types().object).find("__hash__"))
      .method("__iter__", [](Run& run, const PyArgs& args) {
        if (expect_tensor(args[0]).dim() == 0)
          raise(Error::kTypeError, "iteration over a 0-d tensor");
        return iterate(run, call_method(run, args[0], "unbind", {Value::integer(0)}));
      });
  tensor_method("__invert__", [](Run& run, const PyArgs& args) {
    if (is_floating(expect_tensor(args[0]).dtype())) {
      fail(ErrorKind::kType, "~ is only implemented on integer and Boolean-type tensors");
    }
    return call_operator(run, "bitwise_not", args);
  });
  tensor_method("__contains__", [](Run& run, const PyArgs& args) {
    return to_value(item(op("any", {expect_tensor(call_operator(run, "eq", args))})).truth());
  });
}

}  // namespace lockstep::reference
