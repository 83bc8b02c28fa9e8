#include "language/builtins/iterators.h"

#include <algorithm>
#include <cmath>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/mappings.h"
#include "language/runtime/exceptions.h"
#include "language/vm/interpreter.h"

namespace lockstep::language {
namespace {

[[noreturn]] void raise_stop_iteration() { raise(Error::kStopIteration, ""); }

/// The fields are the container and a cell with the next position, or None once spent.
template <class ItemAt>
Value advance_position(Run& run, const Record& self, const ItemAt& item_at) {
  const Value position = run.heap().get(cell_in(self, 1));
  if (position.is_none()) {
    return {};
  }
  const Value item = item_at(static_cast<std::size_t>(position.as_int()));
  run.heap().set(cell_in(self, 1),
                 item.is_absent() ? Value::none() : Value::integer(position.as_int() + 1));
  return item;
}

Value advance_sequence(Run& run, const Record& self) {
  return advance_position(run, self, [&](std::size_t position) {
    const auto* list = self[0].as<List>();
    if (self[2].is_present() && std::ssize(run.heap().items(*list)) != self[2].as_int()) {
      raise(Error::kRuntimeError, "deque mutated during iteration");
    }
    const Values& items = list != nullptr ? run.heap().items(*list) : self[0].as<Tuple>()->items();
    return position < items.size() ? items[position] : Value();
  });
}

Value advance_by_index(Run& run, const Record& self) {
  return advance_position(run, self, [&](std::size_t position) {
    try {
      return get_item(run, self[0], Value::count(position));
    } catch (const Raised& raised) {
      if (!raised.is(Error::kIndexError) && !raised.is(Error::kStopIteration)) {
        throw;
      }
      return Value();
    }
  });
}

Value advance_enumerate(Run& run, const Record& self) {
  const Value item = next(run, self[0]);
  if (item.is_absent()) {
    return {};
  }
  const Value index = run.heap().get(cell_in(self, 1));
  run.heap().set(cell_in(self, 1), binary(run, BinaryOperator::kAdd, index, Value::integer(1)));
  return run.tuple({index, item});
}

/// The next item of each iterator in the tuple, up to the first that has none.
Values next_of_each(Run& run, Value iterators) {
  Values items;
  for (const Value iterator : iterators.as<Tuple>()->items()) {
    const Value item = next(run, iterator);
    if (item.is_absent()) {
      break;
    }
    items.push_back(item);
  }
  return items;
}

Value advance_zip(Run& run, const Record& self) {
  const Values& iterators = self[0].as<Tuple>()->items();
  Values items = next_of_each(run, self[0]);
  if (!items.empty() && items.size() == iterators.size()) {
    return run.tuple(std::move(items));
  }
  const auto has_more = [&](Value iterator) { return next(run, iterator).is_present(); };
  if (self[1].as_bool() && !iterators.empty() &&
      (!items.empty() || std::any_of(iterators.begin() + 1, iterators.end(), has_more))) {
    raise(Error::kValueError, "zip() arguments differ in length");
  }
  return {};
}

Value advance_map(Run& run, const Record& self) {
  const Values items = next_of_each(run, self[1]);
  return items.size() == self[1].as<Tuple>()->items().size() ? call(run, self[0], Args{items})
                                                             : Value();
}

Value advance_filter(Run& run, const Record& self) {
  Value item = next(run, self[1]);
  while (item.is_present() && !truth(run, self[0].is_none() ? item : call(run, self[0], {item}))) {
    item = next(run, self[1]);
  }
  return item;
}

Value advance_reversed(Run& run, const Record& self) {
  const std::int64_t remaining = run.heap().get(cell_in(self, 1)).as_int();
  const bool is_spent = remaining == 0 || remaining > length(run, self[0]);
  run.heap().set(cell_in(self, 1), Value::integer(is_spent ? 0 : remaining - 1));
  return is_spent ? Value() : get_item(run, self[0], Value::integer(remaining - 1));
}

Value iterate_each(Run& run, ValueSpan iterables) {
  Values iterators;
  for (const Value iterable : iterables) {
    iterators.push_back(iterate(run, iterable));
  }
  return run.tuple(std::move(iterators));
}

Value make_enumerate(Run& run, const Args& args) {
  const auto [type, iterable, start] = args.bind({"cls", "iterable", "start?"});
  const Value first = Value::integer(start.is_absent() ? 0 : to_index(run, start));
  return run.record(*type.as<Class>(), {iterate(run, iterable), run.make<Cell>(first)});
}

Value make_zip(Run& run, const Args& args) {
  const auto [strict] = Args{{}, args.keywords}.bind({"*strict?"});
  return run.record(*args[0].as<Class>(), {iterate_each(run, args.positional.subspan(1)),
                                           Value::boolean(truth(run, strict))});
}

Value make_map(Run& run, const Args& args) {
  args.expect(3, SIZE_MAX);
  return run.record(*args[0].as<Class>(), {args[1], iterate_each(run, args.positional.subspan(2))});
}

Value make_filter(Run& run, const Args& args) {
  args.expect(3, 3);
  return run.record(*args[0].as<Class>(), {args[1], iterate(run, args[2])});
}

Value make_reversed(Run& run, const Args& args) {
  args.expect(2, 2);
  if (const Value own = call_special(run, args[1], "__reversed__"); own.is_present()) {
    return own;
  }
  if (find_member(run, type_of(args[1]), "__getitem__").is_absent()) {
    reject_operation(args[1], "reversed()");
  }
  return run.record(*args[0].as<Class>(),
                    {args[1], run.make<Cell>(Value::integer(length(run, args[1])))});
}

bool is_less(Run& run, Value left, Value right) {
  run.charge_steps(1);
  return truth(run, compare(run, Comparison::kLess, left, right));
}

Native extreme(Comparison better) {
  return [better](Run& run, const Args& args) {
    const auto [key, fallback] = Args{{}, args.keywords}.bind({"*key?", "*default?"});
    if (args.size() == 0 || (args.size() > 1 && fallback.is_present())) {
      raise(Error::kTypeError, "the wrong arguments for min() or max()");
    }
    const Values items = args.size() > 1  ? Values(args.positional.begin(), args.positional.end())
                         : key.is_given() ? collect(run, args[0])
                                          : collect_in_any_order(run, args[0]);
    Value best;
    Value best_key;
    for (const Value item : items) {
      const Value item_key = key.is_given() ? call(run, key, {item}) : item;
      if (best.is_absent() || truth(run, compare(run, better, item_key, best_key))) {
        best = item;
        best_key = item_key;
      }
    }
    if (best.is_absent() && fallback.is_absent()) {
      raise(Error::kValueError, "the iterable is empty");
    }
    return best.or_else(fallback);
  };
}

Native search_for_truth(bool wanted) {
  return [wanted](Run& run, const Args& args) {
    args.expect(1, 1);
    const Value iterator = iterate(run, args[0]);
    for (Value item = next(run, iterator); item.is_present(); item = next(run, iterator)) {
      if (truth(run, item) == wanted) {
        return Value::boolean(wanted);
      }
    }
    return Value::boolean(!wanted);
  };
}

// From Python 3.12 on, a run of floats is summed with Neumaier's compensation.
Value sum(Run& run, const Args& args) {
  const auto [iterable, start] = args.bind({"iterable", "start?"});
  if (start.as<Str>() != nullptr) {
    raise(Error::kTypeError, "sum() can't sum strings");
  }
  Value total = start.or_else(Value::integer(0));
  double lost = 0;
  const auto settled = [&] {
    const double correction = std::exchange(lost, 0);
    return correction != 0 && std::isfinite(correction) ? Value::real(total.as_float() + correction)
                                                        : total;
  };
  const Value iterator = iterate(run, iterable);
  for (Value item = next(run, iterator); item.is_present(); item = next(run, iterator)) {
    if (total.is_float() && item.is_float()) {
      const double a = total.as_float();
      const double b = item.as_float();
      lost += std::abs(a) >= std::abs(b) ? (a - (a + b)) + b : (b - (a + b)) + a;
    }
    total = binary(run, BinaryOperator::kAdd, item.is_number() ? total : settled(), item);
  }
  return settled();
}

Value sorted(Run& run, const Args& args) {
  const auto [iterable, key, reverse] = args.bind({"iterable", "*key?", "*reverse?"});
  const Values items =
      key.is_given() ? collect(run, iterable) : collect_in_any_order(run, iterable);
  return run.list(sort_values(run, items, key, reverse));
}

Value yielded_or_stop(Value item) {
  if (item.is_absent()) {
    raise_stop_iteration();
  }
  return item;
}

Value close_generator(Run& run, const Args& args) {
  try {
    const Value request = make_exception(run, error_class(Error::kGeneratorExit), run.tuple({}));
    if (resume(run, self_of<Generator>(args), Value::none(), request).is_absent()) {
      return Value::none();
    }
  } catch (const Raised& raised) {
    if (raised.is(Error::kGeneratorExit)) {
      return Value::none();
    }
    throw;
  }
  raise(Error::kRuntimeError, "generator ignored GeneratorExit");
}

}  // namespace

void define_iterator(ClassBuilder& builder, Native advance) {
  builder.method("__iter__", [](Run&, const Args& args) { return args[0]; })
      .method("__next__",
              [advance](Run& run, const Args& args) { return yielded_or_stop(advance(run, args)); })
      .method(kAdvance, std::move(advance));
}

ClassBuilder record_iterator(std::string_view name, Value (*advance)(Run&, const Record&)) {
  ClassBuilder builder(name);
  define_iterator(builder, [&type = builder.type(), advance](Run& run, const Args& args) {
    return advance(run, expect_record(args[0], type));
  });
  builder.lacks("__length_hint__ __setstate__");
  return builder;
}

Value iterate_sequence(Run& run, Value sequence) {
  static Class& type = record_iterator("iterator", advance_sequence).type();
  const Value fixed_size = has_type(sequence, types().deque)
                               ? Value::count(run.heap().items(expect<List>(sequence)).size())
                               : Value();
  return run.record(type, {sequence, run.make<Cell>(Value::integer(0)), fixed_size});
}

Value iterate_by_index(Run& run, Value container) {
  static Class& type = record_iterator("iterator", advance_by_index).type();
  return run.record(type, {container, run.make<Cell>(Value::integer(0))});
}

Value iterate_values(Run& run, Values items) {
  return iterate_sequence(run, run.tuple(std::move(items)));
}

// A merge sort of our own: std::stable_sort may run out of bounds if `__lt__` is inconsistent.
Values sort_values(Run& run, const Values& items, Value key, Value reverse) {
  using Keyed = std::pair<Value, Value>;
  std::vector<Keyed> keyed;
  for (const Value item : items) {
    const Value item_key = key.is_given() ? call(run, key, {item}) : item;
    if ((item_key.is_float() && std::isnan(item_key.as_float())) || item_key.as<Dict>()) {
      unsupported("sorting values that have no total order");
    }
    keyed.emplace_back(item_key, item);
  }
  const bool descending = truth(run, reverse);
  const auto before = [&](const Keyed& a, const Keyed& b) {
    return descending ? is_less(run, b.first, a.first) : is_less(run, a.first, b.first);
  };
  std::vector<Keyed> merged(keyed.size());
  const auto at = [&](std::size_t i) { return keyed.begin() + std::min(i, keyed.size()); };
  for (std::size_t width = 1; width < keyed.size(); width *= 2) {
    for (std::size_t i = 0; i < keyed.size(); i += 2 * width) {
      std::merge(at(i), at(i + width), at(i + width), at(i + 2 * width), merged.begin() + i,
                 before);
    }
    keyed.swap(merged);
  }
  Values result;
  for (const Keyed& entry : keyed) {
    result.push_back(entry.second);
  }
  return result;
}

void define_generator_type() {
  ClassBuilder builder(types().generator);
  define_iterator(builder, [](Run& run, const Args& args) {
    return resume(run, self_of<Generator>(args), Value::none());
  });
  builder
      .method("send",
              [](Run& run, const Args& args) {
                return yielded_or_stop(resume(run, self_of<Generator>(args, 1), args[1]));
              })
      .method("throw",
              [](Run& run, const Args& args) {
                Generator& self = self_of<Generator>(args, 1);
                return yielded_or_stop(
                    resume(run, self, Value::none(), to_raised(run, args[1]).instance()));
              })
      .method("close", close_generator)
      .lacks("__del__ __name__ __qualname__ gi_code gi_frame gi_running gi_suspended gi_yieldfrom");
}

void install_iterator_functions(ModuleBuilder& builtins) {
  builtins.type(record_iterator("enumerate", advance_enumerate).constructor(make_enumerate).type())
      .type(record_iterator("zip", advance_zip).constructor(make_zip).type())
      .type(record_iterator("map", advance_map).constructor(make_map).type())
      .type(record_iterator("filter", advance_filter).constructor(make_filter).type())
      .type(record_iterator("reversed", advance_reversed).constructor(make_reversed).type())
      .function("iter",
                [](Run& run, const Args& args) {
                  args.expect(1, 1);
                  return iterate(run, args[0]);
                })
      .function("next",
                [](Run& run, const Args& args) {
                  args.expect(1, 2);
                  return yielded_or_stop(next(run, args[0]).or_else(args[1]));
                })
      .function("len",
                [](Run& run, const Args& args) {
                  args.expect(1, 1);
                  return Value::integer(length(run, args[0]));
                })
      .function("min", extreme(Comparison::kLess))
      .function("max", extreme(Comparison::kGreater))
      .function("any", search_for_truth(true))
      .function("all", search_for_truth(false))
      .function("sum", sum)
      .function("sorted", sorted);
}

}  // namespace lockstep::language
