// Converting, saving and loading a module's parameters and buffers.

#include "reference_engine/nn/module.h"

namespace lockstep::reference::nn {
namespace {

using language::expect;
using language::taking;
using language::text_of;

/// Gives `tensor` the contents of `converted`, and keeps its identity.
void overwrite(Run& run, Value tensor, Value converted, bool by_swapping) {
  if (by_swapping) {
    call_torch(run, "utils.swap_tensors", {tensor, converted});
  } else if (find_member(run, type_of(tensor), "__torch_dispatch__").as<Record>() != nullptr &&
             !type_of(tensor).is_shared()) {
    language::unsupported("converting a module that holds a subclass without __tensor_flatten__");
  } else {
    set(run, tensor, "data", converted);
  }
}

/// A planted fault: what PyTorch does when the device's tensors cannot take the place of `.data`.
bool replaces(Run& run, Value parameter, Value converted) {
  return runtime_of(run).lazy_bugs.moves_replace_parameters && is_tensor(converted) &&
         tensor_of(converted).device() == Device::kLazy &&
         tensor_of(parameter).device() != Device::kLazy;
}

void convert_parameter(Run& run, Dict& table, Value name, Value parameter, Value function) {
  const auto convert = [&](Value tensor) {
    return without_grad(run, [&] { return call(run, function, {tensor}); });
  };
  Value converted = convert(parameter);
  const bool by_swapping = is_wrapper_subclass(run, converted);
  const Value gradient = get(run, parameter, "grad");
  if (!by_swapping && replaces(run, parameter, converted)) {
    converted = call_torch(run, "nn.Parameter", {converted, get(run, parameter, "requires_grad")});
    set(run, converted, "grad", gradient.is_none() ? gradient : convert(gradient));
    return store_item(run, table, name, converted);
  }
  if (by_swapping) {
    set(run, parameter, "grad", Value::none());
    converted = call_torch(run, "nn.Parameter", {converted, get(run, parameter, "requires_grad")});
  }
  overwrite(run, parameter, converted, by_swapping);
  if (gradient.is_none()) {
    return;
  }
  overwrite(run, gradient, convert(gradient), by_swapping);
  if (by_swapping) {
    set(run, parameter, "grad", gradient);
  }
}

Value apply_to_tensors(Run& run, const Args& args) {
  const auto [self, function, recurse] = args.bind({"self", "fn", "recurse?"});
  for (const Value child :
       flag(run, recurse, true) ? collect(run, call_on(run, self, "children")) : Values()) {
    call_on(run, child, "_apply", {function});
  }
  for (const auto& [name, parameter] : items_of(run, table_of(run, self, kParameters))) {
    if (!parameter.is_none()) {
      convert_parameter(run, table_of(run, self, kParameters), name, parameter, function);
    }
  }
  for (const auto& [name, buffer] : items_of(run, table_of(run, self, kBuffers))) {
    if (!buffer.is_none()) {
      const Value converted = call(run, function, {buffer});
      store_item(run, table_of(run, self, kBuffers), name, converted);
    }
  }
  return self;
}

/// Receives ((device or None, dtype or None), tensor). Only floating tensors change their dtype.
Value cast_tensor(Run& run, const Args& args) {
  const Values& wanted = expect<Tuple>(args[0]).items();
  const bool casts = !wanted[1].is_none() && truth(run, call_on(run, args[1], "is_floating_point"));
  const Value dtype = casts ? wanted[1] : get(run, args[1], "dtype");
  return wanted[0].is_none() ? call_on(run, args[1], "to", {dtype})
                             : call_on(run, args[1], "to", {wanted[0], dtype});
}

Value cast_module(Run& run, Value module, Value device, Value dtype) {
  static const Value cast = Shared::function("convert", taking(2, cast_tensor));
  const Value wanted = run.tuple({device.or_else(Value::none()), dtype.or_else(Value::none())});
  return call_on(run, module, "_apply", {run.record(types().method, {cast, wanted})});
}

Value move_module(Run& run, const Args& args) {
  auto [self, device, dtype] = args.bind({"self", "device?", "dtype?"});
  if (is_tensor(device)) {
    dtype = get(run, device, "dtype");
    device = get(run, device, "device");
  } else if (dtype_of(device)) {
    dtype = std::exchange(device, Value());
  }
  if (device.is_given()) {
    device = call_torch(run, "device", {device});
  }
  if (dtype.is_given() && !truth(run, get(run, dtype, "is_floating_point"))) {
    raise(Error::kTypeError, "Module.to only accepts floating dtypes");
  }
  return cast_module(run, self, device, dtype);
}

/// The parameters and persistent buffers of the module itself.
Items own_state(Run& run, Value module) {
  for (const char* hook : {"_save_to_state_dict", "_load_from_state_dict", "get_extra_state"}) {
    if (!find_member(run, type_of(module), hook).is(Shared::members(module_class()).find(hook))) {
      language::unsupported(std::string("a module that overrides ") + hook);
    }
  }
  Items state = items_of(run, table_of(run, module, kParameters));
  for (const auto& item : items_of(run, table_of(run, module, kBuffers))) {
    if (!contains(run, table_of(run, module, kNonPersistent), item.first)) {
      state.push_back(item);
    }
  }
  std::erase_if(state, [](const auto& item) { return item.second.is_none(); });
  return state;
}

Value state_dict(Run& run, const Args& args) {
  const auto [self, given, start, keep] =
      args.bind({"self", "*destination?", "*prefix?", "*keep_vars?"});
  const Value destination = given.is_given() ? given : run.make<Dict>(types().ordered_dict);
  const std::string prefix = start.is_absent() ? "" : text_of(start);
  for (const auto& [name, tensor] : own_state(run, self)) {
    set_item(run, destination, run.str(prefix + text_of(name)),
             flag(run, keep, false) ? tensor : call_on(run, tensor, "detach"));
  }
  for (const auto& [name, child] : items_of(run, table_of(run, self, kSubmodules))) {
    if (!child.is_none()) {
      call_on(run, child, "state_dict", {},
              {{"destination", destination},
               {"prefix", run.str(prefix + text_of(name) + ".")},
               {"keep_vars", keep.or_else(Value::boolean(false))}});
    }
  }
  return destination;
}

class Loader {
 public:
  Loader(Run& run, Dict& source, bool assign)
      : run_(run), source_(source), assign_(assign), used_(run.dict()) {}

