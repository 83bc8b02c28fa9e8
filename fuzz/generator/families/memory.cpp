// Views, writes and aliasing.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

bool is_plain_writable(const Operand& tensor) {
  return is_writable(tensor) && !tensor.requires_grad && !tensor.is_wrapper && tensor.is_float;
}

void view(Writer& w) {
  w.use({{"$t[$row]", "row item", 1},
         {"$t[1:]", "tail", 1},
         {"$t[:-1]", "front", 1},
         {"$t[::2]", "evens", 1},
         {"$t[:]", "alias", 1},
         {"$t[:, $column]", "column", 2},
         {"$t[None]", "lifted"},
         {"$t.view(-1)", "flat"},
         {"$t.reshape(-1, 1)", "tall"},
         {"$t.view(2, -1)", "halves", 1},
         {"$t.view_as($t)", "alias"},
         {"$t.t()", "transposed", 2},
         {"$t.transpose(0, -1)", "transposed", 2},
         {"$t.narrow(-1, 1, 1)", "part", 1},
         {"$t.unsqueeze($dim)", "lifted"},
         {"$t.squeeze()", "squeezed"}},
        w.tensor());
}

void odd_view(Writer& w) {
  w.use({{"$t.diagonal()", "diagonal", 2},
         {"$t.expand(2, *$t.shape)", "tiled"},
         {"$t[:1].expand_as($t)", "tiled", 1},
         {"$t.unfold(-1, 2, 1)", "windows", 1},
         {"$t.unfold(-1, 2, 2)", "pairs", 1},
         {"$t.unfold(-1, 1, 2)", "samples", 1}},
        w.tensor());
}

/// A compiler is free to lay out intermediates, so only what the caller made is addressed.
void strided_view(Writer& w) {
  w.use({{"$t.as_strided((2,), (1,))", "corner"},
         {"$t.as_strided((2,), (2,))", "samples"},
         {"$t.as_strided((2,), (1,), 1)", "window"}},
        w.tensor([](const Operand& t) { return !t.is_local && t.numel() >= 3; }));
}

void split_view(Writer& w) {
  const Operand whole = w.tensor([](const Operand& t) { return t.rank() > 0 && t.sizes[0] > 1; });
  const std::string left = w.fresh("left upper");
  const std::string right = w.fresh("right lower");
  const std::string_view pattern =
      whole.sizes[0] == 2 ? w.one_of({"$t.unbind()", "$t.split(1)"}) : "$t.chunk(2)";
  w.say(left + ", " + right + " = " + w.fill(pattern, whole));
  for (const std::string& part : {left, right}) w.declare({.name = part, .is_local = true});
}

/// Viewed back at once, as the bits of a float mean nothing to arithmetic.
void dtype_view(Writer& w) {
  w.use({{"$t.view(torch.int32).view(torch.float32)", "reinterpreted", 1},
         {"$t.view($t.dtype)", "alias", 1}},
        w.tensor(is_float));
}

void write(Writer& w) {
  w.use({{"$t.add_($other)"},
         {"$t.mul_($other)"},
         {"$t.sub_($other)"},
         {"$t.add_($k)"},
         {"$t.copy_($tensor)"},
         {"$t.copy_($t * $k)"},
         {"$t.fill_($k)"},
         {"$t.zero_()"},
         {"$t.neg_()"},
         {"$t += $other"},
         {"$t *= $k"},
         {"$t.mul_($k)", "updated"},
         {"$t[$row] = $k", "", 1},
         {"$t[$row] += $k", "", 1},
         {"$t[1:] = $tensor[:-1] * 2", "", 1},
         {"$t[..., $column].mul_($k)", "", 1}},
        w.tensor(is_writable));
}

void indexed_write(Writer& w) {
  w.use({{"$t[[$row]] = $k", "", 1},
         {"$t.index_fill_(0, torch.tensor([$row], device=DEVICE), $k)", "", 1},
         {"$t.index_add_(0, torch.tensor([$row], device=DEVICE), $tensor[:1] * 2)", "", 1},
         {"$t.masked_fill_($tensor > 2, $k)"},
         {"$t[$tensor > 2] = $k"},
         {"$t.clamp_(max=3)"},
         {"$t.relu_()"}},
        w.tensor(is_writable));
}

void out_argument(Writer& w) {
  w.use({{"torch.add($tensor, $k, out=$t)"},
         {"torch.mul($tensor, $tensor, out=$t)", "stored"},
         {"torch.neg($tensor, out=$t)"},
         {"torch.cumsum($tensor * 1, 0, out=$t)", "", 1}},
        w.tensor(is_plain_writable));
}

