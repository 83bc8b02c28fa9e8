// DTensors. A program with a mesh makes its literals DTensors, so every other family works on them
// too. The pieces here never give ranks different data for what they call a replica.

#include "fuzz/generator/parts.h"
#include "fuzz/generator/placements.h"

namespace lockstep::fuzz {
namespace {

bool is_spread(const Operand& tensor) { return tensor.is_distributed && !tensor.is_bool; }
bool is_spread_float(const Operand& tensor) { return tensor.is_distributed && tensor.is_float; }
bool is_spread_matrix(const Operand& tensor) {
  return is_spread_float(tensor) && tensor.rank() == 2;
}

std::size_t draw_axis(Writer& w) { return w.random().below(w.mesh().size()); }

std::string pending_placements(Writer& w) {
  const std::size_t axis = draw_axis(w);
  return placed_on(w.mesh(), axis, w.one_of({"Partial()", "Partial()", "Partial(\"avg\")"}));
}

/// A DTensor of these sizes that is still to be added up over the ranks.
std::string pending_literal(Writer& w, const Sizes& sizes, bool is_trainable) {
  const std::string data = w.plain_literal(sizes, is_trainable ? "requires_grad=True" : "");
  return "distribute_tensor(" + data + ", mesh, " + pending_placements(w) + ")";
}

void trainable_input(Writer& w) {
  add_input(w, w.literal(w.shape(), "requires_grad=True"), "weights latent");
}

void pending_input(Writer& w) {
  add_input(w, pending_literal(w, w.shape(), w.chance(0.4)), "unreduced");
}

/// Each rank brings a part of its own, which may get a gradient.
void local_input(Writer& w) {
  const std::size_t axis = draw_axis(w);
  Sizes sizes = w.shape();
  const std::size_t dim = w.random().below(sizes.size());
  std::string placement(w.one_of({"Partial()", "Partial(\"max\")", "Partial()"}));
  if (sizes[dim] % w.mesh()[axis] == 0 && w.chance(0.7)) {
    sizes[dim] /= w.mesh()[axis];
    placement = "Shard(" + std::to_string(dim) + ")";
  }
  const std::string data =
      w.plain_literal(sizes) + " + mesh.get_local_rank(" + std::to_string(axis) + ")";
  const std::string part = w.fresh("own_part");
  w.say(part + " = " + (w.chance(0.5) ? "(" + data + ").requires_grad_()" : data));
  add_input(w,
            "DTensor.from_local(" + part + ", mesh, " + placed_on(w.mesh(), axis, placement) + ")",
            "assembled");
}

void redistribute(Writer& w) {
  w.use({{"$t.redistribute(mesh, $placements)", "moved resharded"},
         {"$t.redistribute(placements=$placements)", "moved resharded"},
         {"$t.redistribute(mesh, $placements) * $other", "moved resharded"},
         {"$t.redistribute(mesh, $replicated)", "replica"}},
        w.tensor(is_spread));
}

void gather(Writer& w) {
  w.use({{"$t.full_tensor()", "whole"},
         {"$t.full_tensor() * $k", "whole"},
         {"DTensor.from_local($t.full_tensor() + $k, mesh, $replicated)", "rewrapped"}},
        w.tensor(is_spread));
}

void asynchronous(Writer& w) {
  w.use({{"$t.redistribute(mesh, $replicated, async_op=True).to_local() * $k", "awaited"},
         {"$t.redistribute(mesh, $replicated, async_op=True) * $k", "awaited"}},
        w.tensor(is_spread));
}

void local(Writer& w) {
  w.use({{"$t.to_local()", "local"},
         {"$t.to_local() * $k", "local"},
         {"$t.to_local(grad_placements=$t.placements) * $k", "local"},
         {"DTensor.from_local($t.to_local() * $k, mesh, $t.placements, shape=$t.shape, "
          "stride=$t.stride())",
          "mapped"}},
        w.tensor([](const Operand& t) { return is_spread(t) && t.is_contiguous; }));
}

void reduction(Writer& w) {
  w.use({{"$t.sum()", "total"},
         {"$t.sum($dim)", "sums", 2},
         {"$t.sum($dim, keepdim=True)", "sums", 1},
         {"$t.mean($dim)", "means", 1},
         {"$t * $t.sum($dim, keepdim=True)", "weighted", 1},
         {"($t * $tensor).sum() + $k", "loss"}},
        w.tensor(is_spread));
}

void extreme(Writer& w) {
  w.use({{"$t.amax($dim)", "largest", 1}, {"$t.min()", "least"}, {"$t.sum($dim).relu()", "top", 1}},
        w.tensor(is_spread));
}

/// The last form contracts over a sharded dimension, which leaves a pending sum.
void product(Writer& w) {
  const Operand left = w.tensor(is_spread_matrix);
  const std::string columns = placed_on(w.mesh(), draw_axis(w), "Shard(1)");
  w.use({{"$t @ $tensor.t()", "gram scores"},
         {"$t.t() @ $tensor", "gram scores"},
         {"torch.nn.functional.linear($t, $tensor, $tensor[:, 0])", "projected"},
         {"$t.redistribute(mesh, $cut) @ $tensor.redistribute(mesh, $cut).t()", "contracted"}},
        left, {{"cut", columns}});
}

void view(Writer& w) {
  w.use({{"$t.t()", "transposed", 2},
         {"$t.view(-1)", "flat", 2},
         {"$t[$row]", "row", 1},
         {"$t[1:]", "tail", 1},
         {"$t[:, $column]", "column", 2},
         {"$t.unsqueeze($dim)", "lifted"},
         {"$t.expand(2, *$t.shape)", "tiled"},
         {"torch.cat([$t, $tensor], $dim)", "joined", 1}},
        w.tensor(is_spread));
}

void write(Writer& w) {
  w.use({{"$t.mul_($k)"}, {"$t.add_($other)"}, {"$t.copy_($tensor)"}, {"$t -= $tensor"}},
        w.tensor([](const Operand& t) { return t.is_distributed && is_writable(t); }));
}

void local_write(Writer& w) {
  w.use({{"$t.to_local().mul_($k)"}, {"$t._local_tensor.mul_($k)"}}, w.tensor([](const Operand& t) {
    return t.is_distributed && is_writable(t) && !t.requires_grad;
  }));
}

void branch(Writer& w) {
  const Operand subject = w.tensor(is_spread);
  const std::string condition =
      w.fill(w.one_of({"$t.placements[0].is_shard()", "$t.placements[-1].is_partial()",
                       "$t.placements[0] == Shard(0)", "$t.placements == $tensor.placements",
                       "isinstance($t.placements[0], Replicate)", "$t.device_mesh.size() > 1",
                       "isinstance($t, DTensor)"}),
             subject);
  w.use({{"$t + $k if $condition else $t * $k", "chosen routed"}}, subject,
        {{"condition", condition}});
}

void collective(Writer& w) {
  const Operand source = w.tensor(is_spread_float);
  const std::string total = w.let("reduced", source.name + ".detach().full_tensor().clone()");
  w.say("torch.distributed.all_reduce(" + total + ")");
}

/// The same sizes, and the same autograd state, placed in another way.
void new_placement(Writer& w) {
  Argument& argument = pick_argument(w);
  const Operand old = w.operand(argument.value);
  w.require(old.is_distributed);
  const bool is_trainable = old.requires_grad && old.is_leaf;
  std::string value;
  if (w.chance(0.3)) {
    value = pending_literal(w, old.sizes, is_trainable);
  } else {
    value = w.fill(is_trainable ? "$t.detach().redistribute(mesh, $placements).requires_grad_()"
                                : "$t.redistribute(mesh, $placements)",
                   old);
  }
  argument.value = w.let("replaced", value);
}

/// The gradient arrives placed otherwise than the result was, or as a pending sum.
void backward(Writer& w) {
  const Operand result =
      pick_result(w, [](const Operand& t) { return t.is_distributed && t.requires_grad; });
  const std::string pending = pending_literal(w, result.sizes, false);
  w.use({{"$t.backward($data)"},
         {"$t.backward($pending)"},
         {"$t.full_tensor().sum().backward()"},
         {"($t.redistribute(mesh, $placements) * $data).sum().backward()"}},
        result, {{"pending", pending}});
}

void parameter(Writer& w) {
  const Operand input = w.tensor(is_spread_float);
  const std::string weight = share(w, "gain weight", new_parameter(w, input.sizes), Kind::kTensor);
  w.use({{"$t * $weight", "hidden"},
         {"($t * $weight).sum($dim)", "pooled", 1},
         {"$t @ $weight.t()", "hidden", 2}},
        input, {{"weight", weight}});
}

/// How a hook gives `module.weight` its `value`.
std::string assignment(Writer& w, const std::string& value) {
  return w.fill(w.one_of({"module.weight = $value", "setattr(module, \"weight\", $value)",
                          "module._parameters[\"weight\"] = $value"}),
                {{"value", value}});
}

void add_hook(Writer& w, const std::string& layer, bool is_pre_hook, std::string_view names,
              const std::string& statement) {
  const std::string name = w.fresh(names);
  w.define("def " + name + (is_pre_hook ? "(module, args):\n" : "(module, args, output):\n") +
           indented(statement));
  w.at_top([&] {
    w.say(layer + ".register_forward_" + (is_pre_hook ? "pre_hook(" : "hook(") + name + ")");
  });
}

std::string replaced_parameter(Writer& w, const Operand& weight, std::string_view placements) {
  return w.fill(
      "torch.nn.Parameter($t.detach().redistribute(mesh, " + std::string(placements) + "))",
      weight);
}

/// As FSDP does: a layer computes with its whole weight, and holds a shard between calls.
void resharding_hooks(Writer& w) {
  const std::string layer = need_layer(w);
  const Operand weight = w.operand(layer + ".weight");
  const std::string shard =
      share(w, "shard", replaced_parameter(w, weight, "$placements"), Kind::kTensor);
  if (w.chance(0.3)) {  // The gather is differentiable, so the shard gets the gradient.
    add_hook(w, layer, true, "unshard",
             w.fill("module._parameters[\"weight\"] = $shard.redistribute(mesh, $replicated)",
                    {{"shard", shard}}));
  } else if (w.chance(0.7)) {
    const std::string whole =
        share(w, "unsharded", replaced_parameter(w, weight, "$replicated"), Kind::kTensor);
    add_hook(w, layer, true, "unshard", assignment(w, whole));
  }
  add_hook(w, layer, false, "reshard", assignment(w, shard));
  call_layer(w, layer);
}

/// As tensor parallelism does: a layer's input and output are moved on their way.
void parallel_hooks(Writer& w) {
  const std::string layer = need_layer(w);
  add_hook(w, layer, true, "place_input",
           w.fill("return (args[0].redistribute(mesh, $placements),)"));
  add_hook(w, layer, false, "place_output",
           w.fill(w.one_of(
               {"return output.redistribute(mesh, $placements)", "return output.full_tensor()"})));
  call_layer(w, layer);
}

void reshard_parameter(Writer& w) {
  const Operand held = w.tensor([](const Operand& t) {
    return t.is_distributed && t.is_parameter && t.name.find('.') != std::string::npos;
  });
  w.say(held.name + " = " + replaced_parameter(w, held, "$placements"));
}

constexpr Piece kPieces[] = {
    {"dtensor.mesh", "ranks on a mesh, with DTensors for inputs and state", kOption, nullptr,
     kCore},
    {"dtensor.grid", "a mesh with two axes"},
    {"dtensor.trainable_input", "a DTensor argument that requires grad", kInput, trainable_input,
     kCore, 2},
    {"dtensor.pending_input", "an argument that is a pending sum", kInput, pending_input},
    {"dtensor.local_input", "an argument made of each rank's own part", kInput, local_input, kRare},
    {"dtensor.redistribute", "`redistribute`", kBody, redistribute, kCore, 1.5},
    {"dtensor.gather", "`full_tensor`", kBody, gather},
    {"dtensor.asynchronous", "a collective that is not waited for at once", kBody, asynchronous,
     kRare},
    {"dtensor.local", "`to_local` and `from_local`", kBody, local, kRare, 1.5},
    {"dtensor.reduction", "sums and means, which may stay pending", kBody, reduction, kNoTrait,
     1.5},
    {"dtensor.extreme", "maxima and minima over shards", kBody, extreme, kJumps | kRare},
    {"dtensor.product", "matrix products of shards", kBody, product},
    {"dtensor.view", "views, which move or gather shards", kBody, view},
    {"dtensor.write", "in-place arithmetic on a DTensor", kBody, write},
    {"dtensor.local_write", "a write to a DTensor's local tensor", kBody | kChange, local_write,
     kRare},
    {"dtensor.branch", "a branch on placements or the mesh", kBody, branch, kRare},
    {"dtensor.collective", "`all_reduce` of a plain tensor", kBody, collective, kRare, 0.5},
    {"dtensor.new_placement", "a call with other placements", kChange, new_placement, kCore, 4},
    {"dtensor.backward", "a gradient with placements of its own", kAfter, backward, kCore, 3},
    {"dtensor.parameter", "a Parameter that is a DTensor", kBody, parameter},
    {"dtensor.resharding_hooks", "hooks that gather and reshard a Parameter, as FSDP does", kBody,
     resharding_hooks, kNests, 1.5},
    {"dtensor.parallel_hooks", "hooks that move a layer's input and output", kBody, parallel_hooks,
     kNests},
    {"dtensor.reshard_parameter", "a Parameter gets other placements between calls", kChange,
     reshard_parameter, kNoTrait, 2},
};

}  // namespace

Family dtensor_family() { return {{kDistributedFamily, "DTensors on several ranks"}, kPieces}; }

}  // namespace lockstep::fuzz
