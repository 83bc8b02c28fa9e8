#include "reference_engine/operators/reductions.h"

#include <algorithm>
#include <cmath>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/factories.h"
#include "reference_engine/operators/lanes.h"

namespace lockstep::reference {
namespace {

using enum Saves;

/// What a call reduces over. Overloads differ in which of `dim`, `keepdim` and `dtype` they have.
struct Reduction {
  Shape sizes;
  Shape dims;
  std::vector<bool> mask;
  bool keepdim = false;
  bool names_dims = false;
  std::optional<DType> dtype;

  Reduction(const Operator& op, const Args& args, const Layout& self) : sizes(self.sizes) {
    for (std::size_t i = 1; i < args.size(); ++i) {
      const std::string& name = op.schema.parameters[i].name;
      if (args[i].is_none()) continue;
      if (name == "dim")
        dims = args[i].is_integers() ? args[i].integers() : Shape{args[i].integer()};
      if (name == "keepdim") keepdim = args[i].flag();
      if (name == "dtype") dtype = args[i].dtype();
    }
    names_dims = !dims.empty();
    mask = dim_mask(dims, self.dim());
    if (!names_dims) mask.flip();
    dims.clear();
    for (std::int64_t d = 0; d < self.dim(); ++d) {
      if (mask[d]) dims.push_back(d);
    }
  }
  explicit Reduction(const Call& c) : Reduction(c.op, c.args, c.self().layout()) {}
  explicit Reduction(const Backward& b) : Reduction(b.node().op, b.node().args, b.layout()) {}

  [[nodiscard]] Layout result(DType result_dtype) const {
    Shape kept;
    for (std::size_t d = 0; d < sizes.size(); ++d) {
      if (!mask[d] || keepdim) kept.push_back(mask[d] ? 1 : sizes[d]);
    }
    return contiguous_layout(std::move(kept), result_dtype);
  }

  [[nodiscard]] std::int64_t length() const {
    std::int64_t count = 1;
    for (const std::int64_t d : dims) count *= sizes[d];
    return count;
  }

  /// Gives a result or its gradient the reduced dimensions back, with size 1.
  [[nodiscard]] Tensor restore(Tensor reduced) const {
    if (keepdim || !names_dims) return reduced;
    for (const std::int64_t d : dims) reduced = op("unsqueeze", {reduced, d});
    return reduced;
  }

