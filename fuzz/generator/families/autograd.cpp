// Gradients, grad modes and custom Functions.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

bool is_trainable(const Operand& tensor) { return tensor.requires_grad && tensor.is_leaf; }

std::string trainable(Writer& w) {
  if (w.policy().wrap.empty()) return w.literal(w.shape(), "requires_grad=True");
  return w.wrapped(w.literal(w.shape())) + ".requires_grad_()";
}

void leaf_input(Writer& w) { add_input(w, trainable(w), "weights latent"); }

void derived_input(Writer& w) {
  const Operand leaf = w.operand(w.let("source origin", trainable(w)));
  add_input(w, w.fill(w.one_of({"$t * $k", "$t.clone()", "($t + 1)[:]"}), leaf), "derived");
}

void derive_argument(Writer& w) {
  Argument& argument = pick_argument(w);
  const Operand old = w.operand(argument.value);
  const std::string_view pattern = !old.requires_grad ? "$t.clone().requires_grad_()"
                                   : old.is_leaf      ? w.one_of({"$t * 1", "$t.detach()"})
                                                      : "$t.detach().requires_grad_()";
  argument.value = w.let("variant", w.fill(pattern, old));
}

void grad_mode_block(Writer& w) {
  const std::string_view header =
      w.one_of({"with torch.no_grad():", "with torch.no_grad():", "with torch.enable_grad():",
                "with torch.set_grad_enabled(False):"});
  w.block(std::string(header), [&] { w.steps(kBody, w.random().between(1, 2)); });
}

void call_without_grad(Writer& w) { w.call().context = "with torch.no_grad():"; }

void update_without_grad(Writer& w) {
  const Operand target = w.tensor(requires_grad);
  w.block("with torch.no_grad():",
          [&] { w.use({{"$t.sub_($other)"}, {"$t.mul_($k)"}, {"$t[$row] = $k", "", 1}}, target); });
}

void detach(Writer& w) {
  w.use({{"$t.detach()", "frozen detached"},
         {"$t.data", "raw"},
         {"$t.detach() * $t", "product"},
         {"$t.detach().clone()", "snapshot"}},
        differentiable(w));
}

void change_requires_grad(Writer& w) {
  const Operand tensor = w.tensor(is_float);
  if (!tensor.is_leaf) return w.use({{"$t.detach_()"}}, tensor);
  w.use({{"$t.requires_grad_($flag)"}, {"$t.requires_grad = $flag"}}, tensor,
        {{"flag", tensor.requires_grad ? "False" : "True"}});
}

struct FunctionDesign {
  std::string_view names;
  std::string_view forward;
  std::string_view backward;
  bool has_two_results = false;
};

constexpr FunctionDesign kFunctions[] = {
    {"Square", "ctx.save_for_backward(value)\nreturn value * value",
     "value, = ctx.saved_tensors\nreturn grad * value * $k"},
    {"Boost", "ctx.factor = $k\nreturn value + 1", "return grad * ctx.factor"},
    {"ReverseGradient", "return value.view_as(value)", "return -grad"},
    {"ScaleGradient", "return value", "return grad * $k"},
    {"StopGradient", "return value * $k", "return None"},
    {"AddInPlace", "ctx.mark_dirty(value)\nreturn value.add_($k)", "return grad * $k"},
    {"KeepResult", "doubled = value * 2\nctx.save_for_backward(doubled)\nreturn doubled",
     "return grad * ctx.saved_tensors[0]"},
    {"WithSide", "side = value + $k\nctx.mark_non_differentiable(side)\nreturn value * 2, side",
     "return grad * $k", true},
    {"Fork", "return value * $k, value + 1", "return grad + other_grad * $k", true},
};

void custom_function(Writer& w) {
  const Operand input = w.chance(0.8) ? differentiable(w) : w.tensor(is_float);
  const FunctionDesign& design = w.random().pick(kFunctions);
  const std::string type = w.fresh(design.names);
  std::string forward = w.fill(design.forward);
  std::string backward = w.fill(design.backward);
  if (const std::string log = w.find(Kind::kList).name; !log.empty() && w.chance(0.3)) {
    forward = log + ".append(value + 1)\n" + forward;
  }
  w.define("class " + type + "(torch.autograd.Function):\n" +
           "    @staticmethod\n    def forward(ctx, value):\n" + indented(forward, 2) +
           "    @staticmethod\n    def backward(ctx, grad" +
           (design.has_two_results ? ", other_grad" : "") + "):\n" + indented(backward, 2));
  const std::string applied = type + ".apply(" + input.name + ")";
  if (!design.has_two_results) {
    w.let("applied", applied);
    return;
  }
  const std::string main = w.fresh("main");
  const std::string side = w.fresh("aside");
  w.say(main + ", " + side + " = " + applied);
  for (const std::string& part : {main, side}) w.declare({.name = part, .is_local = true});
}

