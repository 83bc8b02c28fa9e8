// What the caller does between calls.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

void repeat(Writer&) {}

/// Passes a new variable in place of one tensor argument, which is the pattern's `$t`.
void replace_argument(Writer& w, std::string_view names, std::string_view pattern) {
  Argument& argument = pick_argument(w);
  argument.value = w.let(names, w.fill(pattern, w.operand(argument.value)));
}

void new_values(Writer& w) { replace_argument(w, "fresh other", w.wrapped("$data")); }

/// Every argument of the old shape changes with it, or few calls would stay valid.
void new_shape(Writer& w) {
  const Sizes old_sizes = w.operand(pick_argument(w).value).sizes;
  w.require(!old_sizes.empty());
  if (w.failed()) return;
  Sizes sizes = old_sizes;
  const std::int64_t growth = w.random().between(1, 2);
  sizes[w.random().below(sizes.size())] += growth;
  for (Argument& argument : w.call().arguments) {
    if (argument.kind != Kind::kTensor) continue;
    const Operand old = w.operand(argument.value);
    if (old.sizes != old_sizes) continue;
    const std::string_view options = old.requires_grad && old.is_leaf ? "requires_grad=True" : "";
    argument.value = w.let("longer larger", w.wrapped(w.literal(sizes, options)));
  }
}

void new_dtype(Writer& w) { replace_argument(w, "precise", "$t.detach().double()"); }

void new_layout(Writer& w) {
  replace_argument(w, "strided",
                   w.one_of({"torch.stack([$t, $t], -1)[..., 0]", "torch.stack([$t, $t])[1]",
                             "$t.t().contiguous().t()", "$t[0].expand($shape)"}));
}

void swap_arguments(Writer& w) {
  Argument& one = pick_argument(w);
  const std::string value = one.value;
  for (Argument& other : w.call().arguments) {
    if (other.kind == Kind::kTensor && other.value != value)
      return std::swap(one.value, other.value);
  }
  w.require(false);
}

void new_number(Writer& w) {
  Argument& argument = pick_argument(w, Kind::kNumber);
  argument.value = w.one_of({"0", "1", "7", "-1", "0.25", "1.0", "2.5"});
}

void feed_back(Writer& w) {
  Argument& argument = pick_argument(w);
  argument.value = pick_result(w, shaped(w.operand(argument.value).sizes)).name;
}

/// A write shows aliasing that should or should not be there, and views that autograd forbids.
void write_to_result(Writer& w) {
  w.use({{"$t.add_($k)"}, {"$t.mul_($k)"}, {"$t[$row] = $k", "", 1}}, pick_result(w, is_writable));
}

void write_to_input(Writer& w) {
  const Operand tensor = w.tensor(is_numeric);
  w.say(w.fill(is_writable(tensor) ? "$t.add_($k)" : "with torch.no_grad():\n    $t.add_($k)",
               tensor));
}

constexpr Piece kPieces[] = {
    {"scenario.repeat", "the same call again", kChange, repeat, kAlways, 0.7},
    {"scenario.new_values", "a call with another tensor", kChange, new_values, kAlways, 0.5},
    {"scenario.new_number", "a call with another number", kChange, new_number, kAlways, 2},
    {"scenario.new_shape", "a call with other sizes", kChange, new_shape},
    {"scenario.new_dtype", "a call with another dtype", kChange, new_dtype, kRare | kJumps},
    {"scenario.new_layout", "a call with other strides", kChange, new_layout},
    {"scenario.swap", "a call with two arguments swapped", kChange, swap_arguments},
    {"scenario.feed_back", "a result passed to the next call", kChange, feed_back},
    {"scenario.write_to_result", "a write to a result", kAfter, write_to_result, kCore},
    {"scenario.write_to_input", "a write between calls", kChange | kAfter, write_to_input},
    {"scenario.compiled_module", "a module is compiled, not a function"},
};

}  // namespace

Family scenario_family() {
  return {{"scenario", "several calls, with one thing changed between them"}, kPieces};
}

}  // namespace lockstep::fuzz
