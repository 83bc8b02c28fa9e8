#include "reference_engine/nn/torch_calls.h"

namespace lockstep::reference::nn {

Value torch_member(Run& run, std::string_view path) {
  Value found = *run.library().find("torch");
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    found = get_attribute(run, found, name);
  }
  return found;
}

Value call_named(Run& run, Value callable, Positional positional, Named named) {
  std::vector<language::Keyword> keywords;
  for (const auto& [name, value] : named) {
    if (value.is_present()) {
      keywords.push_back({&run.str(name), value});
    }
  }
  return call(run, callable, Args{positional, keywords});
}

Value call_torch(Run& run, std::string_view path, Positional positional, Named named) {
  return call_named(run, torch_member(run, path), positional, named);
}

Value call_on(Run& run, Value self, const char* method, Positional positional, Named named) {
  return call_named(run, get(run, self, method), positional, named);
}

Value get(Run& run, Value owner, const char* name) { return get_attribute(run, owner, name); }

void set(Run& run, Value owner, const char* name, Value value) {
  set_attribute(run, owner, run.str(name), value);
}

bool is_wrapper_subclass(Run& run, Value value) {
  return find_member(run, type_of(value), "__tensor_flatten__").is_present() &&
         find_member(run, type_of(value), "__tensor_unflatten__").is_present();
}

bool flag(Run& run, Value given, bool fallback) {
  return given.is_absent() ? fallback : truth(run, given);
}

Value without_grad(Run& run, const std::function<Value()>& body) {
  const ScopedValue no_grad(runtime_of(run).modes.grad_enabled, false);
  return body();
}

void clear_gradient(Run& run, Value parameter, bool set_to_none) {
  const Value gradient = get(run, parameter, "grad");
  if (gradient.is_none()) {
    return;
  }
  if (set_to_none) {
    return set(run, parameter, "grad", Value::none());
  }
  if (get(run, gradient, "grad_fn").is_none()) {
    call_on(run, gradient, "requires_grad_", {Value::boolean(false)});
  } else {
    call_on(run, gradient, "detach_");
  }
  call_on(run, gradient, "zero_");
}

}  // namespace lockstep::reference::nn
