#include "language/builtins/helpers.h"
#include "language/builtins/iterators.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

/// The fields are an iterator of iterables, and a cell with the iterator now in use.
Value advance_chain(Run& run, const Record& self) {
  while (true) {
    const Value current = run.heap().get(cell_in(self, 1));
    if (const Value item = current.is_none() ? Value() : next(run, current); item.is_present()) {
      return item;
    }
    const Value iterable = next(run, self[0]);
    run.heap().set(cell_in(self, 1), iterable.is_absent() ? Value::none() : iterate(run, iterable));
    if (iterable.is_absent()) {
      return {};
    }
  }
}

Class& make_chain() {
  ClassBuilder builder = record_iterator("itertools.chain", advance_chain);
  const auto make = [&type = builder.type()](Run& run, Value iterables) -> Value {
    return run.record(type, {iterables, run.make<Cell>(Value::none())});
  };
  return builder
      .constructor([make](Run& run, const Args& args) {
        args.expect(1, SIZE_MAX);
        return make(
            run, iterate_values(run, Values(args.positional.begin() + 1, args.positional.end())));
      })
      .static_method("from_iterable", taking(1,
                                             [make](Run& run, const Args& args) {
                                               return make(run, iterate(run, args[0]));
                                             }))
      .type();
}

/// The fields are a cell with the next number, and the step.
Value advance_count(Run& run, const Record& self) {
  const Value number = run.heap().get(cell_in(self, 0));
  run.heap().set(cell_in(self, 0), binary(run, BinaryOperator::kAdd, number, self[1]));
  return number;
}

Value make_count(Run& run, const Args& args) {
  const auto [type, start, step] = args.bind({"cls", "start?", "step?"});
  if (start.is_present() && !start.is_int()) {
    refuse_argument(start);
  }
  if (step.is_present() && !step.is_int()) {
    refuse_argument(step);
  }
  return run.record(*type.as<Class>(), {run.make<Cell>(start.or_else(Value::integer(0))),
                                        step.or_else(Value::integer(1))});
}

/// The fields are an iterator, and a cell with the number of items left to take.
Value advance_slice(Run& run, const Record& self) {
  const std::int64_t left = run.heap().get(cell_in(self, 1)).as_int();
  const Value item = left > 0 ? next(run, self[0]) : Value();
  run.heap().set(cell_in(self, 1), Value::integer(item.is_present() ? left - 1 : 0));
  return item;
}

Value make_slice(Run& run, const Args& args) {
  args.expect(3, 3);
  if (!args[2].is_int() || args[2].as_int() < 0) {
    refuse_argument(args[2]);
  }
  return run.record(*args[0].as<Class>(), {iterate(run, args[1]), run.make<Cell>(args[2])});
}

/// The fields are an iterator, a function or None, and a cell with the total so far, if any.
Value advance_accumulate(Run& run, const Record& self) {
  Value total = next(run, self[0]);
  if (const Value before = run.heap().get(cell_in(self, 2));
      before.is_present() && total.is_present()) {
    total = self[1].is_none() ? binary(run, BinaryOperator::kAdd, before, total)
                              : call(run, self[1], {before, total});
  }
  run.heap().set(cell_in(self, 2), total);
  return total;
}

Value make_accumulate(Run& run, const Args& args) {
  const auto [type, iterable, function] = args.bind({"cls", "iterable", "func?"});
  return run.record(*type.as<Class>(),
                    {iterate(run, iterable), function.or_else(Value::none()), run.make<Cell>()});
}

/// The fields are the item, and a cell with the number of times left, or None for ever.
Value advance_repeat(Run& run, const Record& self) {
  const Value left = run.heap().get(cell_in(self, 1));
  if (left.is_int() && left.as_int() > 0) {
    run.heap().set(cell_in(self, 1), Value::integer(left.as_int() - 1));
  }
  return left.is_none() || left.as_int() > 0 ? self[0] : Value();
}

Value make_repeat(Run& run, const Args& args) {
  const auto [type, item, times] = args.bind({"cls", "object", "times?"});
  return run.record(
      *type.as<Class>(),
      {item,
       run.make<Cell>(times.is_absent() ? Value::none() : Value::integer(to_index(run, times)))});
}

Value product(Run& run, const Args& args) {
  args.expect(0, SIZE_MAX);
  Values rows = {run.tuple({})};
  for (const Value iterable : args.positional) {
    const Values choices = collect(run, iterable);
    Values longer;
    for (const Value row : rows) {
      for (const Value choice : choices) {
        longer.push_back(binary(run, BinaryOperator::kAdd, row, run.tuple({choice})));
      }
    }
    rows = std::move(longer);
  }
  return iterate_values(run, std::move(rows));
}

}  // namespace

void install_itertools(Library& library) {
  library.module("itertools")
      .type(make_chain())
      .type(record_iterator("itertools.count", advance_count).constructor(make_count).type())
      .type(record_iterator("itertools.islice", advance_slice).constructor(make_slice).type())
      .type(record_iterator("itertools.accumulate", advance_accumulate)
                .constructor(make_accumulate)
                .type())
      .type(record_iterator("itertools.repeat", advance_repeat).constructor(make_repeat).type())
      .function("product", product);
}

}  // namespace lockstep::language
