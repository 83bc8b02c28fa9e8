// tuple, list and collections.deque.

#include <algorithm>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/iterators.h"
#include "language/runtime/numbers.h"

namespace lockstep::language {
namespace {

/// Good only until Python code runs.
const Values& view(Run& run, Value sequence) {
  const auto* tuple = sequence.as<Tuple>();
  return tuple != nullptr ? tuple->items() : run.heap().items(expect<List>(sequence));
}

Values copy_of(Run& run, Value sequence) {
  run.charge_items(view(run, sequence).size());
  return view(run, sequence);
}

/// Charged as if every item moved.
Values& edit(Run& run, Value list) {
  Values& items = run.heap().edit(expect<List>(list));
  run.charge_steps(std::ssize(items) / 64);
  return items;
}

Class& family_of(Value sequence) {
  return sequence.as<Tuple>() != nullptr     ? types().tuple
         : has_type(sequence, types().deque) ? types().deque
                                             : types().list;
}

bool is_deque(Value sequence) { return &family_of(sequence) == &types().deque; }

Value make_like(Run& run, Value sequence, Values items) {
  return sequence.as<Tuple>() != nullptr ? Value(run.tuple(std::move(items)))
                                         : Value(run.list(std::move(items)));
}

const Record* slice_argument(const Args& args) {
  const Record* slice = as_record(args[1], types().slice);
  if (slice != nullptr && is_deque(args[0])) {
    raise(Error::kTypeError, "a deque cannot be sliced");
  }
  return slice;
}

SliceRange range_in(Run& run, const Record& slice, Value sequence) {
  const std::size_t size = view(run, sequence).size();
  const SliceRange range = resolve_slice(run, slice, static_cast<std::int64_t>(size));
  if (view(run, sequence).size() != size) {
    unsupported("an __index__ that changes the list being sliced");
  }
  return range;
}

std::size_t position_in(Run& run, Value sequence, Value index) {
  const std::int64_t wanted = to_index(run, index);
  return checked_position(wanted, view(run, sequence).size());
}

Value get(Run& run, const Args& args) {
  if (const Record* slice = slice_argument(args)) {
    const SliceRange range = range_in(run, *slice, args[0]);
    const Values& items = view(run, args[0]);
    Values picked;
    for (std::int64_t i = 0; i < range.count; ++i) {
      picked.push_back(items[range.start + i * range.step]);
    }
    return make_like(run, args[0], std::move(picked));
  }
  const std::size_t position = position_in(run, args[0], args[1]);
  return view(run, args[0])[position];
}

Value set(Run& run, const Args& args) {
  const Record* slice = slice_argument(args);
  if (slice == nullptr) {
    const std::size_t position = position_in(run, args[0], args[1]);
    run.heap().edit(expect<List>(args[0]))[position] = args[2];
    return Value::none();
  }
  const Values fresh = collect(run, args[2]);
  const SliceRange range = range_in(run, *slice, args[0]);
  Values& items = edit(run, args[0]);
  if (range.step == 1) {
    const auto first = items.begin() + range.start;
    items.insert(items.erase(first, first + range.count), fresh.begin(), fresh.end());
    return Value::none();
  }
  if (range.count != std::ssize(fresh)) {
    raise(Error::kValueError, "the sequence and the extended slice differ in size");
  }
  for (std::int64_t i = 0; i < range.count; ++i) {
    items[range.start + i * range.step] = fresh[i];
  }
  return Value::none();
}

Value take_at(Run& run, Value list, std::size_t position) {
  Values& items = run.heap().edit(expect<List>(list));
  run.charge_steps(static_cast<std::int64_t>(items.size() - position) / 64);
  const Value item = items[position];
  items.erase(items.begin() + position);
  return item;
}

Value erase(Run& run, const Args& args) {
  if (const Record* slice = slice_argument(args)) {
    const SliceRange range = range_in(run, *slice, args[0]);
    Values& items = edit(run, args[0]);
    for (std::int64_t i = 0; i < range.count; ++i) {
      items[range.start + i * range.step] = Value();
    }
    std::erase_if(items, [](Value item) { return item.is_absent(); });
  } else {
    take_at(run, args[0], position_in(run, args[0], args[1]));
  }
  return Value::none();
}

/// The first position of the item, or the size.
std::size_t find(Run& run, Value sequence, Value item) {
  std::size_t i = 0;
  while (i < view(run, sequence).size() && !equal(run, view(run, sequence)[i], item)) {
    ++i;
  }
  return i;
}

std::size_t find_or_raise(Run& run, Value sequence, Value item) {
  const std::size_t position = find(run, sequence, item);
  if (position >= view(run, sequence).size()) {
    raise(Error::kValueError, "the item is not in the sequence");
  }
  return position;
}

Value compare_sequences(Run& run, Comparison op, Value self, Value other) {
  if (!has_type(other, family_of(self))) {
    return not_implemented();
  }
  const Values left = copy_of(run, self);
  const Values right = copy_of(run, other);
  const bool equality = op == Comparison::kEqual || op == Comparison::kNotEqual;
  const bool sizes_decide = equality && left.size() != right.size() && self.as<List>() != nullptr;
  for (std::size_t i = 0; i < std::min(left.size(), right.size()) && !sizes_decide; ++i) {
    if (!equal(run, left[i], right[i])) {
      return equality ? Value::boolean(op == Comparison::kNotEqual)
                      : compare(run, op, left[i], right[i]);
    }
  }
  return Value::boolean(satisfies(left.size() <=> right.size(), op));
}

Value concatenate(Run& run, const Args& args) {
  if (!has_type(args[1], family_of(args[0]))) {
    return not_implemented();
  }
  Values items = copy_of(run, args[0]);
  const Values& more = view(run, args[1]);
  items.insert(items.end(), more.begin(), more.end());
  return make_like(run, args[0], std::move(items));
}

Values repeated(Run& run, Value sequence, Value times) {
  const std::int64_t count = std::clamp<std::int64_t>(to_index(run, times), 0, INT32_MAX);
  const Values once = copy_of(run, sequence);
  run.charge_items(once.size() * count);
  Values items;
  for (std::int64_t i = 0; i < count && !once.empty(); ++i) {
    items.insert(items.end(), once.begin(), once.end());
  }
  return items;
}

Value repeat(Run& run, const Args& args) {
  if (args[1].is_integral()) {
    return make_like(run, args[0], repeated(run, args[0], args[1]));
  }
  if (args[1].is_object() && find_member(run, type_of(args[1]), "__index__").is_present()) {
    refuse_argument(args[1]);
  }
  return not_implemented();
}

Value represent(Run& run, const Args& args) {
  const Values items = copy_of(run, args[0]);
  const std::string inside = join_reprs(run, items);
  if (args[0].as<Tuple>() != nullptr) {
    return run.str("(" + inside + (items.size() == 1 ? ",)" : ")"));
  }
  if (!is_deque(args[0])) {
    return run.str("[" + inside + "]");
  }
  const Value bound = args[0].as<List>()->bound();
  return run.str(type_of(args[0]).name() + "([" + inside + "]" +
                 (bound.is_given() ? ", maxlen=" + to_repr(run, bound) : "") + ")");
}

ClassBuilder define_sequence(Class& type) {
  ClassBuilder builder(type);
  define_comparisons(builder, compare_sequences);
  return builder.subclassable()
      .method("__len__",
              [](Run& run, const Args& args) { return Value::count(view(run, args[0]).size()); })
      .method("__getitem__", taking(2, get))
      .method("__iter__",
              [](Run& run, const Args& args) {
                return iterate_sequence(run, args[0].as<Tuple>() ? args[0] : self_of<List>(args));
              })
      .method("__contains__", taking(2,
                                     [](Run& run, const Args& args) {
                                       const std::size_t position = find(run, args[0], args[1]);
                                       return Value::boolean(position < view(run, args[0]).size());
                                     }))
      .method("__repr__", represent)
      .method("index", taking(2,
                              [](Run& run, const Args& args) {
                                return Value::count(find_or_raise(run, args[0], args[1]));
                              }))
      .method("count", taking(2, [](Run& run, const Args& args) {
                const Values items = copy_of(run, args[0]);
                return Value::integer(std::count_if(items.begin(), items.end(), [&](Value item) {
                  return equal(run, item, args[1]);
                }));
              }));
}

void define_arithmetic(ClassBuilder& builder) {
  builder.method("__add__", taking(2, concatenate))
      .method("__mul__", taking(2, repeat))
      .method("__rmul__", taking(2, repeat));
}

bool is_over_bound(Run& run, const List& list) {
  return list.bound().is_given() && std::ssize(run.heap().items(list)) > list.bound().as_int();
}

void append(Run& run, List& list, Value item) {
  run.charge_items(1);
  run.heap().append(list, item);
  if (is_over_bound(run, list)) {
    take_at(run, list, 0);
  }
}

void prepend(Run& run, List& list, Value item) {
  run.charge_items(1);
  Values& items = edit(run, list);
  items.insert(items.begin(), item);
  if (is_over_bound(run, list)) {
    edit(run, list).pop_back();
  }
}

using Adder = void (*)(Run&, List&, Value);

Native adding_one(Adder add) {
  return [add](Run& run, const Args& args) {
    add(run, self_of<List>(args, 1), args[1]);
    return Value::none();
  };
}

void add_all(Run& run, List& list, Value iterable, Adder add) {
  for_each_item(run, iterable.is(list) ? run.tuple(copy_of(run, list)) : iterable,
                [&](Value item) { add(run, list, item); });
}

Native adding_all(Adder add) {
  return [add](Run& run, const Args& args) {
    add_all(run, self_of<List>(args, 1), args[1], add);
    return Value::none();
  };
}

Value initialize(Run& run, Value self, Value iterable) {
  edit(run, self).clear();
  if (iterable.is_present()) {
    add_all(run, expect<List>(self), iterable, append);
  }
  return Value::none();
}

ClassBuilder define_mutable_sequence(Class& type) {
  return define_sequence(type)
      .constant("__hash__", Value::none())
      .method("__setitem__", taking(3, set))
      .method("__delitem__", taking(2, erase))
      .method("append", adding_one(append))
      .method("extend", adding_all(append))
      .method("__iadd__",
              [](Run& run, const Args& args) {
                add_all(run, self_of<List>(args, 1), args[1], append);
                return args[0];
              })
      .method(
          "__reversed__",
          [](Run& run, const Args& args) { return iterate_backwards(run, self_of<List>(args)); })
      .method("pop",
              [](Run& run, const Args& args) {
                args.expect(1, is_deque(args[0]) ? 1 : 2);
                const Value index = args[1].or_else(Value::integer(-1));
                return take_at(run, args[0], position_in(run, args[0], index));
              })
      .method("remove", taking(2,
                               [](Run& run, const Args& args) {
                                 take_at(run, args[0], find_or_raise(run, args[0], args[1]));
                                 return Value::none();
                               }))
      .method("clear",
              taking(1, [](Run& run, const Args& args) { return initialize(run, args[0], {}); }))
      .method("reverse", taking(1,
                                [](Run& run, const Args& args) {
                                  Values& items = edit(run, args[0]);
                                  std::reverse(items.begin(), items.end());
                                  return Value::none();
                                }))
      .method("copy", [&type](Run& run, const Args& args) -> Value {
        if (is_deque(args[0]) && !type_of(args[0]).is_shared()) {
          unsupported("copying a " + type_of(args[0]).name());
        }
        return run.make<List>(type, copy_of(run, args[0]), self_of<List>(args).bound());
      });
}

void define_tuple() {
  ClassBuilder builder = define_sequence(types().tuple);
  define_arithmetic(builder);
  builder
      .constructor([](Run& run, const Args& args) -> Value {
        args.expect(1, 2);
        Class& type = *args[0].as<Class>();
        if (&type == &types().tuple && &type_of(args[1]) == &type) {
          return args[1];
        }
        return run.make<Tuple>(type, args.size() == 1 ? Values() : collect(run, args[1]));
      })
      .method(
          "__hash__",
          [](Run& run, const Args& args) { return hash_items(run, self_of<Tuple>(args).items()); })
      .lacks("__class_getitem__ __getnewargs__");
}

Value insert(Run& run, const Args& args) {
  const std::int64_t index = to_index(run, args[1]);
  run.charge_items(1);
  Values& items = edit(run, args[0]);
  const std::int64_t size = std::ssize(items);
  items.insert(items.begin() + std::clamp<std::int64_t>(index < 0 ? index + size : index, 0, size),
               args[2]);
  return Value::none();
}

void define_list() {
  ClassBuilder builder = define_mutable_sequence(types().list);
  define_arithmetic(builder);
  builder
      .constructor([](Run& run, const Args& args) -> Value {
        return run.make<List>(*args[0].as<Class>(), Values());
      })
      .method("__init__",
              [](Run& run, const Args& args) {
                args.expect(1, 2);
                return initialize(run, args[0], args[1]);
              })
      .method("__imul__", taking(2,
                                 [](Run& run, const Args& args) {
                                   Values items = repeated(run, args[0], args[1]);
                                   edit(run, args[0]) = std::move(items);
                                   return args[0];
                                 }))
      .method("insert", taking(3, insert))
      .method("sort",
              [](Run& run, const Args& args) {
                const auto [self, key, reverse] = args.bind({"self", "*key?", "*reverse?"});
                Values items = sort_values(run, copy_of(run, self), key, reverse);
                edit(run, self) = std::move(items);
                return Value::none();
              })
      .lacks("__class_getitem__");
}

Value rotate(Run& run, const Args& args) {
  args.expect(1, 2);
  const std::int64_t steps = to_index(run, args[1].or_else(Value::integer(1)));
  if (Values& items = edit(run, args[0]); !items.empty()) {
    const std::int64_t size = std::ssize(items);
    std::rotate(items.begin(), items.end() - (steps % size + size) % size, items.end());
  }
  return Value::none();
}

// `maxlen` is fixed when the deque is made, so a subclass cannot set it in its `__init__`.
void define_deque() {
  define_mutable_sequence(types().deque)
      .constructor([](Run& run, const Args& args) -> Value {
        const auto [type, iterable, bound] = args.bind({"cls", "iterable?", "maxlen?"});
        if (bound.is_given() && (!bound.is_int() || bound.as_int() < 0)) {
          raise(bound.is_int() ? Error::kValueError : Error::kTypeError, "a bad maxlen");
        }
        return run.make<List>(*type.as<Class>(), Values(), bound.or_else(Value::none()));
      })
      .method("__init__",
              [](Run& run, const Args& args) {
                const auto [self, iterable, bound] = args.bind({"self", "iterable?", "maxlen?"});
                if (!bound.or_else(Value::none()).is(expect<List>(self).bound())) {
                  unsupported("changing a deque's maxlen");
                }
                return initialize(run, self, iterable);
              })
      .property("maxlen", [](Run&, const Args& args) { return self_of<List>(args).bound(); })
      .method("appendleft", adding_one(prepend))
      .method("extendleft", adding_all(prepend))
      .method("popleft", taking(1,
                                [](Run& run, const Args& args) {
                                  return take_at(run, args[0],
                                                 position_in(run, args[0], Value::integer(0)));
                                }))
      .method("rotate", rotate)
      .lacks("__add__ __class_getitem__ __copy__ __imul__ __mul__ __rmul__ insert");
}

}  // namespace

void define_sequence_types() {
  define_tuple();
  define_list();
  define_deque();
}

}  // namespace lockstep::language
