#include "language/runtime/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/numerals.h"

namespace lockstep::language {
namespace {

Value number_argument(Value value) {
  if (!value.is_number()) {
    refuse_argument(value);
  }
  return value;
}

/// `int(text)` or `float(text)`, as a number of either kind.
Value parse_number(std::string_view text, bool real) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
  Value number;
  if (real && (text == "inf" || text == "nan")) {
    number = Value::real(text == "inf" ? HUGE_VAL : NAN);
  } else if (text.find_first_not_of(real ? "0123456789.eE+-" : "0123456789") == std::string::npos) {
    number = number_literal(text);
  }
  if (number.is_present()) {
    number = real ? Value::real(number.as_float()) : number;
    return negative ? arithmetic(UnaryOperator::kNegate, number) : number;
  }
  // These letters are in no spelling of a number.
  if (text.empty() || text.find_first_of("bcdghjklmopqrsuvwxz") != std::string::npos) {
    raise(Error::kValueError, "the text is not a number");
  }
  unsupported("this spelling of a number");
}

Value make_int(Run& run, const Args& args) {
  args.expect(1, 2);
  const Value value = args[1].or_else(Value::integer(0));
  if (const auto* text = value.as<Str>()) {
    return parse_number(text->text(), false);
  }
  if (value.is_float()) {
    return truncate(value.as_float());
  }
  const Value converted = value.is_object() ? call_special(run, value, "__int__") : Value();
  return Value::integer(to_index(run, converted.or_else(value)));
}

Value make_float(Run& run, const Args& args) {
  args.expect(1, 2);
  const auto* text = args[1].as<Str>();
  return text != nullptr ? parse_number(text->text(), true)
                         : Value::real(to_float(run, args[1].or_else(Value::real(0))));
}

Value absolute(Run& run, const Args& args) {
  const Value value = args[0];
  if (value.is_float()) {
    return Value::real(std::abs(value.as_float()));
  }
  if (value.is_integral()) {
    return arithmetic(value.as_int() < 0 ? UnaryOperator::kNegate : UnaryOperator::kPlus, value);
  }
  const Value result = call_special(run, value, "__abs__");
  if (result.is_absent()) {
    reject_operation(value, "abs()");
  }
  return result;
}

Value round_integer(Value number, std::int64_t digits) {
  if (digits >= 0) {
    return Value::integer(number.as_int());
  }
  const Value unit = arithmetic(BinaryOperator::kPower, Value::integer(10),
                                arithmetic(UnaryOperator::kNegate, Value::integer(digits)));
  const std::int64_t below = arithmetic(BinaryOperator::kFloorDivide, number, unit).as_int();
  const std::int64_t rest = arithmetic(BinaryOperator::kModulo, number, unit).as_int();
  const bool up = 2 * rest > unit.as_int() || (2 * rest == unit.as_int() && below % 2 != 0);
  return arithmetic(BinaryOperator::kMultiply, Value::integer(below + (up ? 1 : 0)), unit);
}

Value round_number(Run& run, const Args& args) {
  const auto [number, digits] = args.bind({"number", "ndigits?"});
  if (!number.is_number()) {
    const Value result = digits.is_given() ? call_special(run, number, "__round__", {digits})
                                           : call_special(run, number, "__round__");
    if (result.is_absent()) {
      reject_operation(number, "round()");
    }
    return result;
  }
  const std::int64_t places = digits.is_given() ? to_index(run, digits) : 0;
  if (number.is_integral()) {
    return round_integer(number, places);
  }
  if (!digits.is_given()) {
    return truncate(std::nearbyint(number.as_float()));
  }
  if (places < 0 || places > 30) {
    unsupported("rounding a float to this many digits");
  }
  return Value::real(
      std::strtod(fmt::format("{:.{}f}", number.as_float(), places).c_str(), nullptr));
}

Value bit_length(Run& run, const Args& args) {
  const auto magnitude = static_cast<std::uint64_t>(to_index(run, absolute(run, args)));
  return Value::integer(static_cast<std::int64_t>(std::bit_width(magnitude)));
}

constexpr std::string_view kNumberMembers =
    "__abs__ __add__ __bool__ __ceil__ __divmod__ __eq__ __float__ __floor__ __floordiv__ "
    "__format__ __ge__ __getnewargs__ __gt__ __hash__ __int__ __le__ __lt__ __mod__ __mul__ __ne__ "
    "__neg__ __pos__ __pow__ __radd__ __rdivmod__ __repr__ __rfloordiv__ __rmod__ __rmul__ "
    "__round__ __rpow__ __rsub__ __rtruediv__ __sub__ __truediv__ __trunc__ as_integer_ratio "
    "conjugate imag is_integer real";

}  // namespace

// Operators on numbers do not go through their classes, so those lack the special methods.
void define_number_types() {
  ClassBuilder(types().integer)
      .constructor(make_int)
      .method("bit_length", taking(1, bit_length))
      .lacks(kNumberMembers)
      .lacks(
          "__and__ __index__ __invert__ __lshift__ __or__ __rand__ __rlshift__ __ror__ __rrshift__ "
          "__rshift__ __rxor__ __xor__ bit_count denominator from_bytes numerator to_bytes");
  ClassBuilder(types().boolean)
      .constructor([](Run& run, const Args& args) {
        args.expect(1, 2);
        return Value::boolean(truth(run, args[1]));
      })
      .lacks("");
  ClassBuilder(types().real)
      .constructor(make_float)
      .method("is_integer",
              taking(1,
                     [](Run&, const Args& args) {
                       const double number = number_argument(args[0]).as_float();
                       return Value::boolean(std::isfinite(number) && std::trunc(number) == number);
                     }))
      .lacks(kNumberMembers)
      .lacks("__getformat__ fromhex hex");
}

void install_number_functions(ModuleBuilder& builtins) {
  builtins.function("abs", taking(1, absolute))
      .function("round", round_number)
      .function("pow", taking(2,
                              [](Run& run, const Args& args) {
                                return binary(run, BinaryOperator::kPower, args[0], args[1]);
                              }))
      .function("divmod", taking(2, [](Run& run, const Args& args) -> Value {
                  const Value a = number_argument(args[0]);
                  const Value b = number_argument(args[1]);
                  return run.tuple({arithmetic(BinaryOperator::kFloorDivide, a, b),
                                    arithmetic(BinaryOperator::kModulo, a, b)});
                }));
}

}  // namespace lockstep::language
