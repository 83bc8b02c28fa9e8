// Hooks on modules and tensors. A hook's body is written by the other pieces.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

/// Defines a hook as a function, a closure or a partial, and returns the expression for it.
std::string write_hook(Writer& w, std::string_view names, const std::vector<Argument>& parameters,
                       const Action& write_body) {
  std::string name = w.fresh(names);
  const bool is_closure = w.opts_for("hooks.closure", 0.4);
  const bool is_partial = !is_closure && w.opts_for("hooks.partial", 0.4);
  std::vector<Argument> visible = parameters;
  if (is_closure || is_partial) visible.push_back({w.fresh("amount"), w.fill("$k"), Kind::kNumber});
  const std::string body = w.body(visible, write_body);
  const Argument& extra = visible.back();
  if (is_closure) {
    w.define(definition("make_" + name, {extra},
                        indented(definition(name, parameters, body) + "return " + name)));
    return "make_" + name + "(" + extra.value + ")";
  }
  w.define(definition(name, visible, body));
  if (!is_partial) return name;
  w.import("import functools");
  return "functools.partial(" + name + ", " + extra.parameter + "=" + extra.value + ")";
}

void register_hook(Writer& w, const std::string& registration) {
  if (w.opts_for("hooks.removal", 0.8)) {
    w.let("handle", registration, Kind::kHandle);
  } else {
    w.say(registration);
  }
}

/// Statements, and a `return` of the replacement unless the hook only looks or stores.
void transform_or_observe(Writer& w, const std::string& tensor, std::string_view pattern) {
  const bool wrote = w.steps(kBody, w.random().between(0, 2));
  if (wrote && w.unused_locals().empty() && w.chance(0.6)) return;
  w.write(w.fill(pattern, {{"value", conclusion(w, w.operand(tensor))}}));
}

std::string first_of(Writer& w, std::string_view names, std::string_view tuple) {
  return w.let(names, std::string(tuple) + "[0]");
}

void add_forward_hook(Writer& w, const std::string& layer) {
  const std::string sample = w.literal(w.shape());
  const std::string hook = write_hook(w, "after_forward on_output",
                                      {{"module", layer, Kind::kModule},
                                       {"args", "(" + sample + ",)", Kind::kOther},
                                       {"output", layer + ".forward(" + sample + ")"}},
                                      [&] { transform_or_observe(w, "output", "return $value"); });
  const std::string_view options = w.one_of({"", "", "", ", prepend=True", ", always_call=True"});
  register_hook(w, layer + ".register_forward_hook(" + hook + std::string(options) + ")");
}

void add_pre_hook(Writer& w, const std::string& layer) {
  const std::string hook = write_hook(
      w, "before_forward on_input",
      {{"module", layer, Kind::kModule}, {"args", "(" + w.literal(w.shape()) + ",)", Kind::kOther}},
      [&] {
        const std::string incoming = first_of(w, "incoming", "args");
        w.tensor([&](const Operand& tensor) { return tensor.name == incoming; });
        transform_or_observe(w, incoming, "return ($value,)");
      });
  register_hook(w, layer + ".register_forward_pre_hook(" + hook + ")");
}

/// A statement that keeps `value` somewhere, or nothing. Backward hooks do no more than this and
/// arithmetic: when they run, against each other and against the rest of backward, is free.
std::string stash(Writer& w, const std::string& value) {
  if (w.chance(0.5)) return {};
  const std::string seen = share(w, "seen_gradients", "[]", Kind::kOther);
  return "    " + seen + ".append(" + value + ".clone())\n";
}

void add_backward_hook(Writer& w, const std::string& layer) {
  const std::string name = w.fresh("on_backward");
  const bool is_pre_hook = w.chance(0.5);
  const std::string stored = stash(w, "grad_output[0]");
  w.define(w.fill(is_pre_hook ? "def $name(module, grad_output):\n$stored"
                                "    return (grad_output[0] * $k,)"
                              : "def $name(module, grad_input, grad_output):\n$stored"
                                "    return tuple(g if g is None else g * $k for g in grad_input)",
                  {{"name", name}, {"stored", stored}}));
  register_hook(
      w, layer + ".register_full_backward_" + (is_pre_hook ? "pre_hook(" : "hook(") + name + ")");
}

/// The hook is there from the start, and the function calls its module.
template <void (*kAdd)(Writer&, const std::string&)>
void hooked_layer(Writer& w) {
  const std::string layer = need_layer(w);
  w.at_top([&] { kAdd(w, layer); });
  call_layer(w, layer);
}

std::string gradient_hook(Writer& w) {
  const std::string stored = stash(w, "grad");
  if (stored.empty()) return w.fill(w.one_of({"lambda grad: grad * $k", "lambda grad: grad + $k"}));
  std::string name = w.fresh("on_gradient");
  w.define("def " + name + "(grad):\n" + stored +
           (w.chance(0.5) ? w.fill("    return grad * $k") : ""));
  return name;
}

