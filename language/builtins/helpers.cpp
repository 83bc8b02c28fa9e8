#include "language/builtins/helpers.h"

#include "language/runtime/special_names.h"

namespace lockstep::language {

Native taking(std::size_t count, Native body) {
  return [count, body = std::move(body)](Run& run, const Args& args) {
    args.expect(count, count);
    return body(run, args);
  };
}

Native returning(Value result) {
  return [result](Run&, const Args&) { return result; };
}

Native refusing(std::string construct) {
  return [construct = std::move(construct)](Run&, const Args&) -> Value { unsupported(construct); };
}

void define_comparisons(ClassBuilder& builder, Value (*compare)(Run&, Comparison, Value, Value)) {
  for (std::size_t i = 0; i < kComparisonMethods.size(); ++i) {
    builder.method(kComparisonMethods[i].text(), [compare, i](Run& run, const Args& args) {
      args.expect(2, 2);
      return compare(run, static_cast<Comparison>(i), args[0], args[1]);
    });
  }
}

std::string join_reprs(Run& run, const Values& items) {
  std::string text;
  for (const Value& item : items) {
    text += &item == items.data() ? "" : ", ";
    text += to_repr(run, item);
  }
  return text;
}

Value hash_items(Run& run, ValueSpan items) {
  run.charge_steps(std::ssize(items));
  std::uint64_t combined = items.size();
  for (const Value item : items) {
    combined = combined * 1000003 + hash(run, item);
  }
  return Value::integer(static_cast<std::int64_t>(combined));
}

std::size_t checked_position(std::int64_t index, std::size_t size) {
  const std::int64_t position = index < 0 ? index + static_cast<std::int64_t>(size) : index;
  if (position < 0 || static_cast<std::size_t>(position) >= size) {
    raise(Error::kIndexError, "index out of range");
  }
  return position;
}

void define_cell_property(ClassBuilder& builder, std::string_view name, std::size_t field) {
  const auto cell = [&type = builder.type(), field](const Args& args) -> Cell& {
    return cell_in(expect_record(args[0], type), field);
  };
  builder.property(
      name, [cell](Run& run, const Args& args) { return run.heap().get(cell(args)); },
      [cell](Run& run, const Args& args) {
        args.expect(2, 2);
        run.heap().set(cell(args), args[1]);
        return Value::none();
      });
}

}  // namespace lockstep::language
