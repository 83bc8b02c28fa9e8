// range and slice.

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/iterators.h"
#include "language/runtime/numbers.h"

namespace lockstep::language {
namespace {

constexpr std::int64_t kLargestBound = std::int64_t{1} << 60;

struct Range {
  explicit Range(Value value) {
    const Record& record = expect_record(value, types().range);
    start = record[0].as_int();
    step = record[2].as_int();
    const std::int64_t distance = (record[1].as_int() - start) * (step < 0 ? -1 : 1);
    count = distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0;
  }
  [[nodiscard]] std::int64_t at(std::int64_t position) const { return start + position * step; }

  std::int64_t start;
  std::int64_t step;
  std::int64_t count;
};

Value make_range(Run& run, std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (step == 0) {
    raise(Error::kValueError, "range() step must not be zero");
  }
  Values fields;
  for (const std::int64_t bound : {start, stop, step}) {
    if (bound > kLargestBound || bound < -kLargestBound) {
      refuse_big_integer();
    }
    fields.push_back(Value::integer(bound));
  }
  return run.record(types().range, std::move(fields));
}

Value construct_range(Run& run, const Args& args) {
  args.expect(2, 4);
  const std::int64_t first = to_index(run, args[1]);
  if (args.size() == 2) {
    return make_range(run, 0, first, 1);
  }
  const std::int64_t stop = to_index(run, args[2]);
  return make_range(run, first, stop, to_index(run, args[3].or_else(Value::integer(1))));
}

Value get(Run& run, const Args& args) {
  const Range range(args[0]);
  const Record* slice = as_record(args[1], types().slice);
  if (slice == nullptr) {
    return Value::integer(range.at(checked_position(to_index(run, args[1]), range.count)));
  }
  const SliceRange part = resolve_slice(run, *slice, range.count);
  const Value step =
      arithmetic(BinaryOperator::kMultiply, Value::integer(range.step), Value::integer(part.step));
  return make_range(run, range.at(part.start), range.at(part.stop), step.as_int());
}

Value advance(Run& run, const Record& self) {
  const Range range(self[0]);
  const std::int64_t position = run.heap().get(cell_in(self, 1)).as_int();
  if (position >= range.count) {
    return {};
  }
  run.heap().set(cell_in(self, 1), Value::integer(position + 1));
  return Value::integer(range.at(position));
}

Value range_contains(Run&, const Args& args) {
  const Range range(args[0]);
  if (!args[1].is_integral()) {
    refuse_argument(args[1]);
  }
  const std::int64_t offset =
      arithmetic(BinaryOperator::kSubtract, args[1], Value::integer(range.start)).as_int();
  return Value::boolean(offset != INT64_MIN && offset % range.step == 0 &&
                        offset / range.step >= 0 && offset / range.step < range.count);
}

/// What decides whether two ranges are equal.
Value essence(Run& run, Value value) {
  const Range range(value);
  return run.tuple({Value::integer(range.count), Value::integer(range.count > 0 ? range.start : 0),
                    Value::integer(range.count > 1 ? range.step : 0)});
}

Value represent(Run& run, const Record& record) {
  Values fields = record.fields();
  if (&record.type() == &types().range && fields[2].as_int() == 1) {
    fields.pop_back();
  }
  return run.str(record.type().name() + "(" + join_reprs(run, fields) + ")");
}

ClassBuilder define_triple(Class& type) {
  return ClassBuilder(type)
      .field("start", 0)
      .field("stop", 1)
      .field("step", 2)
      .method("__repr__", [&type](Run& run, const Args& args) {
        return represent(run, expect_record(args[0], type));
      });
}

void define_range() {
  Class& iterator = record_iterator("range_iterator", advance).type();
  define_triple(types().range)
      .constructor(construct_range)
      .method("__len__",
              [](Run&, const Args& args) { return Value::integer(Range(args[0]).count); })
      .method("__getitem__", taking(2, get))
      .method("__contains__", range_contains)
      .method("__iter__",
              [&iterator](Run& run, const Args& args) -> Value {
                return run.record(iterator, {args[0], run.make<Cell>(Value::integer(0))});
              })
      .method(
          "__eq__",
          [](Run& run, const Args& args) {
            return as_record(args[1], types().range) == nullptr
                       ? not_implemented()
                       : Value::boolean(equal(run, essence(run, args[0]), essence(run, args[1])));
          })
      .method(
          "__hash__",
          [](Run& run, const Args& args) { return Value::count(hash(run, essence(run, args[0]))); })
      .method("__bool__",
              [](Run&, const Args& args) { return Value::boolean(Range(args[0]).count > 0); })
      .method("__reversed__",
              [](Run& run, const Args& args) {
                const Range range(args[0]);
                return iterate(
                    run, make_range(run, range.at(range.count - 1), range.at(-1), -range.step));
              })
      .lacks("count index");
}

void define_slice() {
  ClassBuilder builder = define_triple(types().slice);
  define_comparisons(builder, [](Run& run, Comparison op, Value self, Value other) {
    const Record* right = as_record(other, types().slice);
    return right == nullptr
               ? not_implemented()
               : compare(run, op, run.tuple(expect_record(self, types().slice).fields()),
                         run.tuple(right->fields()));
  });
  builder
      .constructor([](Run& run, const Args& args) -> Value {
        args.expect(2, 4);
        const Value none = Value::none();
        return run.record(types().slice, args.size() == 2
                                             ? Values{none, args[1], none}
                                             : Values{args[1], args[2], args[3].or_else(none)});
      })
      .method("indices",
              taking(2,
                     [](Run& run, const Args& args) -> Value {
                       const std::int64_t size = to_index(run, args[1]);
                       if (size < 0) {
                         raise(Error::kValueError, "length should not be negative");
                       }
                       const SliceRange range =
                           resolve_slice(run, expect_record(args[0], types().slice), size);
                       return run.tuple({Value::integer(range.start), Value::integer(range.stop),
                                         Value::integer(range.step)});
                     }))
      .lacks("__hash__");
}

}  // namespace

void define_range_types() {
  define_range();
  define_slice();
}

}  // namespace lockstep::language
