#include "reference_engine/bindings/python.h"

// Grad mode and autocast: context managers, which serve as decorators too.
namespace lockstep::reference {
namespace {

using language::Shared;
using language::Str;

bool& grad_mode(Run& run) { return runtime_of(run).modes.grad_enabled; }

Str& previous_name() {
  static Str& name = Shared::str("prev");
  return name;
}

/// Receives (context manager, function, argument...). The context changes `kMode`.
template <auto kMode>
Value call_decorated(Run& run, const PyArgs& args) {
  const Value context = args[0];
  auto& mode = runtime_of(run).modes.*kMode;
  const ScopedValue restore(mode, mode);
  call_method(run, context, "__enter__");
  const Value result = call(run, args[1], args.drop(2));
  if (result.is_object() && result.object()->layout() == language::Layout::kGenerator) {
    language::unsupported("a generator decorated with a grad mode");
  }
  return result;
}

/// Receives (context manager, function).
template <auto kMode>
Value decorate(Run& run, const PyArgs& args) {
  args.expect(2, 2);
  static language::NativeFunction& caller =
      Shared::function("torch.decorate_context", call_decorated<kMode>);
  const Value in_context = run.record(language::types().method, {caller, args[0]});
  return run.record(language::types().partial_method, {in_context, args[1]});
}

Value enter_grad_mode(Run& run, Value self, bool enabled) {
  set_attribute_plainly(run, self, previous_name(),
                        Value::boolean(std::exchange(grad_mode(run), enabled)));
  return Value::none();
}

Value leave_grad_mode(Run& run, const PyArgs& args) {
  grad_mode(run) = truth(run, get_attribute(run, args[0], previous_name()));
  return Value::none();
}

Class& fixed_mode_class(std::string_view name, bool enabled) {
  return ClassBuilder(name)
      .plain()
      .constructor([](Run& run, const PyArgs& args) {
        args.expect(1, 2);
        const Value context = run.instance(expect<Class>(args[0]));
        return args.size() == 2 ? call_method(run, context, "__call__", {args[1]}) : context;
      })
      .method("__enter__",
              [enabled](Run& run, const PyArgs& args) {
                return enter_grad_mode(run, args[0], enabled);
              })
      .method("__exit__", leave_grad_mode)
      .method("__call__", decorate<&Modes::grad_enabled>)
      .type();
}

/// Takes effect when it is made, so that it also works as a plain call.
Class& chosen_mode_class() {
  Str& mode_name = Shared::str("mode");
  return ClassBuilder("torch.autograd.grad_mode.set_grad_enabled")
      .plain()
      .method("__init__",
              [&mode_name](Run& run, const PyArgs& args) {
                const auto [self, mode] = args.bind({"self", "mode"});
                if (!mode.is_bool()) language::refuse_argument(mode);
                enter_grad_mode(run, self, mode.as_bool());
                set_attribute_plainly(run, self, mode_name, mode);
                return Value::none();
              })
      .method("__enter__",
              [&mode_name](Run& run, const PyArgs& args) {
                grad_mode(run) = truth(run, get_attribute(run, args[0], mode_name));
                return Value::none();
              })
      .method("__exit__", leave_grad_mode)
      .type();
}

Value autocast_value(std::optional<DType> dtype) {
  return dtype ? dtype_value(*dtype) : Value::none();
}

Class& autocast_class() {
  Str& wanted = Shared::str("<dtype>");
  Str& previous = Shared::str("<previous>");
  return ClassBuilder("torch.amp.autocast_mode.autocast")
      .plain()
      .method("__init__",
              [&wanted](Run& run, const PyArgs& args) {
                const auto [self, device, dtype, enabled] =
                    args.bind({"self", "device_type", "dtype?", "enabled?"});
                if (device_of(device) != Device::kCpu) refuse("autocast on a device");
                const DType inherited = runtime_of(run).modes.autocast.value_or(DType::kBFloat16);
                const DType lower = optional_dtype(dtype).value_or(inherited);
                const bool active = flag_or(run, enabled, true) && is_reduced_precision(lower);
                set_attribute_plainly(run, self, wanted,
                                      active ? dtype_value(lower) : Value::none());
                return Value::none();
              })
      .method("__enter__",
              [&](Run& run, const PyArgs& args) {
                std::optional<DType>& current = runtime_of(run).modes.autocast;
                set_attribute_plainly(run, args[0], previous, autocast_value(current));
                current = dtype_of(get_attribute(run, args[0], wanted));
                return args[0];
              })
      .method("__exit__",
              [&previous](Run& run, const PyArgs& args) {
                runtime_of(run).modes.autocast = dtype_of(get_attribute(run, args[0], previous));
                return Value::boolean(false);
              })
      .method("__call__", decorate<&Modes::autocast>)
      .type();
}

}  // namespace

void install_grad_modes(Library& library) {
  language::ModuleBuilder torch = library.module("torch");
  for (Class* type :
       {&fixed_mode_class("torch.autograd.grad_mode.no_grad", false),
        &fixed_mode_class("torch.autograd.grad_mode.enable_grad", true), &chosen_mode_class()}) {
    torch.type(*type);
    library.module("torch.autograd").type(*type);
  }
  Class& autocast = autocast_class();
  library.module("torch.amp").type(autocast);
  torch.type(autocast)
      .function("is_grad_enabled",
                [](Run& run, const PyArgs&) { return Value::boolean(grad_mode(run)); })
      .function("is_inference_mode_enabled",
                [](Run&, const PyArgs&) { return Value::boolean(false); })
      .function("is_autocast_enabled", [](Run& run, const PyArgs& args) {
        const Value device = args.bind({"device_type?"})[0];  // Without one it asks about CUDA.
        return Value::boolean(device_of(device) == Device::kCpu && runtime_of(run).modes.autocast);
      });
}

}  // namespace lockstep::reference