void tensor_hook(Writer& w) {
  const Operand tensor = differentiable(w);
  const std::string hook = gradient_hook(w);
  w.say(tensor.name + ".register_hook(" + hook + ")");
}

void accumulation_hook(Writer& w) {
  const Operand leaf = w.tensor([](const Operand& t) { return t.requires_grad && t.is_leaf; });
  const std::string name = w.fresh("after_accumulation");
  w.define(w.fill("def $name(leaf):\n    leaf.grad.mul_($k)", {{"name", name}}));
  w.say(leaf.name + ".register_post_accumulate_grad_hook(" + name + ")");
}

void remove_hook(Writer& w) { w.say(w.pick(Kind::kHandle) + ".remove()"); }

void hook_inside(Writer& w) {
  const std::size_t variables_before = w.draft().variables.size();
  const std::string layer = need_layer(w);
  // On a layer that has been compiled without hooks, one that stays is "hooks.late" to the next
  // call.
  const bool is_new_layer = w.draft().variables.size() > variables_before;
  const bool may_stay = is_new_layer || allows_limits(w.policy());
  const std::string registration =
      w.fill(w.one_of({"$layer.register_forward_hook(lambda module, args, output: output * $k)",
                       "$layer.register_forward_pre_hook(lambda module, args: (args[0] + $k,))"}),
             {{"layer", layer}});
  if (w.chance(0.3) && may_stay) {
    w.say(registration);
    return call_layer(w, layer);
  }
  const std::string handle = w.fresh("temporary");
  w.say(handle + " = " + registration);
  call_layer(w, layer);
  w.say(handle + ".remove()");
}

/// Such a hook runs outside the compiled `forward`, and may be compiled by itself.
void hook_on_compiled_module(Writer& w) {
  const std::string model = w.find(Kind::kModule, [](auto name) { return name == "model"; }).name;
  w.require(!model.empty());
  const bool is_pre_hook = w.chance(0.5);
  std::vector<Argument> parameters = {{"module", model, Kind::kModule},
                                      {"args", "()", Kind::kOther}};
  if (!is_pre_hook) parameters.push_back({"output", "None", Kind::kOther});
  const std::string hook = write_hook(w, "around_model", parameters, [&] {
    w.steps(kBody, w.random().between(1, 2));
    w.require(w.unused_locals().empty());
  });
  register_hook(w,
                model + ".register_forward_" + (is_pre_hook ? "pre_hook(" : "hook(") + hook + ")");
}

/// The hook takes itself out on its first call.
void one_shot_hook(Writer& w) {
  const std::string layer = need_layer(w);
  const std::string name = w.fresh("only_once");
  const std::string handle = w.fresh("once_handle");
  w.define(w.fill("def $name(module, args, output):\n    $handle.remove()\n    return output * $k",
                  {{"name", name}, {"handle", handle}}));
  w.at_top([&] { w.say(handle + " = " + layer + ".register_forward_hook(" + name + ")"); });
  call_layer(w, layer);
}

void late_hook(Writer& w) {
  w.require(!w.call().results.empty());
  add_forward_hook(w, need_layer(w));
}

void global_hook(Writer& w) {
  const std::string layer = need_layer(w);
  w.at_top([&] {
    w.say(
        w.fill("torch.nn.modules.module.register_module_forward_pre_hook("
               "lambda module, args: (args[0] + $k, *args[1:]))"));
  });
  call_layer(w, layer);
}

constexpr Piece kPieces[] = {
    {"hooks.forward", "a forward hook", kBody, hooked_layer<add_forward_hook>, kCore | kNests, 2},
    {"hooks.pre_forward", "a forward pre-hook", kBody, hooked_layer<add_pre_hook>, kNests, 2},
    {"hooks.backward", "a module's backward hook or pre-hook", kBody,
     hooked_layer<add_backward_hook>, kNests | kBreaks},
    {"hooks.tensor", "a hook on a tensor's gradient", kBody | kChange | kAfter | kSetup,
     tensor_hook, kCore | kBreaks, 2},
    {"hooks.accumulation", "a hook after a gradient is accumulated", kBody | kSetup,
     accumulation_hook, kRare | kBreaks},
    {"hooks.compiled_module", "a hook on the module that is compiled", kSetup,
     hook_on_compiled_module, kBreaks, 2},
    {"hooks.one_shot", "a hook that removes itself", kBody, one_shot_hook,
     kNests | kBreaks | kRare},
    {"hooks.closure", "a hook that is a closure"},
    {"hooks.partial", "a hook that is a `functools.partial`"},
    {"hooks.removal", "a hook is removed", kBody | kChange, remove_hook, kBreaks, 2},
    {"hooks.registered_inside", "a module hook registered in compiled code", kBody, hook_inside,
     kNests | kBreaks},
    {"hooks.late", "a module hook added after the first call", kChange, late_hook, kLimit},
    {"hooks.global", "a hook on all modules", kBody, global_hook, kLimit | kNests},
};

}  // namespace

Family hooks_family() { return {{"hooks", "hooks on modules and tensors"}, kPieces}; }

}  // namespace lockstep::fuzz
