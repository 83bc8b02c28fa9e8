#include "language/builtins/iterators.h"

#include <algorithm>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"

namespace lockstep::language {
namespace {

/// The fields are the container and a cell with the next position, or None once spent.
template <class ItemAt>
Value advance_position(Run& run, const Record& self, int step, const ItemAt& item_at) {
  const Value position = run.heap().get(cell_in(self, 1));
  if (position.is_none()) {
    return {};
  }
  const Value item = item_at(static_cast<std::size_t>(position.as_int()));
  run.heap().set(cell_in(self, 1),
                 item.is_absent() ? Value::none() : Value::integer(position.as_int() + step));
  return item;
}

/// The third field is the size that a deque must keep.
template <int kStep>
Value advance_sequence(Run& run, const Record& self) {
  return advance_position(run, self, kStep, [&](std::size_t position) {
    const auto* list = self[0].as<List>();
    if (self[2].is_present() && std::ssize(run.heap().items(*list)) != self[2].as_int()) {
      raise(Error::kRuntimeError, "deque mutated during iteration");
    }
    const Values& items = list != nullptr ? run.heap().items(*list) : self[0].as<Tuple>()->items();
    return position < items.size() ? items[position] : Value();
  });
}

template <int kStep>
Value iterate_from(Run& run, Value sequence, std::int64_t first) {
  static Class& type = record_iterator("iterator", advance_sequence<kStep>).type();
  const Value fixed_size = has_type(sequence, types().deque)
                               ? Value::count(run.heap().items(expect<List>(sequence)).size())
                               : Value();
  return run.record(type, {sequence, run.make<Cell>(Value::integer(first)), fixed_size});
}

Value advance_by_index(Run& run, const Record& self) {
  return advance_position(run, self, 1, [&](std::size_t position) {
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

Value builtin_next(Run& run, const Args& args) {
  args.expect(1, 2);
  // Without a default, the program's own StopIteration passes through as it is.
  const bool is_direct = args.size() == 1 && !type_of(args[0]).is_shared();
  const Value item = is_direct ? call_special(run, args[0], "__next__") : Value();
  return item.is_present() ? item : yielded_or_stop(next(run, args[0]).or_else(args[1]));
}

}  // namespace

Value yielded_or_stop(Value item) {
  if (item.is_absent()) {
    raise(Error::kStopIteration, "");
  }
  return item;
}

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

Value iterate_sequence(Run& run, Value sequence) { return iterate_from<1>(run, sequence, 0); }

Value iterate_backwards(Run& run, List& list) {
  return iterate_from<-1>(run, list, std::ssize(run.heap().items(list)) - 1);
}

Value iterate_by_index(Run& run, Value container) {
  static Class& type = record_iterator("iterator", advance_by_index).type();
  return run.record(type, {container, run.make<Cell>(Value::integer(0))});
}

Value iterate_values(Run& run, Values items) {
  return iterate_sequence(run, run.tuple(std::move(items)));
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
      .function("next", builtin_next)
      .function("len", [](Run& run, const Args& args) {
        args.expect(1, 1);
        return Value::integer(length(run, args[0]));
      });
}

}  // namespace lockstep::language
