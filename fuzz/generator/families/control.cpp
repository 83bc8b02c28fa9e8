// Branches, loops, helpers, graph breaks, exceptions and the compiler's options.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

/// Either a choice of value, or statements that run only if the condition holds.
void branch(Writer& w, const std::string& condition) {
  if (w.chance(0.25)) return w.block("if " + condition + ":", [&] { w.steps(kBody); });
  w.let("chosen routed", w.fill("$t + $k if $condition else $t * $k", {{"condition", condition}}));
}

void branch_on(Writer& w, std::initializer_list<std::string_view> conditions) {
  const Operand subject = w.tensor();
  branch(w, w.fill(w.one_of(conditions), subject));
}

void branch_on_autograd(Writer& w) {
  branch_on(w, {"$t.grad_fn is None", "$t.grad_fn", "$t.requires_grad", "$t.is_leaf",
                "torch.is_grad_enabled()", "isinstance($t, torch.nn.Parameter)"});
}

void branch_on_identity(Writer& w) { branch_on(w, {"$t is $tensor", "$t is not $tensor"}); }

void branch_on_shape(Writer& w) {
  branch_on(w, {"$t.shape[0] > $rows", "$t.dim() == 2", "$t.numel() % 2 == 0",
                "$t.shape == $tensor.shape", "$t.dtype == torch.float32"});
}

/// The layout of an intermediate is the compiler's to choose.
void branch_on_layout(Writer& w) {
  const Operand subject = w.tensor([](const Operand& t) { return !t.is_local && t.rank() > 0; });
  branch(w, w.fill(w.one_of({"$t.is_contiguous()", "$t.stride(-1) == 1", "$t.storage_offset() > 0",
                             "$t._base is None"}),
                   subject));
}

void branch_on_data(Writer& w) { branch_on(w, {"$t.sum() > 0", "$t.sum().item() > $k"}); }

void branch_on_flag(Writer& w) {
  if (!w.in_function()) {
    const std::string place = w.find(Kind::kFlag).name;
    if (!place.empty()) return w.say(place + " = not " + place);
    std::string& value = pick_argument(w, Kind::kFlag).value;
    value = value == "True" ? "False" : "True";
    return;
  }
  const std::string known = w.find(Kind::kFlag).name;
  branch(w, known.empty() ? w.add_parameter("enabled", "True", Kind::kFlag) : known);
}

void graph_break(Writer& w) { w.say("torch._dynamo.graph_break()"); }

void loop(Writer& w) {
  w.block("for _ in range(2):", [&] {
    const std::size_t unused = w.unused_locals().size();
    w.steps(kBody);
    w.require(w.unused_locals().size() <= unused);
  });
}

void write_helper(Writer& w, std::string_view names, std::string_view decorator) {
  const Operand input = w.tensor(is_float);
  const std::string name = w.fresh(names);
  const std::vector<Argument> parameters = {{w.fresh("value operand"), input.name}};
  const bool is_closure = decorator.empty() && w.chance(0.4);
  const std::string body =
      w.body(parameters, [&] { write_transform(w, parameters[0].parameter); }, is_closure);
  const std::string text = std::string(decorator) + definition(name, parameters, body);
  if (is_closure) {
    w.say(text.substr(0, text.size() - 1));
  } else {
    w.define(text);
  }
  w.let("prepared refined", name + "(" + input.name + ")");
}

void helper(Writer& w) { write_helper(w, "prepare refine", ""); }
void disabled_helper(Writer& w) { write_helper(w, "run_eagerly", "@torch.compiler.disable\n"); }
void compiled_helper(Writer& w) { write_helper(w, "inner_step", "@torch.compile\n"); }

