#include <algorithm>
#include <cmath>
#include <functional>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/pointwise.h"

namespace lockstep::reference {
namespace {

using enum Saves;

constexpr unsigned kBoth = kFunction | kMethod;

template <typename Test>
constexpr Pointwise predicate() {
  return {Promotion::kPredicate, [](Reals x) -> double { return Test()(x[0], x[1]); },
          [](Integers x) -> std::int64_t { return Test()(x[0], x[1]); }, 2};
}

struct ExactlyOne {
  bool operator()(bool a, bool b) const { return a != b; }
};

void add_comparison(Family& f, const std::string& name, const Pointwise& function) {
  for (const char* rest :
       {".Tensor(Tensor self, Tensor other)", ".Scalar(Tensor self, Scalar other)"}) {
    f.add(name + rest)
        .pointwise(function)
        .derivative([](Backward& b) {  // Reached only in place, where the result is a float.
          for (const std::size_t i : {0, 1}) {
            if (b.needs(i))
              b.set(i, zeros(b.grad().runtime(), b.sizes(i), b.layout(i).dtype, b.device(i)));
          }
        })
        .in_place()
        .out(OutDType::kCast);
  }
}

void add_logical(Family& f, const std::string& name, const Pointwise& function) {
  f.add(name + "(Tensor self, Tensor other)")
      .pointwise(function)
      .not_differentiable()
      .in_place()
      .out(OutDType::kCast);
}

double larger(double a, double b) { return std::isnan(b) || a < b ? b : a; }
double smaller(double a, double b) { return std::isnan(b) || b < a ? b : a; }

constexpr Pointwise kLarger{.real = [](Reals x) { return larger(x[0], x[1]); },
                            .integer = [](Integers x) { return std::max(x[0], x[1]); },
                            .operands = 2};
constexpr Pointwise kSmaller{.real = [](Reals x) { return smaller(x[0], x[1]); },
                             .integer = [](Integers x) { return std::min(x[0], x[1]); },
                             .operands = 2};
constexpr Pointwise kClamp{
    .real = [](Reals x) { return smaller(larger(x[0], x[1]), x[2]); },
    .integer = [](Integers x) { return std::min(std::max(x[0], x[1]), x[2]); },
    .operands = 3,
    .takes_bool = false};

/// Ties share the gradient equally. An operand gets none where its entry of `loses` holds.
void extremum_derivative(Backward& b, std::array<const char*, 2> loses) {
  for (const std::size_t i : {1, 0}) {
    if (!b.needs(i)) continue;
    // Computed for each operand, since a subclass must see the operators that PyTorch runs.
    const Tensor tied = op("eq.Tensor", {b.self(), b.tensor(1)});
    const Tensor shared = op("where.self", {tied, b.grad() / 2, b.grad()});
    b.set(i, op("masked_fill_.Scalar", {shared, op(loses[i], {b.self(), b.tensor(1)}), 0}));
  }
}

void clamp_derivative(Backward& b) {
  const Tensor self = b.self();
  const Arg low = b.operand(1);
  const Arg high = b.operand(2);
  if (low.is_tensor() && high.is_tensor() && b.sizes(1) != b.sizes(2)) {
    refuse("the derivative of clamp with bounds of two shapes");
  }
  const auto both = [](Tensor x, Tensor y) {
    return x && y ? op("logical_and", {x, y}) : x ? x : y;
  };
  const auto test = [](const char* name, const Arg& x, const Arg& y) {
    return x.is_none() || y.is_none() ? Tensor() : binary_op(name, x.tensor(), y);
  };
  b.set(0, masked(both(test("ge", self, low), test("le", self, high)), b.grad()));
  if (b.needs(1)) b.set(1, masked(both(test("lt", self, low), test("lt", low, high)), b.grad()));
  if (b.needs(2)) {
    Tensor active = test("gt", self, high);
    if (!low.is_none()) active = op("logical_or", {active, test("lt", high, low)});
    b.set(2, masked(active, b.grad()));
  }
}

void check_bounds(const Call& c) {
  const PointwisePlan plan(c);
  if (plan.dtype == DType::kBool) refuse("{} of bools", c.op.schema.name);
  bool any = false;
  for (std::size_t i = 1; i < plan.function.operands; ++i) {
    any = any || !c[i].is_none();
    if (c[i].is_scalar()) static_cast<void>(c[i].scalar().checked_to(plan.dtype));
  }
  require(any, "torch.clamp: At least one of 'min' or 'max' must not be None");
}

void define_bounds(Family& f) {
  f.add("maximum(Tensor self, Tensor other)")
      .pointwise(kLarger)
      .derivative([](Backward& b) { extremum_derivative(b, {"lt.Tensor", "gt.Tensor"}); })
      .out(OutDType::kCast);
  f.add("minimum(Tensor self, Tensor other)")
      .pointwise(kSmaller)
      .derivative([](Backward& b) { extremum_derivative(b, {"gt.Tensor", "lt.Tensor"}); })
      .out(OutDType::kCast);
  f.add("max.other(Tensor self, Tensor other)").composite([](const Call& c) {
    return op("maximum", {c[0], c[1]});
  });
  f.add("min.other(Tensor self, Tensor other)").composite([](const Call& c) {
    return op("minimum", {c[0], c[1]});
  });

  for (const char* schema : {"clamp.Tensor(Tensor self, Tensor? min=None, Tensor? max=None)",
                             "clamp(Tensor self, Scalar? min=None, Scalar? max=None)"}) {
    f.add(schema)
        .pointwise(kClamp)
        .check(check_bounds)
        .derivative(clamp_derivative, kSelf)
        .in_place(kBoth)
        .out(OutDType::kUnsupported);
  }
  f.alias("clip", "clamp");
  f.add("clamp_min(Tensor self, Scalar min)")
      .pointwise(kLarger)
      .check(check_bounds)
      .derivative([](Backward& b) { b.set(masked(op("ge.Scalar", {b.self(), b[1]}), b.grad())); },
                  kSelf)
      .in_place(kBoth);
  f.add("clamp_max(Tensor self, Scalar max)")
      .pointwise(kSmaller)
      .check(check_bounds)
      .derivative([](Backward& b) { b.set(masked(op("le.Scalar", {b.self(), b[1]}), b.grad())); },
                  kSelf)
      .in_place(kBoth);
}

Tensor where_with_numbers(const Call& c) {
  const DType dtype = result_type(std::span(c.args).subspan(1), c.runtime.modes.default_dtype);
  const auto side = [&](const Arg& value) {
    return value.is_tensor() ? value.tensor() : c.runtime.call("scalar_tensor", {value, dtype});
  };
  const Tensor chosen = side(c[1]);
  return op("where.self", {c[0], chosen, side(c[2])});
}

void define_selection(Family& f) {
  f.add("where.self(Tensor condition, Tensor self, Tensor other)")
      .exposed(kFunction)
      .pointwise({.promotion = Promotion::kSelect,
                  .real = [](Reals x) { return x[0] != 0 ? x[1] : x[2]; },
                  .integer = [](Integers x) { return x[0] != 0 ? x[1] : x[2]; },
                  .operands = 3})
      .check([](const Call& c) {
        const DType dtype = c.self().dtype();
        require(dtype == DType::kBool || dtype == DType::kUInt8,
                "where expected condition to be a boolean tensor");
      })
      .derivative([](Backward& b) {
        if (b.needs(1)) b.set(1, masked(b.tensor(0), b.grad()));
        if (b.needs(2)) b.set(2, op("where.ScalarSelf", {b.tensor(0), 0, b.grad()}));
      })
      .out(OutDType::kError);
  for (const char* schema : {"where.ScalarSelf(Tensor condition, Scalar self, Tensor other)",
                             "where.ScalarOther(Tensor condition, Tensor self, Scalar other)",
                             "where.Scalar(Tensor condition, Scalar self, Scalar other)"}) {
    f.add(schema).exposed(kFunction).composite(where_with_numbers);
  }

  f.add(
       "isclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08, "
       "bool equal_nan=False)")
      .composite([](const Call& c) {
        const Tensor a = c.self();
        const Tensor b = c[1].tensor();
        require(a.dtype() == b.dtype(), "{} did not match {}", name_of(a.dtype()),
                name_of(b.dtype()));
        require(c[2].real() >= 0 && c[3].real() >= 0, "tolerances must not be negative");
        Tensor close = op("eq.Tensor", {a, b});
        if (c[4].flag()) {
          close =
              op("logical_or", {close, op("logical_and", {op("isnan", {a}), op("isnan", {b})})});
        }
        const DType real = is_floating(a.dtype()) ? a.dtype() : c.runtime.modes.default_dtype;
        const Tensor error = op("abs", {to_dtype(a, real) - to_dtype(b, real)});
        const Tensor allowed = op("abs", {to_dtype(b, real) * c[2]}) + c[3];
        const Tensor near = op("le.Tensor", {error, allowed});
        return op("logical_or", {close, op("logical_and", {op("isfinite", {error}), near})});
      });
}

}  // namespace

void define_comparisons(Family family) {
  add_comparison(family, "eq", predicate<std::equal_to<>>());
  add_comparison(family, "ne", predicate<std::not_equal_to<>>());
  add_comparison(family, "lt", predicate<std::less<>>());
  add_comparison(family, "le", predicate<std::less_equal<>>());
  add_comparison(family, "gt", predicate<std::greater<>>());
  add_comparison(family, "ge", predicate<std::greater_equal<>>());
  add_logical(family, "logical_and", predicate<std::logical_and<>>());
  add_logical(family, "logical_or", predicate<std::logical_or<>>());
  add_logical(family, "logical_xor", predicate<ExactlyOne>());
  define_bounds(family);
  define_selection(family);
}

}  // namespace lockstep::reference