void metadata_write(Writer& w) {
  w.use({{"$t.unsqueeze_($dim)"},
         {"$t.unsqueeze_(-1)"},
         {"$t.unsqueeze_(0).squeeze_(0)"},
         {"$t.squeeze_()", "", 2},
         {"$t.t_()", "", 2},
         {"$t.transpose_(0, 1)", "", 2}},
        w.tensor(is_writable));
}

/// It never grows: new memory would be uninitialised.
void resize(Writer& w) {
  w.use({{"$t.resize_($numel)", "", 2}, {"$t.resize_(1, $numel)"}, {"$t.resize_(2)", "", 1}},
        w.tensor([](const Operand& t) {
          return is_plain_writable(t) && t.is_contiguous && t.numel() >= 2;
        }));
}

void data_assignment(Writer& w) {
  const Operand target = w.tensor([](const Operand& t) { return t.is_float && !t.is_wrapper; });
  const Operand source = w.tensor(
      [&](const Operand& t) { return t.is_float && !t.is_wrapper && t.sizes == target.sizes; });
  w.use({{"$t.data = $source * $k"}, {"$t.data = $source"}, {"$t.data = $data"}}, target,
        {{"source", source.name}});
}

void untracked_write(Writer& w) {
  w.use({{"$t.data.mul_($k)"}, {"$t.data.add_($other)"}, {"$t.detach().add_($k)"}},
        w.tensor([](const Operand& t) { return t.is_float && !t.is_expanded; }));
}

void set_storage(Writer& w) { w.use({{"$t.set_($tensor)"}}, w.tensor(is_plain_writable)); }

void pass_through(Writer& w) {
  w.use({{"$t.contiguous()", "dense same"},
         {"$t.to($t.dtype)", "converted same"},
         {"$t.float()", "converted same"},
         {"$t.type_as($t)", "converted same"},
         {"$t.reshape($t.shape)", "reshaped same"},
         {"$t.flatten()", "flat same"},
         {"+$t", "same"},
         {"torch.nn.functional.dropout($t, 0.5, training=False)", "kept"},
         {"torch.nn.functional.dropout($t, 0.0)", "kept"}},
        w.tensor(is_numeric));
}

void needless_copy(Writer& w) {
  w.use({{"$t.clone()", "copy backup"},
         {"$t * 1", "copy backup"},
         {"$t + 0", "copy backup"},
         {"$t - 0", "copy backup"},
         {"$t / 1", "copy backup"},
         {"$t ** 1", "copy backup"},
         {"$t * 0", "zeros"},
         {"$t + torch.zeros_like($t)", "copy backup"},
         {"torch.cat([$t])", "copy backup", 1},
         {"$t.to($t.dtype, copy=True)", "copy backup"},
         {"$t.repeat(1, 1)", "copy backup", 2},
         {"$t.roll(0, 0)", "copy backup", 1}},
        w.tensor(is_numeric));
}

/// The copy is needed only because of the write.
void copy_then_write(Writer& w) {
  const Operand original = w.tensor(has_dimensions);
  const std::string working = w.let("working", w.fill("$t * $k", original));
  const std::string backup = w.let("before", working + ".clone()");
  w.use({{"$t[$row] = $k"}, {"$t[:1].add_($k)"}}, w.operand(w.chance(0.5) ? working : backup));
}

void scatter(Writer& w) {
  w.use({{"torch.slice_scatter($t, $tensor[:1], 0, 0, 1)", "patched", 1},
         {"torch.select_scatter($t, $tensor[0], 0, $row)", "patched", 1}},
        w.tensor(is_float));
}

/// A tensor of the program's shape that lies somewhere in a larger one.
std::string window_of(Writer& w, const std::string& buffer) {
  const std::int64_t rows = w.shape()[0];
  if (w.chance(0.25)) return buffer + std::string(w.one_of({"[::2]", "[1::2]"}));
  const std::int64_t start = w.random().pick({std::int64_t{0}, std::int64_t{1}, rows});
  return buffer + "[" + (start == 0 ? "" : std::to_string(start)) + ":" +
         std::to_string(start + rows) + "]";
}

std::string need_buffer(Writer& w) {
  Sizes sizes = w.shape();
  sizes[0] *= 2;
  const std::optional<Operand> known = w.find_tensor(shaped(sizes));
  return known ? known->name : w.let("buffer storage", w.literal(sizes));
}

