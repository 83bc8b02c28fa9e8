// Reading, setting and deleting attributes, globals and closure variables.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

bool is_member(std::string_view place) { return place.find('.') != std::string_view::npos; }
std::string owner_of(const std::string& place) { return place.substr(0, place.rfind('.')); }
std::string member_of(const std::string& place) { return place.substr(place.rfind('.') + 1); }

bool is_held_tensor(const Operand& tensor) { return is_member(tensor.name); }
bool is_held_parameter(const Operand& tensor) {
  return is_held_tensor(tensor) && tensor.is_parameter;
}

std::string need_owner(Writer& w) {
  if (const std::string module = w.find(Kind::kModule).name; !module.empty() && w.chance(0.6)) {
    return module;
  }
  return w.need(Kind::kObject, make_object).name;
}

/// Every way to assign an attribute is its own path through a compiler.
void assign(Writer& w, const std::string& place, const std::string& value) {
  std::string_view pattern = "$owner.$member = $value";
  if (w.opts_for("setattr.instance_dict", 0.4)) {
    pattern =
        w.one_of({"$owner.__dict__[\"$member\"] = $value", "$owner.__dict__.update($member=$value)",
                  "object.__setattr__($owner, \"$member\", $value)"});
  } else if (w.chance(0.15)) {
    pattern = "setattr($owner, \"$member\", $value)";
  }
  w.say(w.fill(pattern,
               {{"owner", owner_of(place)}, {"member", member_of(place)}, {"value", value}}));
}

void use_layer(Writer& w) { call_layer(w, need_layer(w)); }

void store_tensor(Writer& w) {
  const std::string owner = need_owner(w);
  const std::string member(w.one_of({"cache", "last", "total"}));
  assign(w, owner + "." + member,
         w.fill(w.one_of({"$t", "$t * $c", "$t.detach()", "$t + $other"})));
  w.declare_member(owner, member, Kind::kTensor);
}

void rebind_tensor(Writer& w) {
  const Operand held =
      w.tensor([](const Operand& t) { return is_held_tensor(t) && !t.is_parameter; });
  assign(w, held.name, w.fill(w.one_of({"$t + $other", "$t * $k", "$tensor", "$data"}), held));
}

void change_number(Writer& w) {
  if (w.in_function() && w.find(Kind::kNumber, is_member).name.empty()) need_owner(w);
  const std::string place = w.find(Kind::kNumber, is_member).name;
  w.require(!place.empty());
  if (w.chance(0.5)) {
    w.say(w.fill("$place += $k", {{"place", place}}));
  } else {
    assign(w, place, std::string(w.one_of({"0", "1", "7", "0.5"})));
  }
  if (w.in_function() && w.chance(0.6)) w.let("scaled", w.fill("$t * $place", {{"place", place}}));
}

void replace_parameter(Writer& w) {
  if (w.in_function()) need_module(w);
  const Operand held = w.tensor(is_held_parameter);
  const std::string value = new_parameter(w, held.sizes);
  // Made outside, as by a library that shards or offloads.
  assign(w, held.name, w.in_function() ? share(w, "spare", value, Kind::kTensor) : value);
}

void tie(Writer& w) {
  if (w.in_function()) need_module(w);
  const Operand kept = w.tensor([](const Operand& t) { return t.is_parameter; });
  const Operand replaced =
      w.tensor([&](const Operand& t) { return is_held_parameter(t) && t.name != kept.name; });
  assign(w, replaced.name, kept.name);
}

/// A name moves between a module's tables of parameters and buffers, and its plain attributes.
void change_slot(Writer& w) {
  const std::string module = need_module(w);
  const Operand held = w.tensor([&](const Operand& t) { return owner_of(t.name) == module; });
  const std::string kept = w.let("kept", held.name);
  w.say("del " + held.name);
  w.use({{"$module.$member = $t * $k"},
         {"$module.$member = $t"},
         {"$module.register_buffer(\"$member\", $t.detach())"}},
        w.operand(kept), {{"module", module}, {"member", member_of(held.name)}});
}

