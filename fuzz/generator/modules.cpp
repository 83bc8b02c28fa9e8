// Modules and plain objects: the state that pieces make when they find none.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

struct Member {
  std::string_view name;
  Kind kind;
};

/// Lines of `__init__`, and the members that they make.
struct Initializer {
  std::string text;
  std::vector<Member> members;

  void add(std::string_view name, Kind kind, const std::string& statement) {
    text += statement + '\n';
    members.push_back({name, kind});
  }
  void declare(Writer& w, const std::string& owner) const {
    for (const Member& member : members) w.declare_member(owner, member.name, member.kind);
  }
};

Initializer module_initializer(Writer& w) {
  Initializer init = {.text = "super().__init__()\n", .members = {{"training", Kind::kFlag}}};
  const bool has_weight = w.chance(0.7);
  if (has_weight) init.add("weight", Kind::kTensor, "self.weight = " + new_parameter(w, w.shape()));
  if (has_weight && w.chance(0.3)) {
    init.add("bias", Kind::kTensor, "self.bias = " + new_parameter(w, w.shape()));
  }
  if (!has_weight || w.chance(0.35)) {
    init.add("running", Kind::kTensor, w.fill("self.register_buffer(\"running\", $data)"));
  }
  if (w.chance(0.25)) init.add("scale", Kind::kNumber, w.fill("self.scale = $k"));
  if (w.opts_for("setattr.submodule", 0.7)) {
    const std::string_view type =
        w.rounds() ? w.one_of({"Identity", "Tanh"}) : w.one_of({"Identity", "ReLU"});
    init.add("act", Kind::kFunction, w.fill("self.act = torch.nn.$Type()", {{"Type", type}}));
  }
  return init;
}

void make_linear(Writer& w) {
  const std::string layer =
      w.let("linear", w.fill("torch.nn.Linear($columns, $columns, device=DEVICE)"), Kind::kModule);
  w.declare_member(layer, "weight", Kind::kTensor);
  w.declare_member(layer, "bias", Kind::kTensor);
  w.declare_member(layer, "training", Kind::kFlag);
}

void make_layer(Writer& w) {
  // Its random weights are not dyadic.
  if (w.rounds() && w.policy().wrap.empty() && w.mesh().empty() && w.chance(0.4))
    return make_linear(w);
  const std::string layer =
      make_module(w, "Block Gate Head", "block gate head", [&](const Argument& self) {
        const std::vector<Argument> parameters = {self, {w.fresh("t h u"), w.literal(w.shape())}};
        const auto write_forward = [&] { write_transform(w, parameters[1].parameter); };
        return definition("forward", parameters, w.body(parameters, write_forward));
      });
  if (w.chance(0.15)) w.let("net", "torch.nn.Sequential(" + layer + ")", Kind::kModule);
}

/// Calling any other module from here could recurse, or need other arguments.
bool is_layer_name(std::string_view name) {
  return name != "self" && name != "module" && name != "model";
}

}  // namespace

std::string make_module(Writer& w, std::string_view class_names, std::string_view names,
                        const std::function<std::string(const Argument& self)>& forward) {
  const Initializer init = module_initializer(w);
  const std::string type = w.fresh(class_names);
  const std::string head =
      "class " + type + "(torch.nn.Module):\n    def __init__(self):\n" + indented(init.text, 2);
  w.rehearse(head);
  std::string name = w.let(names, type + "()", Kind::kModule);
  init.declare(w, name);

  const std::string method = forward({"self", name, Kind::kModule});
  w.write_definition(head + indented(method));
  // The compiled module is first called when the program is performed.
  if (is_layer_name(name)) w.rehearse(method + type + ".forward = forward");
  return name;
}

std::string need_layer(Writer& w) {
  std::string layer = w.find(Kind::kModule, is_layer_name).name;
  if (layer.empty() && w.in_function()) {
    w.at_top([&] { make_layer(w); });
    layer = w.find(Kind::kModule, is_layer_name).name;
  }
  w.require(!layer.empty());
  return layer;
}

void call_layer(Writer& w, const std::string& layer) {
  w.let("hidden activation encoded", layer + "(" + w.tensor(shaped(w.shape())).name + ")");
}

std::string need_module(Writer& w) { return w.need(Kind::kModule, make_layer).name; }

void make_object(Writer& w) {
  Initializer init;
  init.add("count", Kind::kNumber, w.fill("self.count = $k"));
  if (w.chance(0.6)) init.add("total", Kind::kTensor, w.fill("self.total = $data"));
  if (w.chance(0.3)) init.add("enabled", Kind::kFlag, "self.enabled = True");

  const std::string type = w.fresh("Tracker State");
  std::string text = "class " + type + ":\n";
  const bool has_default = w.opts_for("setattr.class_attribute", 0.8);
  if (has_default) text += w.fill("    step = $k\n");
  text += "    def __init__(self):\n" + indented(init.text, 2);
  if (w.opts_for("setattr.property", 0.8)) {
    text += w.one_of({
        "    @property\n    def level(self):\n        return self.count * 2\n"
        "    @level.setter\n    def level(self, value):\n        self.count = value + 1\n",
        "    def __setattr__(self, name, value):\n"
        "        super().__setattr__(name, value + 1 if name == \"level\" else value)\n",
        "    def __getattr__(self, name):\n        if name != \"level\":\n"
        "            raise AttributeError(name)\n        return self.count + 1\n",
    });
    init.members.push_back({"level", Kind::kNumber});
  }
  w.define(text);
  const std::string name = w.let("tracker state", type + "()", Kind::kObject);
  init.declare(w, name);
  if (!has_default) return;
  w.declare_member(name, "step", Kind::kNumber);
  w.declare({.name = type + ".step", .kind = Kind::kNumber, .is_shared = true});
}

}  // namespace lockstep::fuzz
