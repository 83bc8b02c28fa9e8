#include <algorithm>
#include <bit>
#include <cmath>

#include "language/runtime/numbers.h"
#include "language/runtime/protocols.h"
#include "language/runtime/special_names.h"

namespace lockstep::language {
namespace {

constexpr std::array<Comparison, 6> kMirrored = {Comparison::kEqual,   Comparison::kNotEqual,
                                                 Comparison::kGreater, Comparison::kGreaterEqual,
                                                 Comparison::kLess,    Comparison::kLessEqual};

/// Absent if the method is missing or declines. A number declines all but another number.
Value try_method(Run& run, Value self, const Key& name, Value other) {
  const Value result = self.is_object() ? call_special(run, self, name, {other}) : Value();
  return result.is(not_implemented()) ? Value() : result;
}

Value try_both(Run& run, Value first, const Key& first_name, Value second, const Key& second_name) {
  const Value result = try_method(run, first, first_name, second);
  return result.is_present() ? result : try_method(run, second, second_name, first);
}

bool is_proper_subclass(const Class& type, const Class& base) {
  return &type != &base && type.derives_from(base);
}

[[noreturn]] void reject_operands(Value left, Value right, std::string_view op) {
  reject_operation(type_of(left).is_fully_known() ? right : left, op);
}

bool are_equal_texts(Value left, Value right) {
  return left.as<Str>() && right.as<Str>() && left.as<Str>()->text() == right.as<Str>()->text();
}

/// A tuple of constants is made once, and `t[:]`, `t + ()` and `t * 1` are `t` itself.
bool could_be_one_tuple(Run& run, const Tuple& left, const Tuple& right) {
  run.charge_steps(std::ssize(left.items()) / 4);
  return std::ranges::equal(left.items(), right.items(), [](Value a, Value b) {
    return a.is(b) || are_equal_texts(a, b) || (a.as<Tuple>() && b.as<Tuple>());
  });
}

/// CPython keeps one object for some equal numbers, strings and tuples, and several for others.
bool identical(Run& run, Value left, Value right) {
  const bool is_small = left.is_int() && left.as_int() >= -5 && left.as_int() <= 256;
  if (left.is(right) ? left.is_float() || (left.is_int() && !is_small)
                     : are_equal_texts(left, right)) {
    unsupported("'is' between equal numbers or strings");
  }
  if (left.is(right) || &type_of(left) != &types().tuple || &type_of(right) != &types().tuple ||
      !could_be_one_tuple(run, *left.as<Tuple>(), *right.as<Tuple>())) {
    return left.is(right);
  }
  if (!left.as<Tuple>()->items().empty()) {
    unsupported("'is' between tuples with the same items");
  }
  return true;
}

Value rich_compare(Run& run, Comparison op, Value left, Value right) {
  if (left.is_number() && right.is_number()) {
    return Value::boolean(satisfies(order_numbers(left, right), op));
  }
  const auto index = static_cast<std::size_t>(op);
  const Key& forward = kComparisonMethods[index];
  const Key& mirrored = kComparisonMethods[static_cast<std::size_t>(kMirrored[index])];
  const Value result = is_proper_subclass(type_of(right), type_of(left))
                           ? try_both(run, right, mirrored, left, forward)
                           : try_both(run, left, forward, right, mirrored);
  if (result.is_present()) {
    return result;
  }
  if (op != Comparison::kEqual && op != Comparison::kNotEqual) {
    reject_operands(left, right, spelling(op));
  }
  return Value::boolean(left.is(right) == (op == Comparison::kEqual));
}

}  // namespace

Value binary(Run& run, BinaryOperator op, Value left, Value right) {
  if (left.is_number() && right.is_number()) {
    return arithmetic(op, left, right);
  }
  const BinaryMethods& methods = kBinaryMethods[static_cast<std::size_t>(op)];
  const Class& left_type = type_of(left);
  const Class& right_type = type_of(right);
  Value result;
  if (&left_type == &right_type) {
    result = try_method(run, left, methods.forward, right);
  } else if (is_proper_subclass(right_type, left_type) &&
             !find_member(run, right_type, methods.reflected)
                  .is(find_member(run, left_type, methods.reflected))) {
    result = try_both(run, right, methods.reflected, left, methods.forward);
  } else {
    result = try_both(run, left, methods.forward, right, methods.reflected);
  }
  if (result.is_absent()) {
    reject_operands(left, right, spelling(op));
  }
  return result;
}

Value binary_in_place(Run& run, BinaryOperator op, Value left, Value right) {
  const Key& method = kBinaryMethods[static_cast<std::size_t>(op)].in_place;
  const Value result = try_method(run, left, method, right);
  return result.is_present() ? result : binary(run, op, left, right);
}

Value unary(Run& run, UnaryOperator op, Value operand) {
  if (op == UnaryOperator::kNot) {
    return Value::boolean(!truth(run, operand));
  }
  if (operand.is_number()) {
    return arithmetic(op, operand);
  }
  const Value result = call_special(run, operand, kUnaryMethods[static_cast<std::size_t>(op)]);
  if (result.is_absent()) {
    reject_operation(operand, spelling(op));
  }
  return result;
}

Value compare(Run& run, Comparison op, Value left, Value right) {
  switch (op) {
    case Comparison::kIs:
    case Comparison::kIsNot:
      return Value::boolean(identical(run, left, right) == (op == Comparison::kIs));
    case Comparison::kIn:
    case Comparison::kNotIn:
      return Value::boolean(contains(run, right, left) == (op == Comparison::kIn));
    default:
      return rich_compare(run, op, left, right);
  }
}

bool equal(Run& run, Value left, Value right) {
  run.charge_steps(1);
  if (!left.is(right)) {
    return truth(run, rich_compare(run, Comparison::kEqual, left, right));
  }
  if (left.is_float() && std::isnan(left.as_float())) {
    unsupported("looking for NaN in a container");  // The answer depends on its identity.
  }
  return true;
}

bool truth(Run& run, Value value) {
  if (!value.is_object()) {
    return value.is_number() && value.as_float() != 0;
  }
  if (const Value result = call_special(run, value, "__bool__"); result.is_present()) {
    if (!result.is_bool()) {
      raise(Error::kTypeError, "__bool__ should return bool");
    }
    return result.as_bool();
  }
  return find_member(run, type_of(value), "__len__").is_absent() || length(run, value) != 0;
}

std::uint64_t hash(Run& run, Value value) {
  if (value.is_float()) {
    const double number = value.as_float();
    const bool whole = std::trunc(number) == number && number >= -0x1p63 && number < 0x1p63;
    return whole ? static_cast<std::int64_t>(number) : std::bit_cast<std::int64_t>(number);
  }
  if (!value.is_object()) {
    return value.as_int();
  }
  if (const auto* text = value.as<Str>()) {
    return text->hash();
  }
  if (find_member(run, type_of(value), "__hash__").is_none()) {
    raise(Error::kTypeError, "unhashable type: " + type_of(value).name());
  }
  const Value result = call_special(run, value, "__hash__");
  if (!result.is_integral()) {
    raise(Error::kTypeError, "__hash__ should return an integer");
  }
  return result.as_int();
}

Key::Key(Run& run, Value value) : value_(value), hash_(language::hash(run, value)) {
  if (const auto* text = value.as<Str>()) {
    text_ = text->text();
  } else {
    run_ = &run;
  }
}

bool Key::matches(Value stored) const {
  if (!is_text()) {
    return equal(*run_, stored, value_);
  }
  const auto* text = stored.as<Str>();
  return text != nullptr && text->text() == text_;
}

}  // namespace lockstep::language