void register_member(Writer& w) {
  const std::string module = need_module(w);
  w.say(w.fill(w.one_of({"$module.register_buffer(\"extra\", $t.detach() + 1)",
                         "$module.register_buffer(\"extra\", $t.detach(), persistent=False)"}),
               {{"module", module}}));
  w.declare_member(module, "extra", Kind::kTensor);
}

/// An attribute that may be absent is read here, and set or deleted here or between calls.
void optional_attribute(Writer& w) {
  const std::string owner = w.chance(0.25) ? w.tensor().name : need_owner(w);
  if (!w.in_function() || w.chance(0.5)) {
    const std::string_view pattern =
        w.one_of({"$owner.bonus = $k", "if hasattr($owner, \"bonus\"):\n    del $owner.bonus",
                  "$owner.bonus = $k\ndelattr($owner, \"bonus\")"});
    w.say(w.fill(pattern, {{"owner", owner}}));
  }
  if (!w.in_function()) return;
  w.use({{"$t + getattr($owner, \"bonus\", 0)", "boosted"},
         {"$t * $k if hasattr($owner, \"bonus\") else $t + 1", "boosted"}},
        w.tensor(is_numeric), {{"owner", owner}});
}

void delete_member(Writer& w) {
  const Operand held = w.tensor(is_held_tensor);
  const std::string kept = w.let("kept", held.name);
  w.say("del " + held.name);
  // Without it a second call would fail.
  if (w.chance(0.7)) assign(w, held.name, kept);
}

void tensor_attribute(Writer& w) {
  const Operand owner = w.tensor();
  if (w.chance(0.5)) {
    w.say(w.fill("$t.note = $k", owner));
    w.declare_member(owner.name, "note", Kind::kNumber);
  } else {
    w.say(w.fill("$t.partner = $tensor * $k", owner));
    w.declare_member(owner.name, "partner", Kind::kTensor);
  }
}

void replace_submodule(Writer& w) {
  const std::string place = w.find(Kind::kFunction, is_member).name;
  w.require(!place.empty());
  if (w.in_function() && w.chance(0.7)) {
    w.let("activated", place + "(" + w.tensor(is_float).name + ")");
    return;
  }
  const std::string value = w.rounds() ? "torch.nn.Sigmoid()" : "torch.nn.Hardtanh()";
  assign(w, place, w.in_function() ? share(w, "spare_act", value, Kind::kOther) : value);
}

void replace_forward(Writer& w) {
  const std::string_view pattern =
      w.one_of({"$layer.forward = lambda value: value * $k",
                "type($layer).forward = lambda self, value: value + $k"});
  w.say(w.fill(pattern, {{"layer", need_layer(w)}}));
}

void switch_mode(Writer& w) {
  const std::string module = need_module(w);
  w.say(module + std::string(w.one_of({".eval()", ".train(False)", ".requires_grad_(False)"})));
}

void global_variable(Writer& w) {
  const auto is_global = [](std::string_view name) { return name.starts_with("calls"); };
  std::string name = w.find(Kind::kNumber, is_global).name;
  if (!w.in_function()) {
    w.require(!name.empty());
    return w.say(name + " = 7");
  }
  w.require(name.empty());  // a declaration must come before every use
  name = share(w, "calls", "1", Kind::kNumber);
  w.write("global " + name);
  w.say(w.fill("$name += $k", {{"name", name}}));
  w.let("scaled", w.fill("$t * $name", {{"name", name}}));
}

void closure_variable(Writer& w) {
  const std::string name = w.fresh("accumulate");
  const bool holds_tensor = w.chance(0.5);
  const std::string start = w.fill(holds_tensor ? "$data" : "$k");
  const std::string_view update =
      holds_tensor ? w.one_of({"level = level + value", "level = value"}) : "level += 1";
  w.define(
      w.fill("def make_$name(level):\n    def $name(value):\n        nonlocal level\n"
             "        $update\n        return value * level\n    return $name",
             {{"name", name}, {"update", update}}));
  const std::string function =
      share(w, "accumulator", "make_" + name + "(" + start + ")", Kind::kFunction);
  w.let("accumulated", function + "(" + w.tensor(shaped(w.shape())).name + ")");
}

