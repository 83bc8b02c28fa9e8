#include <algorithm>
#include <numeric>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/factories.h"
#include "reference_engine/operators/table.h"

namespace lockstep::reference {
namespace {

/// The tensor that receives the draws.
Layout target_of(const Call& c, const Layout& result) {
  Layout target = c.op.functional->in_place != nullptr ? c.self().layout() : result;
  if (c[0].is_tensor() && target.dtype == c.self().dtype()) {
    target.dtype = c.self()->storage->narrow_dtype.value_or(target.dtype);
  }
  return target;
}

/// PyTorch fills a tensor in the order of its memory.
Elements in_memory_order(const Layout& target, const std::function<Scalar()>& draw) {
  Elements draws(target.numel());
  for (Scalar& value : draws) value = draw().to(target.dtype);
  Elements elements;
  for (const std::int64_t at : preserved_layout(target, target.dtype).positions()) {
    elements.push_back(draws[at]);
  }
  return elements;
}

Elements uniform(const Call& c, const Layout& result, double from, double to) {
  const Layout target = target_of(c, result);
  const auto rounded = [&](double value) { return Scalar(value).to(target.dtype).real(); };
  const double low = rounded(from);
  const double width = rounded(rounded(to) - low);
  return in_memory_order(target,
                         [&] { return (c.runtime.generator.uniform(target.dtype) * width) + low; });
}

Elements normal(const Call& c, const Layout& result, double mean, double deviation) {
  const Layout target = target_of(c, result);
  const std::vector<double> draws =
      c.runtime.generator.normal(target.numel(), target.dtype, target.is_contiguous());
  auto draw = draws.begin();
  return in_memory_order(target, [&] { return (*draw++ * deviation) + mean; });
}

Layout require_real(const Call& c, Layout layout) {
  if (!is_floating(layout.dtype) || is_reduced_precision(target_of(c, layout).dtype)) {
    refuse("{} in {}", c.op.schema.name, name_of(layout.dtype));
  }
  return layout;
}

Layout like_self(const Call& c) { return preserved_layout(c.self().layout(), c.self().dtype()); }

void add_standard(Family& f, const std::string& name, Operator::Kernel kernel) {
  f.add(name + "(int[] size, *, OPTIONS)")
      .exposed(kFunction)
      .random()
      .rule([](const Call& c) { return require_real(c, sized_rule(c)); })
      .kernel(kernel);
  f.add(name + "_like(Tensor self, *, OPTIONS, MemoryFormat? memory_format=None)")
      .exposed(kFunction)
      .random()
      .not_differentiable()
      .ignores_self_data()
      .rule([](const Call& c) { return require_real(c, like_rule(c)); })
      .kernel(kernel);
}

Definition add_refill(Family& f, std::string_view schema) {
  return f.add(schema).exposed(kInternal).random().ignores_self_data().derivative(
      [](Backward& b) { b.set(op("zeros_like", {b.grad()})); });
}

void define_refills(Family& f) {
  add_refill(f, "uniform(Tensor self, float from=0, float to=1)")
      .rule([](const Call& c) {
        Layout layout = require_real(c, like_self(c));
        require(c[1].real() <= c[2].real(), "uniform_ expects to return a [from, to) range");
        return layout;
      })
      .kernel([](const Call& c, const Layout& result) {
        return uniform(c, result, c[1].real(), c[2].real());
      })
      .in_place();
  add_refill(f, "normal_functional(Tensor self, float mean=0, float std=1)")
      .rule([](const Call& c) {
        require(c[2].real() >= 0, "normal expects std >= 0.0");
        return require_real(c, like_self(c));
      })
      .kernel([](const Call& c, const Layout& result) {
        return normal(c, result, c[1].real(), c[2].real());
      })
      .in_place(kMethod, "normal_");
  add_refill(f, "bernoulli.p(Tensor self, float p=0.5)")
      .rule([](const Call& c) {
        require(c[1].real() >= 0 && c[1].real() <= 1, "bernoulli_ expects p to be in [0, 1]");
        return like_self(c);
      })
      .kernel([](const Call& c, const Layout& result) {
        return in_memory_order(target_of(c, result), [&] {
          return c.runtime.generator.uniform(DType::kFloat64) < c[1].real();
        });
      })
      .in_place(kMethod, "bernoulli_.float");
}

std::int64_t lower_bound_of(const Call& c) {
  const Arg* low = argument_named(c, "low");
  return low != nullptr ? low->integer() : 0;
}

void define_integers(Family& f) {
  const std::string options =
      "*, ScalarType dtype=long, Layout? layout=None, Device? device=None, bool? pin_memory=None)";
  for (const char* head :
       {"randint(int high, int[] size, ", "randint.low(int low, int high, int[] size, "}) {
    f.add(head + options)
        .exposed(kFunction)
        .random()
        .rule([](const Call& c) {
          const DType dtype = requested_dtype(c, DType::kInt64);
          const Scalar low = lower_bound_of(c);
          const Scalar last = argument_named(c, "high")->scalar() - 1;
          require(!(last < low), "random_ expects 'from' to be less than 'to'");
          if (!(low.to(dtype) == low && last.to(dtype) == last) || last - low + 1 < 1) {
            refuse("randint with bounds that its dtype cannot hold");
          }
          return contiguous_layout(argument_named(c, "size")->integers(), dtype);
        })
        .kernel([](const Call& c, const Layout& result) {
          const std::int64_t low = lower_bound_of(c);
          const auto range = static_cast<std::uint64_t>(argument_named(c, "high")->integer() - low);
          return in_memory_order(result, [&] {
            return low + static_cast<std::int64_t>(c.runtime.generator.below(range));
          });
        });
  }
  f.add("randperm(int n, " + options)
      .exposed(kFunction)
      .random()
      .rule([](const Call& c) {
        const DType dtype = requested_dtype(c, DType::kInt64);
        if (size_of(dtype) < 4) refuse("randperm in {}", name_of(dtype));
        return contiguous_layout({c[0].integer()}, dtype);
      })
      .kernel([](const Call& c, const Layout& result) {
        Elements elements(result.numel());
        std::iota(elements.begin(), elements.end(), std::int64_t{0});
        for (std::size_t i = 0; i + 1 < elements.size(); ++i) {
          std::swap(elements[i], elements[i + c.runtime.generator.below(elements.size() - i)]);
        }
        return elements;
      });
}

Tensor dropout(const Call& c) {
  const Tensor input = c.self();
  const double p = c[1].real();
  require(p >= 0 && p <= 1, "dropout probability has to be between 0 and 1, but got {}", p);
  if (p == 0 || !c[2].flag() || input.numel() == 0) return input;
  const char* multiply = c.op.schema.name == "dropout_" ? "mul_.Tensor" : "mul.Tensor";
  if (p == 1) return op(multiply, {input, zeros(c.runtime, {}, input.dtype(), input.device())});
  const Tensor kept = op("bernoulli_.float", {op("empty_like", {input}), 1 - p});
  return op(multiply, {input, op("div_.Tensor", {kept, 1 - p})});
}

}  // namespace

void define_random(Family family) {
  add_standard(family, "rand",
               [](const Call& c, const Layout& result) { return uniform(c, result, 0, 1); });
  add_standard(family, "randn",
               [](const Call& c, const Layout& result) { return normal(c, result, 0, 1); });
  define_refills(family);
  define_integers(family);
  family.add("dropout(Tensor input, float p, bool train)").exposed(kFunction).composite(dropout);
  family.add("dropout_(Tensor self, float p, bool train)").exposed(kFunction).composite(dropout);
}

}  // namespace lockstep::reference
