// Tensor subclasses: wrappers with `__torch_dispatch__`, and others with `__torch_function__`.

#include "core/text.h"
#include "fuzz/generator/parts.h"
#include "fuzz/generator/wrapper_source.h"

namespace lockstep::fuzz {
namespace {

using Second = WrapperDesign::Second;

bool is_wrapper(const Operand& tensor) { return tensor.is_wrapper; }

/// A wrapper's inner tensor must have no history of its own.
bool is_wrappable(const Operand& tensor) {
  return tensor.is_float && !tensor.requires_grad && !tensor.is_wrapper;
}

/// The pattern of the metadata, with `$level` for the number in it.
std::string metadata_pattern(Writer& w) {
  switch (w.random().below(4)) {
    case 0:
      return "$level";
    case 1:
      return "($level, \"row\")";
    case 2: {
      const std::string type = w.fresh("Layout");
      w.import("import collections");
      w.define(type + " = collections.namedtuple(\"" + type + R"(", ["block", "axis"]))");
      return type + "($level, 0)";
    }
    default: {
      const std::string type = w.fresh("Layout");
      w.import("import dataclasses");
      w.define("@dataclasses.dataclass(frozen=True)\nclass " + type + ":\n    block: int");
      return type + "($level)";
    }
  }
}

/// How the number in a wrapper's metadata is read, judged by how the metadata is made.
std::string_view metadata_reader(const std::string& recipe) {
  if (recipe.find("Layout") != std::string::npos) return "$t.meta.block";
  return recipe.find("\"row\"") != std::string::npos ? "$t.meta[0]" : "$t.meta";
}

std::string instance_at(Writer& w, const Variable& type, const std::string& tensor,
                        std::string_view level) {
  const std::string extra = w.chance(0.5) ? "None" : w.literal({2});
  return w.fill(type.recipe, Operand{.name = tensor}, {{"level", level}, {"extra", extra}});
}

std::string new_wrapper(Writer& w, const Variable& type, std::string_view options = "") {
  std::string inner = w.literal(w.shape());
  if (w.opts_for("subclass.nested")) inner = instance_of(w, type, inner);
  return instance_of(w, type, inner) + std::string(options);
}

Variable need_wrapper(Writer& w) {
  if (w.in_function()) return w.need(Kind::kWrapper, make_wrapper);
  if (w.find(Kind::kWrapper).name.empty()) make_wrapper(w);
  return w.find(Kind::kWrapper);
}

void wrapper_input(Writer& w) {
  const Variable type = need_wrapper(w);
  const bool trains = w.opts_for("autograd.leaf_input", 0.4);
  add_input(w, new_wrapper(w, type, trains ? ".requires_grad_()" : ""), "packed boxed");
}

void wrap_argument(Writer& w) {
  const Variable type = w.find(Kind::kWrapper);
  w.require(!type.name.empty());
  const std::string level(w.one_of({"4", "8"}));
  const std::string data = w.literal(w.shape());
  const std::string value = w.let("repacked", instance_at(w, type, data, level));
  pick_argument(w).value = value;
}

void shared_inner(Writer& w) {
  const Variable type = need_wrapper(w);
  const Operand known = w.tensor([](const Operand& t) { return !t.requires_grad; });
  const std::string inner = known.is_wrapper ? known.name + ".payload" : known.name;
  if (known.is_wrapper && w.chance(0.5)) return pass_input(w, inner);
  add_input(w, instance_of(w, type, inner), "packed boxed");
}

void wrap_inside(Writer& w) {
  const Variable type = need_wrapper(w);
  const Operand plain = w.tensor(is_wrappable);
  w.let("repacked", instance_of(w, type, w.chance(0.5) ? plain.name : plain.name + " * 2"));
}

void read_inner(Writer& w) {
  w.use({{"$t.payload", "unpacked"}, {"$t.payload * $c", "unpacked"}, {"$t.twin + $k", "unpacked"}},
        w.tensor([](const Operand& t) { return t.is_wrapper && !t.requires_grad; }));
}

void write_inner(Writer& w) {
  w.use({{"$t.payload.add_($k)"}, {"$t.payload = $t.payload * $k"}},
        w.tensor([](const Operand& t) { return t.is_wrapper && !t.requires_grad && !t.is_view; }));
}

void read_metadata(Writer& w) {
  const Variable type = w.find(Kind::kWrapper);
  const Operand wrapper = w.tensor(is_wrapper);
  if (type.recipe.find("$extra") != std::string::npos && w.chance(0.5)) {
    w.let("adjusted", w.fill("$t * $k if $t.extra is None else $t + $t.extra.sum()", wrapper));
    return;
  }
  w.require(type.recipe.find("$level") != std::string::npos);
  w.let("rescaled", w.fill("$t * " + std::string(metadata_reader(type.recipe)), wrapper));
}

void write_metadata(Writer& w) {
  const Variable type = w.find(Kind::kWrapper);
  if (type.recipe.find("$extra") != std::string::npos && !w.in_function()) {
    const std::string extra = w.literal({2});
    return w.use({{"$t.extra = $extra if $t.extra is None else None"}}, w.tensor(is_wrapper),
                 {{"extra", extra}});
  }
  w.require(type.recipe.ends_with(", $level)"));
  w.use({{"$t.meta = 8"}, {"$t.meta += 1"}}, w.tensor(is_wrapper));
}

constexpr std::string_view kOverrides[] = {
    "if func is torch.Tensor.neg:\n    return args[0].as_subclass(torch.Tensor) * $k\n",
    "if func is torch.Tensor.add:\n    func = torch.Tensor.sub\n",
    "if func is torch.Tensor.mul:\n    args = (args[0], $k)\n",
};

void make_function_subclass(Writer& w) {
  const std::string type = w.fresh("Tagged Traced");
  std::string members;
  if (w.chance(0.6)) {
    members = "@classmethod\ndef __torch_function__(cls, func, types, args=(), kwargs=None):\n" +
              indented(w.fill(w.random().pick(kOverrides))) +
              "    return super().__torch_function__(func, types, args, kwargs or {})\n";
  }
  if (members.empty() || w.chance(0.3)) members = w.fill("gain = $k\n") + members;
  w.define("class " + type + "(torch.Tensor):\n" + indented(members));
  w.declare({.name = type,
             .kind = Kind::kSubclass,
             .is_shared = true,
             .recipe = "$t.as_subclass(" + type + ")"});
}

void function_subclass_input(Writer& w) {
  if (w.find(Kind::kSubclass).name.empty()) make_function_subclass(w);
  const Variable type = w.find(Kind::kSubclass);
  add_input(w, instance_of(w, type, w.literal(w.shape())), "tagged");
}

void convert_inside(Writer& w) {
  const Variable type = w.need(Kind::kSubclass, make_function_subclass);
  w.use({{"$t.as_subclass($Type)", "marked"},
         {"($t + 1).as_subclass($Type) * $k", "marked"},
         {"$t.as_subclass(torch.Tensor)", "plain"}},
        w.tensor([](const Operand& t) { return t.is_float && !t.is_wrapper; }),
        {{"Type", type.name}});
}

void parameter_subclass_input(Writer& w) {
  const std::string type = w.fresh("Sharded");
  w.define(w.fill("class $Type(torch.nn.Parameter):\n    gain = $k", {{"Type", type}}));
  const std::string_view options = w.one_of({"", ", requires_grad=False"});
  add_input(w, type + "(" + w.literal(w.shape()) + std::string(options) + ")", "shard");
}

void branch_on_type(Writer& w) {
  Variable type = w.find(Kind::kWrapper);
  if (type.name.empty()) type = w.find(Kind::kSubclass);
  w.require(!type.name.empty());
  w.use({{"$t + $k if isinstance($t, $Type) else $t * $k", "routed"},
         {"$t + $k if type($t) is torch.Tensor else $t * $k", "routed"},
         {"$t * getattr($t, \"gain\", 1)", "amplified"}},
        w.tensor(is_numeric), {{"Type", type.name}});
}

constexpr Piece kPieces[] = {
    {"subclass.wrapper", "a wrapper subclass as an argument", kInput, wrapper_input, kCore, 3},
    {"subclass.two_tensors", "a wrapper with two inner tensors"},
    {"subclass.optional_tensor", "a wrapper whose second inner tensor may be None"},
    {"subclass.metadata", "metadata in a number, tuple, namedtuple or dataclass"},
    {"subclass.nested", "a wrapper inside a wrapper", kOption, nullptr, kRare},
    {"subclass.parameter", "a wrapper as a Parameter"},
    {"subclass.other_wrapper", "a call with another wrapper", kChange, wrap_argument, kCore, 2},
    {"subclass.shared_inner", "arguments that share an inner tensor", kInput, shared_inner, kRare},
    {"subclass.made_inside", "a wrapper made in compiled code", kBody, wrap_inside, kBreaks, 2},
    {"subclass.read_inner", "reading an inner tensor", kBody, read_inner, kNoTrait, 1.5},
    {"subclass.write_inner", "changing an inner tensor", kBody | kChange, write_inner, kRare},
    {"subclass.read_metadata", "computing with metadata", kBody, read_metadata, kCore, 2},
    {"subclass.write_metadata", "changing metadata, or an optional inner tensor", kBody | kChange,
     write_metadata, kBreaks},
    {"subclass.torch_function", "a subclass that is not a wrapper, often with `__torch_function__`",
     kInput, function_subclass_input, kBreaks | kRare, 3},
    {"subclass.as_subclass", "a change of class in compiled code", kBody, convert_inside, kBreaks},
    {"subclass.parameter_subclass", "a subclass of Parameter", kInput, parameter_subclass_input,
     kRare, 2},
    {"subclass.branch_on_type", "a branch on a tensor's class", kBody, branch_on_type},
};

}  // namespace

