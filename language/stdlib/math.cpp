#include <cmath>
#include <numbers>

#include "language/builtins/helpers.h"
#include "language/builtins/iterators.h"
#include "language/runtime/numbers.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

/// `on_infinity` is the error for a finite argument whose result is infinite.
Value checked(double argument, double result, Error on_infinity) {
  if (std::isnan(result) && !std::isnan(argument)) {
    raise(Error::kValueError, "math domain error");
  }
  if (std::isinf(result) && std::isfinite(argument)) {
    raise(on_infinity, "math range error");
  }
  return Value::real(result);
}

Native real_function(double (*function)(double), Error on_infinity = Error::kValueError) {
  return taking(1, [function, on_infinity](Run& run, const Args& args) {
    const double argument = to_float(run, args[0]);
    return checked(argument, function(argument), on_infinity);
  });
}

Native predicate(bool (*test)(double)) {
  return taking(1, [test](Run& run, const Args& args) {
    return Value::boolean(test(to_float(run, args[0])));
  });
}

Native rounding(double (*function)(double)) {
  return taking(1, [function](Run&, const Args& args) {
    if (!args[0].is_number()) {
      refuse_argument(args[0]);
    }
    return args[0].is_float() ? truncate(function(args[0].as_float()))
                              : Value::integer(args[0].as_int());
  });
}

Value logarithm(Run& run, const Args& args) {
  args.expect(1, 2);
  const auto natural = [&](Value value) {
    const double argument = to_float(run, value);
    return checked(argument, std::log(argument), Error::kValueError);
  };
  const Value result = natural(args[0]);
  return args.size() == 1 ? result : arithmetic(BinaryOperator::kDivide, result, natural(args[1]));
}

Value product(Run& run, const Args& args) {
  const auto [iterable, start] = args.bind({"iterable", "*start?"});
  Value total = start.or_else(Value::integer(1));
  for_each_item(run, iterable, [&](Value factor) {
    total = binary(run, BinaryOperator::kMultiply, total, factor);
  });
  return total;
}

Value is_close(Run& run, const Args& args) {
  const auto [first, second, relative, absolute] = args.bind({"a", "b", "*rel_tol?", "*abs_tol?"});
  const double a = to_float(run, first);
  const double b = to_float(run, second);
  const double ratio = to_float(run, relative.or_else(Value::real(1e-9)));
  const double floor = to_float(run, absolute.or_else(Value::real(0)));
  if (ratio < 0 || floor < 0) {
    raise(Error::kValueError, "tolerances must be non-negative");
  }
  const double allowed = std::max(ratio * std::max(std::abs(a), std::abs(b)), floor);
  return Value::boolean(a == b ||
                        (std::isfinite(a) && std::isfinite(b) && std::abs(a - b) <= allowed));
}

}  // namespace

void install_math(Library& library) {
  library.module("math")
      .constant("pi", Value::real(std::numbers::pi))
      .constant("e", Value::real(std::numbers::e))
      .constant("inf", Value::real(HUGE_VAL))
      .constant("nan", Value::real(NAN))
      .function("sqrt", real_function([](double x) { return std::sqrt(x); }))
      .function("exp", real_function([](double x) { return std::exp(x); }, Error::kOverflowError))
      .function("log2", real_function([](double x) { return std::log2(x); }))
      .function("log10", real_function([](double x) { return std::log10(x); }))
      .function("sin", real_function([](double x) { return std::sin(x); }))
      .function("cos", real_function([](double x) { return std::cos(x); }))
      .function("tan", real_function([](double x) { return std::tan(x); }))
      .function("tanh", real_function([](double x) { return std::tanh(x); }))
      .function("fabs", real_function([](double x) { return std::abs(x); }))
      .function("isnan", predicate([](double x) { return std::isnan(x); }))
      .function("isinf", predicate([](double x) { return std::isinf(x); }))
      .function("isfinite", predicate([](double x) { return std::isfinite(x); }))
      .function("floor", rounding([](double x) { return std::floor(x); }))
      .function("ceil", rounding([](double x) { return std::ceil(x); }))
      .function("trunc", rounding([](double x) { return std::trunc(x); }))
      .function("copysign",
                taking(2,
                       [](Run& run, const Args& args) {
                         const double magnitude = to_float(run, args[0]);
                         return Value::real(std::copysign(magnitude, to_float(run, args[1])));
                       }))
      .function("log", logarithm)
      .function("prod", product)
      .function("isclose", is_close);
}

}  // namespace lockstep::language
