// Python's own object model, which a tracing compiler has to imitate.

#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

void record_instance(Writer& w, const std::string& type) {
  const std::string record = w.let("record", w.fill(type + "($t, $k)"), Kind::kObject);
  w.declare_member(record, "total", Kind::kTensor);
  w.declare_member(record, "count", Kind::kNumber);
}

void new_object(Writer& w) {
  const std::string type = w.fresh("Record");
  const bool has_slots = w.chance(0.3);
  w.define("class " + type + ":\n" + (has_slots ? "    __slots__ = (\"total\", \"count\")\n" : "") +
           "    def __init__(self, total, count):\n        self.total = total\n"
           "        self.count = count");
  record_instance(w, type);
}

void dataclass(Writer& w) {
  const std::string type = w.fresh("Summary");
  w.import("import dataclasses");
  const bool checks = w.chance(0.3);
  w.define("@dataclasses.dataclass\nclass " + type +
           ":\n    total: torch.Tensor\n    count: int\n" +
           (checks ? "    def __post_init__(self):\n        self.count += 1\n" : ""));
  record_instance(w, type);
}

void namespace_object(Writer& w) {
  w.import("import types");
  const std::string name =
      share(w, "settings", w.fill("types.SimpleNamespace(count=$k)"), Kind::kObject);
  w.declare_member(name, "count", Kind::kNumber);
  w.let("scaled", w.fill("$t * $owner.count", {{"owner", name}}));
}

void copy_object(Writer& w) {
  const std::string original = w.need(Kind::kObject, make_object).name;
  w.import("import copy");
  const std::string duplicate = w.let("duplicate", "copy.copy(" + original + ")", Kind::kObject);
  w.declare_member(duplicate, "count", Kind::kNumber);
  w.declare_member(duplicate, "total", Kind::kTensor);
  w.say(w.fill("$copy.count += $k", {{"copy", duplicate}}));
}

/// A function is an object too: it has attributes and defaults that outlive a call.
void function_state(Writer& w) {
  const std::string name = w.fresh("adjust");
  const std::string_view pattern = w.one_of({
      "def $name(value):\n    $name.count += 1\n    return value * $name.count",
      "def $name(value):\n    return value * $name.count",
      "def $name(value, seen=[]):\n    seen.append(value.dim())\n    return value * len(seen)",
  });
  w.define(w.fill(pattern, {{"name", name}}));
  if (pattern.find(".count") != std::string_view::npos) {
    w.at_top([&] {
      w.say(w.fill("$name.count = $k", {{"name", name}}));
      w.declare({.name = name + ".count", .kind = Kind::kNumber, .is_shared = true});
    });
  }
  w.let("adjusted", w.fill(name + "($t)"));
}

/// A class made by a factory, or in compiled code, whose method closes over state.
void closure_class(Writer& w) {
  const std::string log = share(w, "journal", "[]", Kind::kOther);
  const std::string type = w.fresh("Scribe");
  const std::string text = w.fill(
      "class $Type:\n    def note(self, value):\n        entries.append(value.dim())\n"
      "        return value * $k",
      {{"Type", type}});
  const std::string factory = w.fresh("make_scribe");
  w.define("def " + factory + "(entries):\n" + indented(text) + "    return " + type);
  std::string made = factory + "(" + log + ")";
  if (w.chance(0.7)) made = share(w, "scribe_class", made, Kind::kOther);
  w.let("noted", w.fill(made + "().note($t)"));
}

/// The object's class decides which method runs, and may change under the compiler.
void polymorphism(Writer& w) {
  const auto is_strategy = [](std::string_view name) { return name == "strategy"; };
  if (w.find(Kind::kOther, is_strategy).name.empty()) {
    w.require(w.in_function() && w.fresh("strategy") == "strategy");
    w.define(w.fill("class Gentle:\n    def __call__(self, value):\n        return value + $k"));
    w.define(
        w.fill("class Harsh(Gentle):\n    def __call__(self, value):\n"
               "        return super().__call__(value) * $k"));
    w.at_top([&] {
      w.say("strategy = " + std::string(w.one_of({"Gentle()", "Harsh()"})));
      w.declare({.name = "strategy", .kind = Kind::kOther, .is_shared = true});
    });
  }
  if (!w.in_function() || w.chance(0.4)) {
    w.say(w.fill(w.one_of({"strategy.__class__ = Harsh", "strategy.__class__ = Gentle",
                           "Gentle.__call__ = lambda self, value: value - $k"})));
  }
  if (w.in_function()) w.let("treated", w.fill("strategy($t)"));
}

/// What has not run when the call returns must not have run in compiled code either.
void deferred_work(Writer& w) {
  const std::string pending = share(w, "pending", "[]", Kind::kOther);
  w.use({{"$pending.append(lambda: $t * $k)"},
         {"$pending.append($t.shape)"},
         {"$pending.append(iter([$t, $t + 1]))"},
         {"$pending.append($t * k for k in (2, 3))"}},
        w.tensor(is_numeric), {{"pending", pending}});
}

void context_manager(Writer& w) {
  const std::string owner = w.need(Kind::kObject, make_object).name;
  const std::string name = w.fresh("raised_count");
  w.import("import contextlib");
  w.define(
      w.fill("@contextlib.contextmanager\ndef $name(owner):\n    before = owner.count\n"
             "    owner.count = before + $k\n    try:\n        yield\n    finally:\n"
             "        owner.count = before",
             {{"name", name}}));
  w.block("with " + name + "(" + owner + "):", [&] {
    w.steps(kBody, w.random().between(0, 1));
    w.let("scaled", w.fill("$t * $owner.count", {{"owner", owner}}));
  });
}

constexpr Piece kPieces[] = {
    {"classes.new_object", "an object made in compiled code", kBody, new_object},
    {"classes.dataclass", "a dataclass made in compiled code", kBody, dataclass, kNoTrait, 0.7},
    {"classes.namespace", "a `SimpleNamespace` as state", kBody, namespace_object, kBreaks, 0.5},
    {"classes.copy", "`copy.copy` of an object", kBody, copy_object, kBreaks, 0.7},
    {"classes.function_state", "a function's attributes and defaults", kBody, function_state,
     kBreaks, 0.7},
    {"classes.closure_class", "a method that closes over state", kBody, closure_class,
     kBreaks | kRare},
    {"classes.polymorphism", "an object's class or method changes", kBody | kChange, polymorphism,
     kBreaks, 0.7},
    {"classes.deferred", "a closure, iterator or generator escapes", kBody, deferred_work,
     kBreaks | kRare},
    {"classes.context_manager", "a context manager that changes state", kBody, context_manager,
     kBreaks | kNests, 0.7},
};

}  // namespace

Family classes_family() {
  return {{"classes", "objects, classes and functions as values"}, kPieces};
}

}  // namespace lockstep::fuzz
