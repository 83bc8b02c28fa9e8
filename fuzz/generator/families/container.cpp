// Lists, dicts, sets and iterators that outlive a call.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

void make_list(Writer& w) {
  std::string value = w.fill(w.one_of({"[]", "[$data]", "[$data, $data]"}));
  if (w.opts_for("container.deque", 0.7)) {
    w.import("import collections");
    value = "collections.deque(" + value + std::string(w.one_of({")", ", maxlen=2)"}));
  }
  w.let("history recent", value, Kind::kList);
}

void make_dict(Writer& w) {
  std::string value = w.fill(w.one_of({"{}", R"({"a": $data})", R"({"a": $data, "b": $data})"}));
  if (w.opts_for("container.special_dict", 0.7)) {
    w.import("import collections");
    value = std::string(w.one_of({"collections.OrderedDict(", "collections.defaultdict(int, "})) +
            value + ")";
  }
  w.let("cache registry", value, Kind::kDict);
}

void make_set(Writer& w) {
  w.let("visited", std::string(w.one_of({"set()", "{2, 3}"})), Kind::kSet);
}

/// A container is reached as a global or, sometimes, under a second name as an argument.
std::string need_container(Writer& w, Kind kind, void (*make)(Writer&)) {
  const Variable container = w.need(kind, make);
  if (w.in_function() && container.is_shared && w.opts_for("container.argument", 0.3)) {
    return w.add_parameter("items", container.name, kind);
  }
  return container.name;
}

void use_container(Writer& w, Kind kind, void (*make)(Writer&), std::initializer_list<Form> forms) {
  const std::string container = need_container(w, kind, make);
  w.use(forms, w.tensor(is_float), {{"items", container}});
}

void write_list(Writer& w) {
  use_container(w, Kind::kList, make_list,
                {{"$items.append($t)"},
                 {"$items.append($t * $k)"},
                 {"$items.append($t.detach())"},
                 {"$items.insert(0, $t + 1)"},
                 {"$items.extend([$t, $t + 1])"},
                 {"$items[0] = $t"},
                 {"$items[-1] += $t"},
                 {"$items[:1] = [$t, $t]"},
                 {"$items.reverse()"},
                 {"$items.clear()"},
                 {"del $items[0]"},
                 {"$items.appendleft($t)"},
                 {"$items.rotate(1)"}});
}

void read_list(Writer& w) {
  use_container(w, Kind::kList, make_list,
                {{"$items[0]", "oldest"},
                 {"$items[-1] + $t", "smoothed"},
                 {"$items.pop()", "newest"},
                 {"$t * len($items)", "scaled"},
                 {"sum($items, $t)", "pooled"},
                 {"$t + 1 if $items else $t - 1", "adjusted"}});
}

void write_dict(Writer& w) {
  use_container(w, Kind::kDict, make_dict,
                {{R"($items["a"] = $t)"},
                 {R"($items["c"] = $t * $k)"},
                 {R"($items["a"] += $t)"},
                 {R"($items[len($items)] = $t)"},
                 {R"($items["a"] = $items.pop("a"))"},
                 {R"($items.update(b=$t, a=$t + 1))"},
                 {R"($items.pop("b", None))"},
                 {R"($items.move_to_end("a"))"},
                 {R"($items.popitem())"},
                 {R"($items.clear())"}});
}

void read_dict(Writer& w) {
  use_container(w, Kind::kDict, make_dict,
                {{R"($items["a"] * $t)", "recalled"},
                 {R"($t + $items["c"])", "recalled"},
                 {R"($items.get("c", $t))", "recalled"},
                 {R"($items.setdefault("c", $t + 1))", "recalled"},
                 {R"($t + 1 if "c" in $items else $t - 1)", "adjusted"},
                 {R"(next(iter($items.values())) + 1)", "oldest"},
                 {R"($t * len($items))", "scaled"}});
}

void use_set(Writer& w) {
  use_container(w, Kind::kSet, make_set,
                {{"$items.add($k)"},
                 {"$items.add($t.dim())"},
                 {"$items.discard($k)"},
                 {"$items.update([$k, 7])"},
                 {"$t + 1 if $k in $items else $t - 1", "adjusted"},
                 {"$t * len($items)", "scaled"}});
}

void make_iterator(Writer& w) {
  w.let("schedule", w.fill(w.one_of({"iter([$k, $k, $k, $k, $k, $k])", "iter(range(2, 9))"})),
        Kind::kIterator);
}

void advance_iterator(Writer& w) {
  const std::string iterator = need_container(w, Kind::kIterator, make_iterator);
  if (!w.in_function()) return w.say("next(" + iterator + ")");
  w.let("scheduled", w.fill("$t * next($iterator)", {{"iterator", iterator}}));
}

/// What compiled code builds has to be rebuilt when it escapes.
void store_structure(Writer& w) {
  use_container(w, Kind::kDict, make_dict,
                {{R"($items["pair"] = ($t, $t + 1))"},
                 {R"($items["both"] = [$t] * 2)"},
                 {R"($items["shape"] = $t.shape)"},
                 {R"($items["x"] = $items["y"] = [$t * $k])"},
                 {R"($items.setdefault("log", []).append($t.dim()))"},
                 {R"($items["later"] = lambda: $t)"}});
}

constexpr unsigned kAnywhere = kBody | kChange;

constexpr Piece kPieces[] = {
    {"container.list", "a list is changed", kAnywhere, write_list, kCore, 1.5},
    {"container.read_list", "a list is read", kBody, read_list},
    {"container.dict", "a dict is changed", kAnywhere, write_dict, kNoTrait, 1.5},
    {"container.read_dict", "a dict is read", kBody, read_dict},
    {"container.set", "a set of numbers", kAnywhere, use_set, kRare},
    {"container.iterator", "an iterator made outside", kAnywhere, advance_iterator,
     kRare | kBreaks},
    {"container.structure", "a structure made in compiled code is kept", kBody, store_structure},
    {"container.deque", "a deque in place of a list", kOption, nullptr, kBreaks},
    {"container.special_dict", "an OrderedDict or defaultdict", kOption, nullptr, kBreaks},
    {"container.argument", "a container as an argument"},
};

}  // namespace

Family container_family() {
  return {{"container", "lists, dicts, sets and iterators that outlive a call"}, kPieces};
}

}  // namespace lockstep::fuzz