void make_parameter(Writer& w) {
  w.use({{"torch.nn.Parameter($t.detach() * $k)", "new_weight"},
         {"torch.nn.Parameter($t.detach())", "new_weight"},
         {"torch.nn.Parameter($t + 1, requires_grad=False)", "fixed_weight"}},
        w.tensor(is_float));
}

void use_grad(Writer& w) {
  const Operand leaf = w.tensor(is_trainable);
  if (w.in_function() && w.chance(0.5)) {
    w.let("momentum", w.fill("$t * 1 if $t.grad is None else $t.grad * $k", leaf));
    return;
  }
  w.use({{"$t.grad = None"},
         {"$t.grad = torch.ones_like($t)"},
         {"$t.grad = $tensor.detach()"},
         {"if $t.grad is not None:\n    $t.grad.mul_($k)"}},
        leaf);
}

void retain_grad(Writer& w) {
  const auto is_derived_input = [](const Operand& t) { return !t.is_leaf && !t.is_local; };
  w.use({{"$t.retain_grad()"}}, w.tensor(is_derived_input));
}

void backward_inside(Writer& w) {
  const Operand tensor = differentiable(w);
  w.use({{"($t * $other).sum().backward(retain_graph=True)"},
         {"torch.autograd.grad(($t * $t).sum(), $t)[0]", "gradient"}},
        tensor);
}

void optimizer_step(Writer& w) {
  write_backward(w);
  const Operand leaf = w.tensor(is_trainable);
  w.say(w.fill("with torch.no_grad():\n    $t -= $t.grad * 0.25", leaf));
}

void backward_twice(Writer& w) {
  w.require(w.call().results.size() == 1);
  w.use({{"$t.sum().backward(retain_graph=True)\n$t.sum().backward(retain_graph=True)"}},
        pick_result(w, requires_grad));
}

void gradient_by_result(Writer& w) {
  const Operand early = pick_result(w, requires_grad);
  const Operand late = pick_result(w, [&](const Operand& t) { return t.name != early.name; });
  w.let("sensitivity", w.fill("torch.autograd.grad($t.sum(), $early, retain_graph=True)[0]", late,
                              {{"early", early.name}}));
}

constexpr Piece kPieces[] = {
    {"autograd.leaf_input", "an argument that requires grad", kInput, leaf_input, kCore, 4},
    {"autograd.backward", "backward after the call", kOption, nullptr, kAlways},
    {"autograd.derived_input", "an argument with a history", kInput, derived_input, kNoTrait, 3},
    {"autograd.other_history", "a call with another autograd state", kChange, derive_argument},
    {"autograd.grad_mode", "blocks with grad mode on or off", kBody, grad_mode_block, kNests, 2},
    {"autograd.call_without_grad", "a call under `no_grad`", kChange, call_without_grad},
    {"autograd.update", "a write under `no_grad`", kBody, update_without_grad},
    {"autograd.detach", "`detach` and `.data`", kBody, detach},
    {"autograd.requires_grad", "a change of `requires_grad`", kBody | kChange, change_requires_grad,
     kBreaks},
    {"autograd.function", "a custom Function", kBody, custom_function, kBreaks, 1.5},
    {"autograd.new_parameter", "a Parameter made in compiled code", kBody, make_parameter, kBreaks,
     0.7},
    {"autograd.grad_attribute", "reading and assigning `.grad`", kBody | kChange, use_grad},
    {"autograd.retain_grad", "`retain_grad` on an argument", kBody, retain_grad, kRare | kBreaks},
    {"autograd.backward_inside", "backward inside compiled code", kBody, backward_inside,
     kRare | kBreaks},
    {"autograd.optimizer_step", "a gradient step between calls", kChange, optimizer_step},
    {"autograd.unused_output", "backward from only one result", kOption, nullptr, kRare},
    {"autograd.backward_twice", "two backward passes through one call", kAfter, backward_twice,
     kLimit},
    {"autograd.gradient_by_result", "one result differentiated by another", kAfter,
     gradient_by_result, kLimit},
};

}  // namespace

Family autograd_family() {
  return {{"autograd", "gradients, grad modes and custom Functions"}, kPieces};
}

}  // namespace lockstep::fuzz