  [[nodiscard]] Tensor spread(Tensor grad) const { return op("expand", {restore(grad), sizes}); }
};

Elements reduce(const Call& c, const std::function<Scalar(Lane)>& fold) {
  const Reduction reduction(c);
  Lanes lanes(c.self(), reduction.mask);
  if (reduction.dtype) lanes.cast_to(working_dtype(c.runtime, *reduction.dtype));
  Elements results;
  for (std::int64_t i = 0; i < lanes.count(); ++i) results.push_back(fold(lanes[i]));
  return results;
}

Scalar total(Lane lane) {
  Scalar result = 0;
  for (const Scalar element : lane) result = result + element;
  return result;
}

Scalar average(Lane lane) { return total(lane).real() / static_cast<double>(lane.size()); }

/// The first NaN, or else the first of the greatest (or least) elements.
std::int64_t position_of_extreme(Lane lane, bool greatest) {
  std::int64_t best = 0;
  for (std::int64_t i = 1; i < std::ssize(lane) && !lane[best].is_nan(); ++i) {
    if (lane[i].is_nan() || (greatest ? lane[best] < lane[i] : lane[i] < lane[best])) best = i;
  }
  return best;
}

bool wants_greatest(const Call& c) { return c.op.schema.name.ends_with("max"); }

Elements extreme_values(const Call& c, bool greatest) {
  return reduce(c, [greatest](Lane lane) { return lane[position_of_extreme(lane, greatest)]; });
}

Elements extreme_positions(const Call& c) {
  return reduce(
      c, [greatest = wants_greatest(c)](Lane lane) { return position_of_extreme(lane, greatest); });
}

Layout accumulating_rule(const Call& c) {
  const Reduction reduction(c);
  const DType dtype = c.self().dtype();
  return reduction.result(reduction.dtype.value_or(is_floating(dtype) ? dtype : DType::kInt64));
}

Layout floating_rule(const Call& c) {
  const Arg* given = argument_named(c, "dtype");
  const DType dtype = given != nullptr ? given->dtype_or(c.self().dtype()) : c.self().dtype();
  require(is_floating(dtype), "{}(): the dtype must be floating point", c.op.schema.name);
  return Reduction(c).result(dtype);
}

Layout extreme_rule(const Call& c) {
  const Tensors outs = c.op.written(c.args);
  if (!outs.empty() && outs[0].dtype() != c.self().dtype() && c.op.schema.results.empty()) {
    fail(ErrorKind::kRuntime, "Expected the dtype for input and out to match");
  }
  if (c.self().numel() == 0 && c.args.size() > 1 && c[1].is_integers() &&
      c[1].integers().size() > 1) {
    refuse("{} of an empty tensor over several dimensions", c.op.schema.name);
  }
  const Reduction reduction(c);
  if (reduction.length() == 0) {
    const bool by_index = reduction.names_dims || c.op.schema.name.starts_with("arg");
    fail(by_index ? ErrorKind::kIndex : ErrorKind::kRuntime,
         "{}(): Expected the reduced dimensions to have non-zero size", c.op.schema.name);
  }
  return reduction.result(c.self().dtype());
}

/// The elements that equal the result share its gradient.
void extreme_derivative(Backward& b) {
  const Reduction reduction(b);
  const Tensor self = b.self();
  const Tensor result = reduction.restore(b.result());
  Tensor wins = op("eq.Tensor", {self, result});
  if (b.node().args.size() == 1) {  // Only the overload without `dim` lets a NaN win.
    wins =
        op("logical_or", {wins, op("logical_and", {op("isnan", {self}), op("isnan", {result})})});
    return b.set(masked(wins, b.grad() / op("sum", {wins})));
  }
  b.set(reduction.restore(b.grad()) / sum(wins, reduction.dims, true) * wins);
}

void product_derivative(Backward& b) {
  const Reduction reduction(b);
  const Tensor self = to_dtype(b.self(), b.result().dtype());
  // The product of the others, found without dividing by zero.
  const Tensor is_zero = op("eq.Scalar", {self, 0});
  if (self.runtime().modes.grad_enabled && item(op("any", {is_zero})).truth()) {
    refuse("create_graph=True through a product with a zero factor");
  }
  const Tensor nonzero = op("where.ScalarSelf", {is_zero, 1, self});
  Tensor product = nonzero;
  for (const std::int64_t d : reduction.dims) product = op("prod.dim_int", {product, d, true});
  const Tensor other_zeros = sum(is_zero, reduction.dims, true) - to_dtype(is_zero, DType::kInt64);
  b.set(reduction.restore(b.grad()) * masked(op("eq.Scalar", {other_zeros, 0}), product / nonzero));
}

void define_sums(Family& f) {
  const std::string all = "(Tensor self, *, ScalarType? dtype=None)";
  const std::string some =
      "(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None)";
  for (const std::string& schema : {"sum" + all, "sum.dim_IntList" + some}) {
    Definition sum = f.add(schema)
                         .rule(accumulating_rule)
                         .kernel([](const Call& c, const Layout&) { return reduce(c, total); })
                         .derivative([](Backward& b) { b.set(Reduction(b).spread(b.grad())); });
    if (schema.ends_with(some)) sum.out(OutDType::kUnsupported, "IntList_out");
  }
  for (const std::string& schema : {"mean" + all, "mean.dim" + some}) {
    Definition mean =
        f.add(schema)
            .rule(floating_rule)
            .kernel([](const Call& c, const Layout&) { return reduce(c, average); })
            .derivative([](Backward& b) {
              const Reduction reduction(b);
              b.set(op("div.Scalar", {reduction.spread(b.grad()), reduction.length()}));
            });
    if (schema.ends_with(some)) mean.out(OutDType::kUnsupported, "out");
  }
  for (const std::string& schema :
       {"prod" + all, std::string("prod.dim_int(Tensor self, int dim, bool keepdim=False, *, "
                                  "ScalarType? dtype=None)")}) {
    f.add(schema)
        .rule(accumulating_rule)
        .kernel([](const Call& c, const Layout&) {
          return reduce(c, [](Lane lane) {
            Scalar result = 1;
            for (const Scalar element : lane) result = result * element;
            return result;
          });
        })
        .derivative(product_derivative, kResult)
        .autocast(Autocast::kFloat32);
  }
  f.add("trace(Tensor self)").autocast(Autocast::kFloat32).composite([](const Call& c) {
    if (c.self().dtype() == DType::kBool || is_reduced_precision(c.self().dtype())) {
      refuse("trace of {}", name_of(c.self().dtype()));
    }
    require(c.self().dim() == 2, "trace: expected a matrix");
    return op("sum", {op("diagonal", {c[0]})});
  });
}

void define_extremes(Family& f) {
  const Operator::Kernel values = [](const Call& c, const Layout&) {
    return extreme_values(c, wants_greatest(c));
  };
  for (const std::string name : {"max", "min"}) {
    f.add(name + "(Tensor self)")
        .rule(extreme_rule)
        .kernel(values)
        .derivative(extreme_derivative, kResult);
    f.add("a" + name + "(Tensor self, int[1] dim=[], bool keepdim=False)")
        .rule(extreme_rule)
        .kernel(values)
        .derivative(extreme_derivative, kResult)
        .out(OutDType::kError);
    f.add(name + ".dim(Tensor self, int dim, bool keepdim=False) -> (values, indices)")
        .rule([](const Call& c) {
          return Layouts{extreme_rule(c), Reduction(c).result(DType::kInt64)};
        })
        .kernel([](const Call& c, const Layouts&) {
          return std::vector{extreme_values(c, wants_greatest(c)), extreme_positions(c)};
        })
        .derivative(
            [](Backward& b) {
              const Reduction reduction(b);
              const Tensor blank = op("new_zeros", {b.grad(), b.sizes()});
              b.set(op("scatter.src",
                       {blank, b[1], reduction.restore(b.result(1)), reduction.restore(b.grad())}));
            },
            kResult)
        .out(OutDType::kError, "dim_" + name);
    f.add("arg" + name + "(Tensor self, int? dim=None, bool keepdim=False)")
        .rule([](const Call& c) {
          require(c.self().dtype() != DType::kBool, "{}(): does not support bool input", c.op.name);
          return contiguous_layout(extreme_rule(c).sizes, DType::kInt64);
        })
        .kernel([](const Call& c, const Layout&) { return extreme_positions(c); });
  }
  f.add("aminmax(Tensor self, *, int? dim=None, bool keepdim=False) -> (min, max)")
      .rule([](const Call& c) { return Layouts(2, extreme_rule(c)); })
      .kernel([](const Call& c, const Layouts&) {
        return std::vector{extreme_values(c, false), extreme_values(c, true)};
      })
      .out(OutDType::kError);
}

void define_truths(Family& f) {
  const Operator::Rule rule = [](const Call& c) {
    return Reduction(c).result(c.self().dtype() == DType::kUInt8 ? DType::kUInt8 : DType::kBool);
  };
  for (const std::string rest :
       {"(Tensor self)", ".dim(Tensor self, int dim, bool keepdim=False)"}) {
    f.add("all" + rest).rule(rule).kernel([](const Call& c, const Layout&) {
      return reduce(c, [](Lane lane) { return std::ranges::all_of(lane, &Scalar::truth); });
    });
    f.add("any" + rest).rule(rule).kernel([](const Call& c, const Layout&) {
      return reduce(c, [](Lane lane) { return std::ranges::any_of(lane, &Scalar::truth); });
    });
  }
  f.add("count_nonzero(Tensor self, int? dim=None)")
      .rule([](const Call& c) { return Reduction(c).result(DType::kInt64); })
      .kernel([](const Call& c, const Layout&) {
        return reduce(c, [](Lane lane) -> std::int64_t {
          return std::ranges::count_if(lane, &Scalar::truth);
        });
      });
}

Elements variance(const Call& c, const Layout& /*result*/) {
  return reduce(c, [&c, is_root = c.op.schema.name == "std"](Lane lane) {
    const double mean = average(lane).real();
    if (lane.empty()) return mean;  // NaN, whatever the correction.
    double squares = 0;
    for (const Scalar element : lane) squares += (element.real() - mean) * (element.real() - mean);
    const double result = squares / degrees_of_freedom(std::ssize(lane), c[2]);
    return is_root ? std::sqrt(result) : result;
  });
}

Tensor variance_gradient(const Backward& b, Tensor grad) {
  if (b[1].is_integers() && b[1].integers().empty())
    refuse("the derivative of var or std with dim=[]");
  const Reduction reduction(b);
  const Tensor centred = b.self() - op("mean.dim", {b.self(), reduction.dims, true});
  return reduction.restore(grad) * (2 / degrees_of_freedom(reduction.length(), b[2])) * centred;
}

void define_statistics(Family& f) {
  const std::string corrected =
      ".correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False)";
  f.add("var" + corrected).rule(floating_rule).kernel(variance).derivative([](Backward& b) {
    b.set(variance_gradient(b, b.grad()));
  });
  f.add("std" + corrected)
      .rule(floating_rule)
      .kernel(variance)
      .derivative(
          [](Backward& b) {
            const Tensor result = b.result();
            b.set(variance_gradient(b,
                                    masked(op("ne.Scalar", {result, 0}), b.grad() / (result * 2))));
          },
          kResult);
  for (const std::string name : {"var", "std"}) {
    f.add(name + ".dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False)")
        .composite([](const Call& c) {
          return op(c.op.schema.name + ".correction", {c[0], c[1], c[2].integer(), c[3]});
        });
    f.add(name + "(Tensor self, bool unbiased=True)").composite([](const Call& c) {
      return op(c.op.schema.name + ".correction", {c[0], {}, c[1].integer()});
    });
  }

  f.add("logsumexp(Tensor self, int[1] dim, bool keepdim=False)")
      .rule([](const Call& c) {
        const DType dtype = c.self().dtype();
        if (c[1].integers().empty()) refuse("logsumexp over no dimension");
        return Reduction(c).result(is_floating(dtype) ? dtype : c.runtime.modes.default_dtype);
      })
      .kernel([](const Call& c, const Layout&) {
        return reduce(c, [](Lane lane) {
          double peak = lane.empty() ? 0 : lane[position_of_extreme(lane, true)].real();
          if (std::isinf(peak)) peak = 0;
          double terms = 0;
          for (const Scalar element : lane) terms += std::exp(element.real() - peak);
          return std::log(terms) + peak;
        });
      })
      .derivative(
          [](Backward& b) {
            const Reduction reduction(b);
            b.set(reduction.restore(b.grad()) *
                  op("exp", {b.self() - reduction.restore(b.result())}));
          },
          kResult);

  f.add("linalg_vector_norm(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False)")
      .exposed(kHidden)
      .check([](const Call& c) {
        if (c[1].real() != 1 && c[1].real() != 2) refuse("a norm of order {}", c[1].real());
      })
      .rule(floating_rule)
      .kernel([](const Call& c, const Layout&) {
        return reduce(c, [order = c[1].real()](Lane lane) {
          double terms = 0;
          for (const Scalar element : lane) terms += std::pow(std::abs(element.real()), order);
          return order == 1 ? terms : std::sqrt(terms);
        });
      })
      .derivative(
          [](Backward& b) {
            const Reduction reduction(b);
            const Tensor norm = reduction.restore(b.result());
            const Tensor grad = reduction.restore(b.grad());
            if (b[1].real() == 1) return b.set(op("sgn", {b.self()}) * grad);
            b.set(grad * masked(op("ne.Scalar", {norm, 0}), b.self() / norm));
          },
          kResult);
  f.add("norm.ScalarOpt_dim(Tensor self, Scalar p=2, int[1]? dim=None, bool keepdim=False)")
      .composite([](const Call& c) {
        if (c[2].is_integers() && c[2].integers().size() > 2) refuse("norm over three dimensions");
        return op("linalg_vector_norm", {c[0], c[1], c[2], c[3]});
      });
}

}  // namespace

std::vector<bool> reduced_dims(const Call& call) { return Reduction(call).mask; }

double degrees_of_freedom(std::int64_t count, const Arg& correction) {
  return std::max(0.0, static_cast<double>(count) - (correction.is_none() ? 1 : correction.real()));
}

void define_reductions(Family family) {
  define_sums(family);
  define_extremes(family);
  define_truths(family);
  define_statistics(family);
}

}  // namespace lockstep::reference
