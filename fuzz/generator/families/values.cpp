// Ordinary computation, for the other families to disturb.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

void input(Writer& w) { add_input(w, w.wrapped(w.literal(w.shape()))); }

void integer_input(Writer& w) {
  const std::string_view pattern =
      w.shape().size() == 1 ? "torch.arange($numel, device=DEVICE)"
                            : "torch.arange($numel, device=DEVICE).reshape($shape).clone()";
  add_input(w, w.fill(pattern), "counts labels");
}

void arithmetic(Writer& w) {
  w.use({{"$t * $other", "scaled product weighted"},
         {"$t * $tensor", "product gated"},
         {"$t + $other", "shifted summed biased"},
         {"$t - $other", "delta centered residual"},
         {"$t * $c + $other", "affine mixed"},
         {"-$t", "negated"},
         {"$t / 2", "halved"},
         {"$k - $t", "complement"},
         {"torch.add($t, $tensor, alpha=$k)", "blended"}},
        w.tensor(is_numeric));
}

/// Steps that a compiler would fuse, but for the change of layout between them.
void chain(Writer& w) {
  w.use({{"($t * $k).t() + 1", "crossed", 2},
         {"($t + $other).t() * $t.t()", "crossed", 2},
         {"($t * $k)[1:] + 1", "trailing", 1},
         {"($t + $k)[$row] * $t", "spread", 1},
         {"($t * $other + 1) * ($t - $k)", "combined"}},
        w.tensor(is_numeric));
}

void reduction(Writer& w) {
  w.use({{"$t.sum()", "total"},
         {"$t.sum($dim)", "sums", 2},
         {"$t.sum($dim, keepdim=True)", "sums", 1},
         {"$t - $t.sum()", "centered", 1},
         {"$t.cumsum($dim)", "running_sum", 1}},
        w.tensor(has_dimensions));
}

void product(Writer& w) {
  w.use({{"$t @ $tensor.transpose(-1, -2)", "gram scores", 2},
         {"torch.nn.functional.linear($t, $tensor)", "projected", 2},
         {"$t.flatten() @ $tensor.flatten()", "similarity", 1}},
        w.tensor(is_float));
}

void rearrangement(Writer& w) {
  w.use({{"torch.cat([$t, $tensor], $dim)", "joined", 1},
         {"torch.stack([$t, $tensor])", "stacked"},
         {"$t.flip($dim)", "flipped", 1},
         {"$t.roll(1, $dim)", "rolled", 1},
         {"$t[[$row, 0]]", "picked", 1},
         {"$t.index_select(0, torch.tensor([$row], device=DEVICE))", "picked", 1},
         {"$t.tril()", "lower", 2}},
        w.tensor());
}

void factory(Writer& w) {
  w.use({{"torch.zeros_like($t)", "zeros accumulator"},
         {"torch.ones_like($t)", "ones"},
         {"torch.full_like($t, $k)", "filled"},
         {"$t.new_zeros($shape)", "scratch"},
         {"torch.ones($shape, device=DEVICE)", "ones"},
         {"$data", "constant"}},
        w.tensor(is_numeric));
}

void conversion(Writer& w) {
  w.use({{"$t.double()", "precise"}, {"$t.to(torch.float64) + $other", "precise"}}, w.tensor());
}

void selection(Writer& w) {
  w.use({{"$t.relu()", "positive"},
         {"$t.abs()", "magnitude"},
         {"$t.clamp(min=0, max=4)", "clipped"},
         {"torch.where($t > 1, $t, $tensor)", "chosen"},
         {"$t.masked_fill($tensor > 2, 0)", "masked"},
         {"torch.maximum($t, $tensor)", "larger"},
         {"$t > $other", "mask"},
         {"$t.floor()", "floored"},
         {"$t.long()", "truncated"},
         {"$t // 2", "buckets"},
         {"$t % 2", "parity"}},
        w.tensor(is_numeric));
}

void smooth(Writer& w) {
  w.use({{"$t.sin()", "wave"},
         {"$t.cos()", "wave"},
         {"$t.tanh()", "squashed"},
         {"torch.sigmoid($t)", "gate_values"},
         {"$t.tanh().exp()", "growth"},
         {"$t.mean()", "average"},
         {"$t.softmax(-1)", "probabilities", 1},
         {"$t / 3", "third_part"}},
        w.tensor(is_float));
}

/// A draw that is unused, or equal in form to another, still moves the generator on.
void random_draw(Writer& w) {
  const Operand like = w.tensor([](const Operand& t) { return t.is_float && !t.is_wrapper; });
  w.say(w.fill(w.one_of({"torch.rand_like($t)", "torch.rand($shape, device=DEVICE)"}), like));
  w.use({{"torch.rand_like($t) - torch.rand_like($t)", "noise"},
         {"$t + torch.rand($shape, device=DEVICE)", "jittered"}},
        like);
}

void size_arithmetic(Writer& w) {
  w.use({{"$t * $t.shape[$dim]", "scaled", 1},
         {"$t + $t.numel()", "shifted"},
         {"$t + $t.dim()", "shifted"},
         {"$t[:len($t) // 2 + 1] * 2", "front", 1},
         {"$t.new_ones($t.shape[-1] + 1)", "padding", 1},
         {"$t * max($t.shape[0] - 2, 1)", "scaled", 1},
         {"$t + (-$t.shape[-1]) // 2", "shifted", 1},
         {"$t + $t.numel() % 4", "shifted"},
         {"$t * round($t.numel() / 4)", "scaled"}},
        w.tensor(is_numeric));
}

void number(Writer& w) {
  std::string name = w.find(Kind::kNumber).name;
  if (name.empty())
    name = w.add_parameter("factor offset", w.fill(w.one_of({"$c", "1.5"})), Kind::kNumber);
  w.use({{"$t * $number", "scaled weighted"},
         {"$t + $number", "shifted biased"},
         {"$t * ($number + 1)", "scaled"},
         {"torch.add($t, $tensor, alpha=$number)", "blended"},
         {"torch.full_like($t, $number)", "filled"}},
        w.tensor(is_float), {{"number", name}});
}

constexpr Piece kPieces[] = {
    {"values.input", "a plain tensor argument", kInput, input, kAlways, 2},
    {"values.arithmetic", "exact pointwise arithmetic", kBody, arithmetic, kAlways, 2.5},
    {"values.number", "a Python number from an argument or from state", kBody, number, kAlways,
     0.7},
    {"values.integer_input", "an argument of integers", kInput, integer_input, kRare, 0.5},
    {"values.chain", "several pointwise steps, with views between them", kBody, chain, kNoTrait,
     0.6},
    {"values.reduction", "sums", kBody, reduction, kNoTrait, 0.5},
    {"values.product", "matrix products", kBody, product, kNoTrait, 0.4},
    {"values.rearrangement", "joining, flipping and gathering", kBody, rearrangement, kNoTrait,
     0.5},
    {"values.factory", "tensors made inside compiled code", kBody, factory, kNoTrait, 0.6},
    {"values.conversion", "a change of dtype", kBody, conversion, kRare | kJumps},
    {"values.selection", "comparisons and other discontinuous operators", kBody, selection, kJumps},
    {"values.smooth", "operators that round", kBody, smooth, kCore | kRounds, 2},
    {"values.random", "random numbers, which Inductor draws in its own way", kBody, random_draw,
     kLimit | kRounds},
    {"values.size", "arithmetic on sizes", kBody, size_arithmetic, kNoTrait, 0.8},
};

}  // namespace

Family values_family() { return {{"values", "inputs and ordinary computation"}, kPieces}; }

}  // namespace lockstep::fuzz