void view_input(Writer& w) { add_input(w, window_of(w, need_buffer(w)), "window segment"); }

/// Another name for, or a part of, one of the arguments.
std::string alias_of_argument(Writer& w) {
  const Operand known = w.operand(pick_argument(w).value);
  if (w.chance(0.25)) return known.name;
  const std::string_view pattern =
      w.one_of({"$t[:]", "$t.view_as($t)", "$t[$row]", "$t[1:]", "$t.detach()", "$t.t()"});
  return w.let("view_of_it part", w.fill(pattern, known));
}

void aliased_input(Writer& w) { pass_input(w, alias_of_argument(w)); }

/// The second call's arguments share memory, where the first call's may not have.
void start_aliasing(Writer& w) {
  const std::string buffer = w.chance(0.5) ? need_buffer(w) : "";
  const std::string alias = buffer.empty() ? alias_of_argument(w) : "";
  int changed = 0;
  for (Argument& argument : w.call().arguments) {
    if (argument.kind != Kind::kTensor || changed == 2) continue;
    argument.value = buffer.empty() ? alias : w.let("window segment", window_of(w, buffer));
    ++changed;
    if (buffer.empty() && w.chance(0.5)) break;
  }
}

void alias_state(Writer& w) {
  const Operand state =
      w.tensor([](const Operand& t) { return t.name.find('.') != std::string::npos; });
  const std::string value = w.fill(w.one_of({"$t", "$t[:]", "$t.detach()"}), state);
  pick_argument(w).value = value == state.name ? value : w.let("view_of_state", value);
}

void global_tensor(Writer& w) {
  std::string value = w.fill("$data");
  if (!w.call().arguments.empty() && w.chance(0.5)) {
    const Argument& argument = w.call().arguments.front();
    value = argument.value + std::string(w.one_of({"[:]", "[0]", "[1:]"}));
  }
  const Operand global = w.operand(share(w, "table memory", value, Kind::kTensor));
  w.use({{"$t.add_($other)"}, {"$t * $other", "looked_up"}}, global);
}

constexpr Piece kPieces[] = {
    {"memory.view", "slices, reshapes and transposes", kBody, view, kCore, 3},
    {"memory.write", "in-place arithmetic and assignment to items", kBody, write, kCore, 4},
    {"memory.odd_view", "diagonals, expansions and windows", kBody, odd_view},
    {"memory.as_strided", "views that address storage", kBody, strided_view, kRare},
    {"memory.split", "operators that return several views", kBody, split_view},
    {"memory.dtype_view", "a view as another dtype", kBody, dtype_view, kRare},
    {"memory.indexed_write", "writes through indices and masks", kBody, indexed_write, kJumps},
    {"memory.out", "the `out=` argument", kBody, out_argument, kBreaks},
    {"memory.metadata_write", "in-place changes of shape", kBody | kAfter, metadata_write, kBreaks},
    {"memory.resize", "`resize_`", kBody, resize, kRare | kBreaks},
    {"memory.data_assignment", "assignment to `.data`", kBody | kChange, data_assignment,
     kRare | kBreaks},
    {"memory.untracked_write", "writes that autograd does not see", kBody, untracked_write},
    {"memory.set", "`set_`, which is refused on inputs", kBody, set_storage, kLimit | kBreaks},
    {"memory.pass_through", "operators that return their input", kBody, pass_through},
    {"memory.copy", "copies that look needless, as with 0 and 1", kBody, needless_copy},
    {"memory.copy_then_write", "a copy, and a write to part of it or of its source", kBody,
     copy_then_write, kNoTrait, 0.5},
    {"memory.scatter", "copies with one part replaced", kBody, scatter, kRare},
    {"memory.view_input", "an argument that lies in a larger tensor", kInput, view_input, kNoTrait,
     2},
    {"memory.aliased_inputs", "arguments that share memory", kInput, aliased_input, kNoTrait, 2},
    {"memory.start_aliasing", "arguments that begin to share memory", kChange | kSetup,
     start_aliasing, kNoTrait, 2},
    {"memory.aliased_state", "an argument that shares memory with state", kChange | kSetup,
     alias_state},
    {"memory.global", "a global tensor, perhaps a view of an argument", kBody, global_tensor},
    {"memory.returned_alias", "a result that is an input, state or another result"},
};

}  // namespace

Family memory_family() { return {{"memory", "views, writes and aliasing"}, kPieces}; }

}  // namespace lockstep::fuzz