void caught_exception(Writer& w) {
  const Operand subject = w.tensor(is_numeric);
  const std::string name = w.fresh("recovered");
  const std::string_view failing = w.one_of({
      ("    if $t.dim() < 3:\n        raise ValueError(\"too flat\")\n    $name = $t\n"
       "except ValueError:\n"),
      "    $name = $t.missing\nexcept AttributeError:\n",
      "    $name = $t[99]\nexcept IndexError:\n",
      "    $name = $t.view(-1, 97)\nexcept RuntimeError:\n",
      "    $name = {}[\"key\"]\nexcept KeyError:\n",
  });
  w.say(w.fill("try:\n" + std::string(failing) + "    $name = $t * $k", subject, {{"name", name}}));
  w.declare({.name = name, .is_local = true});
}

/// The effects before it must have happened when the caller catches it.
void escaping_exception(Writer& w) {
  const std::string flag = w.add_parameter("give_up", "False", Kind::kFlag);
  w.say("if " + flag + ":\n    raise ValueError(\"gave up\")");
  if (w.call().raises.empty()) w.call().raises = "ValueError";
}

/// The operator is there only for its check, which a later call fails.
void failing_operator(Writer& w) {
  const Operand table = w.tensor([](const Operand& t) { return t.rank() > 0 && !t.is_wrapper; });
  const std::string rows = share(w, "rows", "torch.tensor([0], device=DEVICE)", Kind::kOther);
  w.say(w.fill("$t.index_select(0, $index)", table, {{"index", rows}}));
  w.call().raises = "(IndexError, RuntimeError, ValueError)";
}

void spoil_index(Writer& w) {
  const std::string rows = w.find(Kind::kOther, [](auto name) { return name == "rows"; }).name;
  w.require(!rows.empty());
  w.say(rows + ".fill_(99)");
}

void checked_index(Writer& w) { (w.in_function() ? failing_operator : spoil_index)(w); }

void generator(Writer& w) {
  const std::string name = w.fresh("stages");
  const std::string log = w.find(Kind::kList).name;
  w.define(
      w.fill("def $name(value):\n    yield value + $k\n$effect    yield value * $k",
             {{"name", name}, {"effect", log.empty() ? "" : "    " + log + ".append(value)\n"}}));
  w.use({{"sum($name($t))", "pooled"}, {"next($name($t))", "earliest"}}, w.tensor(is_float),
        {{"name", name}});
}

constexpr Piece kPieces[] = {
    {"control.graph_break", "a graph break", kBody, graph_break, kCore | kBreaks, 2},
    {"control.branch_on_autograd", "a branch on `grad_fn` or grad mode", kBody, branch_on_autograd},
    {"control.branch_on_identity", "a branch on `is`", kBody, branch_on_identity},
    {"control.branch_on_shape", "a branch on sizes or dtype", kBody, branch_on_shape},
    {"control.branch_on_layout", "a branch on strides or on being a view", kBody, branch_on_layout,
     kRare | kBreaks},
    {"control.branch_on_data", "a branch on values", kBody, branch_on_data, kJumps | kBreaks, 0.5},
    {"control.flag", "a branch on a flag", kBody | kChange, branch_on_flag, kCore},
    {"control.loop", "a loop", kBody, loop, kNests},
    {"control.helper", "a helper function or closure", kBody, helper, kNests},
    {"control.disable", "a helper that is not compiled", kBody, disabled_helper, kNests | kBreaks},
    {"control.nested_compile", "a helper that is compiled too", kBody, compiled_helper,
     kNests | kRare},
    {"control.caught_exception", "an exception caught in compiled code", kBody, caught_exception,
     kBreaks | kRare},
    {"control.escaping_exception", "an exception that the caller catches", kBody,
     escaping_exception, kBreaks | kRare},
    {"control.unused_check", "an unused operator that raises on its data", kBody | kChange,
     checked_index, kLimit},
    {"control.generator", "a generator", kBody, generator, kRare},
    {"control.fullgraph", "`fullgraph=True`"},
    {"control.dynamic", "`dynamic=True`"},
};

}  // namespace

Family control_family() {
  return {{"control", "branches, graph breaks, exceptions and options"}, kPieces};
}

}  // namespace lockstep::fuzz
