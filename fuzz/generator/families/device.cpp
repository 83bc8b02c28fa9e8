// Modules and tensors that start on the host and move to `DEVICE`.
//
// A device may be held against the CPU, where a move copies nothing, so no piece keeps both ends of
// a move in sight. Host tensors are of Kind::kOther, so that no other piece mixes them in.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

std::string host_literal(Writer& w, const Sizes& sizes, std::string_view options = {}) {
  const std::string text = w.literal(sizes, options);
  return text.substr(0, text.rfind(", device=")) + ")";
}

/// It has no buffers: a move to any real device replaces those, and one to the CPU does not.
std::string define_host_module(Writer& w) {
  std::string type = w.fresh("Tower Stem");
  const std::string weight = host_literal(w, w.shape());
  const std::string bias = host_literal(w, w.shape());
  const std::string_view result =
      w.one_of({"value * self.weight + self.bias", "(value + self.bias) * self.weight",
                "value * self.weight - self.bias.flip(0)"});
  w.define(w.fill(R"(class $Type(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter($weight)
        self.bias = torch.nn.Parameter($bias)
    def forward(self, value):
        return $result)",
                  {{"Type", type}, {"weight", weight}, {"bias", bias}, {"result", result}}));
  return type;
}

/// What a program may tie to a module's Parameters while they are still on the host.
void use_before_move(Writer& w, const std::string& module) {
  if (w.opts_for("device.tie")) w.say(module + ".bias = " + module + ".weight");
  if (w.opts_for("device.optimizer", 0.8)) {
    const std::string options(w.one_of({"", "", ", momentum=0.5", ", weight_decay=0.5"}));
    w.let("optimizer", "torch.optim.SGD(" + module + ".parameters(), lr=0.25" + options + ")",
          Kind::kOptimizer);
  }
  if (w.opts_for("device.early_state")) {
    const std::string sample = host_literal(w, w.shape());
    const std::string_view pattern = w.one_of(
        {"$module($sample).sum().backward()", "$module.bias.requires_grad_(False)",
         "$module.weight.register_hook(lambda grad: grad * $k)", "$module.weight.note = $k"});
    w.say(w.fill(pattern, {{"module", module}, {"sample", sample}}));
  }
}

void make_moved_module(Writer& w) {
  const std::string type = define_host_module(w);
  const std::string module = w.fresh("tower stem");
  // Moved at once, its Parameters are never seen on the host, so what follows is tested even on a
  // device that replaces them.
  if (w.chance(0.4)) {
    w.say(module + " = " + type + "().to(DEVICE)");
  } else {
    w.say(module + " = " + type + "()");
    use_before_move(w, module);
    const std::string_view pattern =
        w.one_of({"$module.to(DEVICE)", "$module.to(DEVICE, torch.float32)",
                  "torch.nn.Sequential($module, $module).to(DEVICE)"});
    w.say(w.fill(pattern, {{"module", module}}));
  }
  w.declare({.name = module, .kind = Kind::kModule, .is_shared = true});
  w.declare_member(module, "weight", Kind::kTensor);
  w.declare_member(module, "bias", Kind::kTensor);
  w.declare_member(module, "training", Kind::kFlag);
}

bool is_moved_module(std::string_view name) {
  return name.starts_with("tower") || name.starts_with("stem");
}

void call_moved_module(Writer& w) {
  if (w.find(Kind::kModule, is_moved_module).name.empty()) w.at_top([&] { make_moved_module(w); });
  call_layer(w, w.find(Kind::kModule, is_moved_module).name);
}

void optimizer_step(Writer& w) {
  const std::string optimizer = w.pick(Kind::kOptimizer);
  w.attempt([&] { write_backward(w); });
  w.say(optimizer + ".step()");
  if (w.chance(0.5)) w.say(optimizer + ".zero_grad()");
  w.require_tame();
}

void moved_input(Writer& w) {
  const std::string data = host_literal(w, w.shape());
  const std::string_view pattern =
      w.one_of({"$host.to(DEVICE)", "$host.t().contiguous().t().to(DEVICE)",
                "$host.double().to(DEVICE, torch.float32)"});
  add_input(w, w.wrapped(w.fill(pattern, {{"host", data}})));
}

void round_trip(Writer& w) {
  w.use({{"($t.to(\"cpu\", copy=True) * $c).to(DEVICE)", "returned"},
         {"$t.to(\"cpu\", copy=True).add_($k).to(DEVICE)", "returned"},
         {"$t.to(DEVICE)", "same"}},
        w.tensor(is_numeric));
}

/// The copy is made contiguous, as a functional device keeps no strides.
void snapshot(Writer& w) {
  const Operand tensor = w.tensor(is_writable);
  const std::string saved = share(w, "checkpoints", "[]", Kind::kOther);
  w.use({{"$saved.append($t.detach().to(\"cpu\", copy=True).contiguous())\n$t.add_($k)"}}, tensor,
        {{"saved", saved}});
}

void upload(Writer& w) {
  const Operand target = w.tensor(is_writable);
  const std::string host = share(w, "staged", host_literal(w, target.sizes), Kind::kOther);
  w.use({{"$t.copy_($host)"}, {"$t.copy_($host.long())"}, {"$t[$row].copy_($host[0])", "", 1}},
        target, {{"host", host}});
}

void host_leaf(Writer& w) {
  const Operand tensor = w.tensor(is_float);
  const std::string leaf =
      share(w, "offloaded", host_literal(w, tensor.sizes, "requires_grad=True"), Kind::kOther);
  w.use({{"$t * $leaf.to(DEVICE)", "hidden"}, {"$t + ($leaf * $k).to(DEVICE)", "hidden"}}, tensor,
        {{"leaf", leaf}});
}

void host_scalar(Writer& w) {
  if (!w.in_function()) {
    const auto is_rate = [](std::string_view name) { return name.starts_with("host_rate"); };
    const std::string rate = w.find(Kind::kOther, is_rate).name;
    w.require(!rate.empty());
    return w.say(w.fill("$rate.fill_($k)", {{"rate", rate}}));
  }
  const Operand tensor = w.tensor(is_float);
  const std::string rate = share(w, "host_rate", host_literal(w, {}), Kind::kOther);
  w.use({{"$t * $rate", "scaled"}, {"$rate + $t", "shifted"}}, tensor, {{"rate", rate}});
}

constexpr Piece kPieces[] = {
    {"device.move", "a module that was made on the host and moved", kBody, call_moved_module,
     kCore},
    {"device.tie", "Parameters that are tied before the move"},
    {"device.optimizer", "an optimizer that is made before the move, and its step",
     kChange | kAfter, optimizer_step, kCore, 2},
    {"device.early_state", "a gradient, hook, attribute or frozen Parameter from before the move"},
    {"device.input", "an argument that was moved", kInput, moved_input},
    {"device.transfer", "a trip to the host and back in compiled code", kBody, round_trip},
    {"device.snapshot", "a copy on the host, and then a write", kBody, snapshot, kNoTrait, 0.5},
    {"device.upload", "host data copied into a tensor", kBody, upload, kNoTrait, 0.5},
    {"device.host_leaf", "a gradient that returns to a leaf on the host", kBody, host_leaf},
    {"device.host_scalar", "a host tensor without dimensions beside device tensors",
     kBody | kChange, host_scalar},
};

}  // namespace

Family device_family() { return {{"device", "moves between the host and `DEVICE`"}, kPieces}; }

}  // namespace lockstep::fuzz
