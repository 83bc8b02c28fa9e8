// set and frozenset.

#include <algorithm>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/iterators.h"
#include "language/builtins/mappings.h"
#include "language/runtime/exceptions.h"
#include "language/runtime/numbers.h"

namespace lockstep::language {
namespace {

Values members_of(Run& run, Value set) {
  Values members;
  for (const auto& item : items_of(run, expect<Dict>(set))) {
    members.push_back(item.first);
  }
  return members;
}

bool has(Run& run, Value set, Value member) {
  const Key key(run, member);
  return run.heap().find(expect<Dict>(set), key).is_present();
}

void add_all(Run& run, Value set, const Values& members) {
  for (const Value member : members) {
    store_item(run, expect<Dict>(set), member, Value::none());
  }
}

Value make_set(Run& run, Class& type, const Values& members) {
  Dict& set = run.make<Dict>(type);
  add_all(run, set, members);
  return set;
}

/// A set cannot be hashed, so one that is looked up stands for the equal frozenset.
Value lookup_form(Run& run, Value member) {
  return &type_of(member) == &types().set
             ? make_set(run, types().frozenset, members_of(run, member))
             : member;
}

Value to_set(Run& run, Value iterable) {
  return is_set(iterable) ? iterable : make_set(run, types().set, collect(run, iterable));
}

/// CPython's order is known for one member, and for ints below its smallest table size.
Values ordered_members(Run& run, Value set) {
  Values members = members_of(run, set);
  if (members.size() <= 1) {
    return members;
  }
  if (!std::all_of(members.begin(), members.end(), [](Value member) {
        return member.is_integral() && member.as_int() >= 0 && member.as_int() < 8;
      })) {
    unsupported("the order of a set's members");
  }
  return sort_values(run, members, {}, {});
}

/// The fields are the set, a tuple of its members at the start, and a cell with an iterator over
/// them, or None once spent.
Value advance(Run& run, const Record& self) {
  const Value rest = run.heap().get(cell_in(self, 2));
  if (rest.is_none()) {
    return {};
  }
  const Values now = members_of(run, self[0]);
  const Values& before = self[1].as<Tuple>()->items();
  if (now.size() != before.size()) {
    raise(Error::kRuntimeError, "set changed size during iteration");
  }
  if (!std::ranges::equal(now, before, &Value::is)) {
    unsupported("replacing a set's members while iterating over it");
  }
  const Value member = next(run, rest);
  if (member.is_absent()) {
    run.heap().set(cell_in(self, 2), Value::none());
  }
  return member;
}

Value iterate_set(Run& run, const Args& args) {
  static Class& type = record_iterator("set_iterator", advance).type();
  const Value rest = iterate_values(run, ordered_members(run, args[0]));
  return run.record(type, {args[0], run.tuple(members_of(run, args[0])), run.make<Cell>(rest)});
}

/// The members of `set` that are, or are not, in `other`.
Values select(Run& run, Value set, Value other, bool present) {
  Values members = members_of(run, set);
  std::erase_if(members, [&](Value member) { return has(run, other, member) != present; });
  return members;
}

using Combination = Values (*)(Run&, Value, Value);

Values joined(Values first, const Values& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}
Values either(Run& run, Value a, Value b) { return joined(members_of(run, a), members_of(run, b)); }
Values both(Run& run, Value a, Value b) { return select(run, a, b, true); }
Values only_first(Run& run, Value a, Value b) { return select(run, a, b, false); }
Values only_one(Run& run, Value a, Value b) {
  Values first = only_first(run, a, b);
  return joined(std::move(first), only_first(run, b, a));
}

void replace_members(Run& run, Value set, const Values& members) {
  run.heap().edit(expect<Dict>(set)) = Table();
  add_all(run, set, members);
}

template <Combination kCombine>
void replace_with(Run& run, Value set, Value iterable) {
  replace_members(run, set, kCombine(run, set, to_set(run, iterable)));
}

void extend(Run& run, Value set, Value iterable) {
  if (is_set(iterable)) {
    return add_all(run, set, members_of(run, iterable));
  }
  for_each_item(run, iterable, [&](Value member) { add_all(run, set, {member}); });
}

struct Operation {
  std::string symbol;  // "or" for `__or__`
  std::string name;
  std::string update;
  Combination combine;
  void (*change)(Run&, Value set, Value iterable);
};

void define_operation(ClassBuilder& builder, const Operation& operation) {
  Class& type = builder.type();
  const Combination combine = operation.combine;
  const Native fresh = taking(2, [&type, combine](Run& run, const Args& args) {
    return make_set(run, type, combine(run, args[0], to_set(run, args[1])));
  });
  builder.method(operation.name, fresh)
      .method("__" + operation.symbol + "__", [fresh](Run& run, const Args& args) {
        return is_set(args[1]) ? fresh(run, args) : not_implemented();
      });
  if (&type == &types().frozenset) {
    return;
  }
  const Native in_place = taking(2, [change = operation.change](Run& run, const Args& args) {
    change(run, args[0], args[1]);
    return Value::none();
  });
  builder.method(operation.update, in_place)
      .method("__i" + operation.symbol + "__", [in_place](Run& run, const Args& args) {
        if (!is_set(args[1])) {
          return not_implemented();
        }
        in_place(run, args);
        return args[0];
      });
}

Value compare_sets(Run& run, Comparison op, Value self, Value other) {
  if (!is_set(other)) {
    return not_implemented();
  }
  const bool within = only_first(run, self, other).empty();
  const bool covers = only_first(run, other, self).empty();
  return Value::boolean(satisfies(within && covers ? std::partial_ordering::equivalent
                                  : within         ? std::partial_ordering::less
                                  : covers         ? std::partial_ordering::greater
                                                   : std::partial_ordering::unordered,
                                  op));
}

Native comparing(Comparison op) {
  return taking(2, [op](Run& run, const Args& args) {
    return compare_sets(run, op, args[0], to_set(run, args[1]));
  });
}

ClassBuilder define_set(Class& type) {
  ClassBuilder builder(type);
  define_comparisons(builder, compare_sets);
  define_operation(builder, {"or", "union", "update", either, extend});
  define_operation(builder,
                   {"and", "intersection", "intersection_update", both, replace_with<both>});
  define_operation(
      builder, {"sub", "difference", "difference_update", only_first, replace_with<only_first>});
  define_operation(builder, {"xor", "symmetric_difference", "symmetric_difference_update", only_one,
                             replace_with<only_one>});
  return builder
      .constructor([&type](Run& run, const Args& args) {
        args.expect(1, 2);
        return make_set(run, type,
                        args.size() == 1 ? Values() : collect_in_any_order(run, args[1]));
      })
      .method("__len__",
              [](Run& run, const Args& args) {
                return Value::count(run.heap().entries(self_of<Dict>(args)).size());
              })
      .method("__contains__",
              taking(2,
                     [](Run& run, const Args& args) {
                       return Value::boolean(has(run, args[0], lookup_form(run, args[1])));
                     }))
      .method("__iter__", iterate_set)
      .method("copy", taking(1,
                             [&type](Run& run, const Args& args) {
                               return make_set(run, type, members_of(run, args[0]));
                             }))
      .method("issubset", comparing(Comparison::kLessEqual))
      .method("issuperset", comparing(Comparison::kGreaterEqual))
      .method("isdisjoint",
              taking(2,
                     [](Run& run, const Args& args) {
                       return Value::boolean(both(run, args[0], to_set(run, args[1])).empty());
                     }))
      .lacks("__class_getitem__ __rand__ __repr__ __ror__ __rsub__ __rxor__");
}

Native removing(bool must_exist) {
  return [must_exist](Run& run, const Args& args) {
    Dict& self = self_of<Dict>(args, 1);
    if (!erase_item(run, self, Key(run, lookup_form(run, args[1]))) && must_exist) {
      raise_key_error(run, args[1]);
    }
    return Value::none();
  };
}

}  // namespace

bool is_set(Value value) {
  return &type_of(value) == &types().set || &type_of(value) == &types().frozenset;
}

Values collect_in_any_order(Run& run, Value iterable) {
  return is_set(iterable) ? members_of(run, iterable) : collect(run, iterable);
}

void define_set_types() {
  define_set(types().frozenset).method("__hash__", [](Run& run, const Args& args) {
    std::uint64_t combined = 0;
    for (const Value member : members_of(run, args[0])) {
      combined += hash(run, member);
    }
    return Value::count(combined);
  });
  define_set(types().set)
      .constant("__hash__", Value::none())
      .method("add", taking(2,
                            [](Run& run, const Args& args) {
                              add_all(run, args[0], {args[1]});
                              return Value::none();
                            }))
      .method("remove", removing(true))
      .method("discard", removing(false))
      .method("clear", taking(1,
                              [](Run& run, const Args& args) {
                                replace_members(run, args[0], {});
                                return Value::none();
                              }))
      .lacks("pop");
}

}  // namespace lockstep::language