/// Whole-module operations, which go through the module's tables.
void walk_module(Writer& w) {
  const std::string module = need_module(w);
  w.use({{"$t + sum(p.sum() for p in $module.parameters())", "regularised"},
         {"$t * len(list($module.parameters()))", "scaled"},
         {"$t * len($module._buffers)", "scaled"},
         {"for parameter in $module.parameters():\n    parameter.data.mul_(2)"},
         {"for buffer in $module.buffers():\n    buffer.add_($k)"},
         {"$module.zero_grad()"}},
        w.tensor(is_float), {{"module", module}});
}

void other_object(Writer& w) {
  Argument& argument = pick_argument(w, Kind::kObject);
  const Variable other = w.find(Kind::kObject, [&](auto name) { return name != argument.value; });
  w.require(!other.name.empty());
  argument.value = other.name;
}

void object_argument(Writer& w) {
  const std::string known = w.need(Kind::kObject, make_object).name;
  std::string value = known;
  if (w.chance(0.8)) {
    value = w.fresh("rival");
    w.at_top([&] { w.say(value + " = type(" + known + ")()"); });
  }
  const std::string parameter = w.add_parameter("stats", value, Kind::kObject);
  w.declare_member(parameter, "count", Kind::kNumber);
  w.use({{"$t + $k if $one is $two else $t * $k", "routed"},
         {"$t * $k if $one is not $two else $t", "routed"},
         {"$one.count += 1\n$two.count += $k"}},
        w.tensor(is_numeric), {{"one", parameter}, {"two", known}});
}

constexpr unsigned kAnywhere = kBody | kChange;

constexpr Piece kPieces[] = {
    {"setattr.layer", "a call of a module with state", kBody, use_layer, kCore | kNests, 1.5},
    {"setattr.tensor_member", "a tensor stored in an attribute", kBody, store_tensor, kCore},
    {"setattr.rebind", "an attribute gets another tensor", kAnywhere, rebind_tensor},
    {"setattr.number", "an attribute gets another number", kAnywhere, change_number, kCore},
    {"setattr.parameter", "a Parameter is replaced", kAnywhere, replace_parameter},
    {"setattr.tie", "two names are tied to one Parameter", kAnywhere | kSetup, tie, kNoTrait, 2},
    {"setattr.slot", "a name moves between a module's tables", kAnywhere, change_slot, kBreaks},
    {"setattr.register", "a buffer is registered late", kBody, register_member, kRare | kBreaks},
    {"setattr.optional", "an attribute that may be absent", kAnywhere, optional_attribute, kBreaks},
    {"setattr.delete", "an attribute is deleted", kBody, delete_member, kBreaks},
    {"setattr.on_tensor", "an attribute of a tensor", kBody, tensor_attribute, kBreaks},
    {"setattr.submodule", "a submodule is replaced", kAnywhere, replace_submodule, kBreaks, 2},
    {"setattr.forward", "`forward` is replaced", kChange, replace_forward, kRare},
    {"setattr.mode", "a module is frozen or leaves training", kAnywhere, switch_mode, kBreaks, 0.5},
    {"setattr.global", "a global variable is assigned", kAnywhere, global_variable},
    {"setattr.nonlocal", "a closure's variable is assigned", kBody, closure_variable},
    {"setattr.module_tables", "a walk over a module's parameters or buffers", kBody, walk_module,
     kBreaks},
    {"setattr.object_argument", "an object as an argument", kBody, object_argument},
    {"setattr.other_object",
     "a call with another object, perhaps one that it also uses as a global", kChange, other_object,
     kCore, 6},
    {"setattr.class_attribute", "an attribute of a class"},
    {"setattr.property", "a property, `__setattr__` or `__getattr__`"},
    {"setattr.instance_dict", "assignment through `__dict__`", kOption, nullptr, kBreaks},
};

}  // namespace

Family setattr_family() {
  return {{"setattr", "attributes of modules, tensors, classes and objects"}, kPieces};
}

}  // namespace lockstep::fuzz