void make_wrapper(Writer& w) {
  WrapperDesign design = {.name = w.fresh(w.one_of({"Boxed", "Packed", "Quantized"}))};
  std::string recipe = design.name + "($t";
  if (w.opts_for("subclass.two_tensors")) {
    design.second = Second::kTwin;
    recipe += ", $t + 1";
  } else if (w.opts_for("subclass.optional_tensor")) {
    design.second = Second::kOptional;
    recipe += ", $extra";
  }
  design.has_metadata = w.opts_for("subclass.metadata", 0.8);
  if (design.has_metadata) recipe += ", " + metadata_pattern(w);

  for (const std::string_view line : core::split_lines(kWrapperImports)) w.import(line);
  if (design.has_metadata || design.second == Second::kOptional) {
    w.import("from torch.utils._pytree import tree_leaves");
  }
  w.define(wrapper_source(design));
  w.declare(
      {.name = design.name, .kind = Kind::kWrapper, .is_shared = true, .recipe = recipe + ")"});
}

/// All wrappers of one call have the same metadata: a result takes that of its first operand, and
/// a compiler is free to reorder operands.
std::string instance_of(Writer& w, const Variable& type, const std::string& tensor) {
  return instance_at(w, type, tensor, "4");
}

Family subclass_family() { return {{"subclass", "subclasses of Tensor"}, kPieces}; }

}  // namespace lockstep::fuzz