  void load(Value module, const std::string& prefix) {
    const Run::Nested nested(run_);
    for (const auto& [name, tensor] : own_state(run_, module)) {
      Str& key = run_.str(prefix + text_of(name));
      if (const Value given = run_.heap().find(source_, key); given.is_present()) {
        store_item(run_, used_, key, Value::none());
        load_tensor(module, expect<Str>(name), tensor, given);
      } else if (text_of(name) == "num_batches_tracked") {
        language::unsupported("loading a state without num_batches_tracked");
      } else {
        missing_.emplace_back(key);
      }
    }
    for (const auto& [name, child] : items_of(run_, table_of(run_, module, kSubmodules))) {
      if (!child.is_none()) {
        load(child, prefix + text_of(name) + ".");
      }
    }
  }

  Value report(bool strict) {
    static Class& result = language::define_named_tuple("torch.nn.modules.module._IncompatibleKeys",
                                                        {"missing_keys", "unexpected_keys"});
    Values unexpected = collect(run_, source_);
    std::erase_if(unexpected, [&](Value key) { return contains(run_, used_, key); });
    if (!strict && !unexpected.empty()) {
      language::unsupported("loading a state with unexpected keys");  // PyTorch reorders them.
    }
    if (failed_ || (strict && missing_.size() + unexpected.size() > 0)) {
      raise(Error::kRuntimeError, "errors in loading the state_dict");
    }
    return run_.make<Tuple>(result, Values{run_.list(missing_), run_.list()});
  }

 private:
  void load_tensor(Value module, Str& name, Value tensor, Value given) {
    if (!is_tensor(given) || !equal(run_, get(run_, tensor, "shape"), get(run_, given, "shape"))) {
      if (length(run_, get(run_, tensor, "shape")) == 0) {
        language::unsupported("loading another shape into a 0-dim tensor");
      }
      failed_ = true;
    } else if (!assign_) {
      without_grad(run_, [&] { return call_on(run_, tensor, "copy_", {given}); });
    } else if (!is_parameter(run_, tensor)) {
      set_attribute(run_, module, name, given);
    } else {
      const Value trains = get(run_, tensor, "requires_grad");
      set_attribute(run_, module, name,
                    is_parameter(run_, given) ? call_on(run_, given, "requires_grad_", {trains})
                                              : call_torch(run_, "nn.Parameter", {given, trains}));
    }
  }

  Run& run_;
  Dict& source_;
  bool assign_;
  Dict& used_;
  Values missing_;
  bool failed_ = false;
};

Value load_state_dict(Run& run, const Args& args) {
  const auto [self, source, strict, assign] =
      args.bind({"self", "state_dict", "strict?", "assign?"});
  Loader loader(run, expect<Dict>(source), flag(run, assign, false));
  loader.load(self, "");
  return loader.report(flag(run, strict, true));
}

}  // namespace

void define_state_methods(ClassBuilder& module) {
  for (const char* dtype : {"float", "double", "half", "bfloat16"}) {
    module.method(dtype, taking(1, [dtype](Run& run, const Args& args) {
                    return cast_module(run, args[0], {}, torch_member(run, dtype));
                  }));
  }
  for (const Device device : {Device::kCpu, Device::kCuda}) {
    module.method(name_of(device), taking(1, [device](Run& run, const Args& args) {
                    return cast_module(run, args[0], device_value(device), {});
                  }));
  }
  module.method("_apply", apply_to_tensors)
      .method("to", move_module)
      .method("state_dict", state_dict)
      .method("load_state_dict", load_state_dict);
}

}  // namespace lockstep::reference::nn
