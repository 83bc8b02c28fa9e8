#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/lanes.h"
#include "reference_engine/operators/table.h"

// Operators that turn each lane along one dimension into another lane.
namespace lockstep::reference {
namespace {

using enum Saves;

Layout cumulative_rule(const Call& c) {
  static_cast<void>(c.dim(1));
  const DType own = c.self().dtype();
  const bool keeps_dtype = is_floating(own) || c.op.effect == Effect::kInPlace;
  const DType dtype = c[2].dtype_or(keeps_dtype ? own : DType::kInt64);
  if (dtype == DType::kBool) refuse("{} in bool", c.op.name);
  require(c.op.effect != Effect::kInPlace || dtype == own,
          "the dtype must be that of the tensor written");
  return contiguous_layout(c.self().sizes(), dtype);
}

Elements accumulate(const Call& c, const Layout& result, Scalar start,
                    Scalar (*step)(Scalar, Scalar)) {
  Lanes lanes(c.self(), c.dim(1));
  lanes.cast_to(working_dtype(c.runtime, result.dtype));
  Elements elements;
  for (std::int64_t i = 0; i < lanes.count(); ++i) {
    Scalar running = start;
    for (const Scalar element : lanes[i]) elements.push_back(running = step(running, element));
  }
  return from_lanes(elements, result.sizes, c.dim(1));
}

Layout softmax_rule(const Call& c) {
  static_cast<void>(c.dim(1));
  require(!c[2].flag(), "softmax with half to float conversion is not supported on CPU");
  if (c.self().numel() > 0 && !is_floating(c.self().dtype())) {
    fail(ErrorKind::kNotImplemented, "softmax not implemented for '{}'", name_of(c.self().dtype()));
  }
  return contiguous_layout(c.self().sizes(), c.self().dtype());
}

Elements softmax_kernel(const Call& c, const Layout& result) {
  const bool logarithmic = c.op.schema.name == "_log_softmax";
  const Lanes lanes(c.self(), c.dim(1));
  Elements elements;
  for (std::int64_t i = 0; i < lanes.count(); ++i) {
    double peak = -std::numeric_limits<double>::infinity();
    for (const Scalar element : lanes[i]) peak = std::max(peak, element.real());
    double terms = 0;
    for (const Scalar element : lanes[i]) terms += std::exp(element.real() - peak);
    for (const Scalar element : lanes[i]) {
      const double shifted = element.real() - peak;
      elements.emplace_back(logarithmic ? shifted - std::log(terms) : std::exp(shifted) / terms);
    }
  }
  return from_lanes(elements, result.sizes, c.dim(1));
}

/// NaN is the greatest value, and ties keep their order.
std::vector<Elements> sorted_lanes(const Call& c, const Shape& sizes, std::int64_t dim,
                                   bool descending, bool refuse_ties) {
  const Lanes lanes(c.self(), dim);
  const std::int64_t kept = sizes.empty() ? 1 : sizes[dim];
  Elements values;
  Elements indices;
  for (std::int64_t i = 0; i < lanes.count(); ++i) {
    const Lane lane = lanes[i];
    const auto before = [&](std::int64_t a, std::int64_t b) {
      if (descending) std::swap(a, b);
      return lane[a] < lane[b] || (lane[b].is_nan() && !lane[a].is_nan());
    };
    Shape order(lane.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), before);
    for (std::int64_t k = 0; k < kept; ++k) {
      if (refuse_ties && k + 1 < lanes.length() && !before(order[k], order[k + 1])) {
        refuse("topk with ties, whose order PyTorch leaves open");
      }
      values.push_back(lane[order[k]]);
      indices.emplace_back(order[k]);
    }
  }
  return {from_lanes(values, sizes, dim), from_lanes(indices, sizes, dim)};
}

void scatter_back(Backward& b, const Arg& dim) {
  b.set(op("scatter.src", {op("new_zeros", {b.grad(), b.sizes()}), dim, b.result(1), b.grad()}));
}

void softmax_derivative(Backward& b) {
  b.set(op(b.node().op.name + "_backward_data", {b.grad(), b.result(), b[1], b.layout().dtype}));
}

Elements softmax_backward_kernel(const Call& c, const Layout& result) {
  const bool logarithmic = c.op.schema.name == "_log_softmax_backward_data";
  const Lanes grads(c.self(), c.dim(2));
  const Lanes outputs(c[1].tensor(), c.dim(2));
  Elements elements;
  for (std::int64_t i = 0; i < grads.count(); ++i) {
    const auto grad = grads[i];
    const auto output = outputs[i];
    double total = 0;
    for (std::size_t j = 0; j < grad.size(); ++j) {
      total += grad[j].real() * (logarithmic ? 1 : output[j].real());
    }
    for (std::size_t j = 0; j < grad.size(); ++j) {
      elements.emplace_back(logarithmic ? grad[j].real() - (std::exp(output[j].real()) * total)
                                        : output[j].real() * (grad[j].real() - total));
    }
  }
  return from_lanes(elements, result.sizes, c.dim(2));
}

/// Operators of their own, as in PyTorch, because a subclass such as DTensor sees them whole.
void define_softmax_backward(Family& f) {
  const auto add = [&](const std::string& name, Operator::Derivative derivative) {
    f.add(name + "(Tensor grad_output, Tensor output, int dim, ScalarType input_dtype)")
        .exposed(kInternal)
        .rule([](const Call& c) {
          if (c.self().sizes() != c[1].tensor().sizes()) {
            refuse("{} with a gradient of another shape", c.op.name);
          }
          return contiguous_layout(c.self().sizes(), c[3].dtype());
        })
        .kernel(softmax_backward_kernel)
        .derivative(derivative, kSelf);
  };
  add("_softmax_backward_data", [](Backward& b) {
    const Tensor output = b.tensor(1);
    const auto total = [&](Tensor grad) { return sum(grad * output, {b.dim(2)}, true); };
    if (b.needs(0)) b.set(0, output * (b.grad() - total(b.grad())));
    if (b.needs(1)) {
      b.set(1, (b.grad() * (b.self() - total(b.self()))) - (b.self() * total(b.grad())));
    }
  });
  add("_log_softmax_backward_data", [](Backward& b) {
    const Tensor weighted = b.grad() * op("exp", {b.tensor(1)});
    if (b.needs(0)) b.set(0, b.grad() - sum(weighted, {b.dim(2)}, true));
    if (b.needs(1)) b.set(1, op("neg", {weighted * sum(b.self(), {b.dim(2)}, true)}));
  });
}

void define_softmax(Family& f) {
  for (const std::string name : {"softmax", "log_softmax"}) {
    f.add("_" + name + "(Tensor self, int dim, bool half_to_float)")
        .exposed(kHidden)
        .rule(softmax_rule)
        .kernel(softmax_kernel)
        .derivative(softmax_derivative, kResult);
    f.add(name + ".int(Tensor self, int dim, ScalarType? dtype=None)").composite([](const Call& c) {
      const Tensor self = to_dtype(c.self(), c[2].dtype_or(c.self().dtype()));
      return op("_" + c.op.schema.name, {self, c[1], false});
    });
  }
}

void define_sorting(Family& f) {
  f.add("sort(Tensor self, int dim=-1, bool descending=False) -> (values, indices)")
      .rule([](const Call& c) {
        static_cast<void>(c.dim(1));
        const Layout& self = c.self().layout();
        return Layouts{preserved_layout(self, self.dtype), preserved_layout(self, DType::kInt64)};
      })
      .kernel([](const Call& c, const Layouts& results) {
        return sorted_lanes(c, results[0].sizes, c.dim(1), c[2].flag(), false);
      })
      .derivative([](Backward& b) { scatter_back(b, b[1]); }, kResult);
  f.add("argsort(Tensor self, int dim=-1, bool descending=False)").composite([](const Call& c) {
    return multi_op("sort", {c[0], c[1], c[2]})[1];
  });
  f.add(
       "topk(Tensor self, int k, int dim=-1, bool largest=True, bool sorted=True) -> "
       "(values, indices)")
      .rule([](const Call& c) {
        const std::int64_t k = c[1].integer();
        require(k <= c.self().size(c.dim(2)) && k >= 0, "selected index k out of range");
        Shape sizes = c.self().sizes();
        if (!c[4].flag() || c.self().dtype() == DType::kBool || (sizes.empty() && k == 0)) {
          refuse("topk that is unsorted, of bools or of none of a 0-dim tensor");
        }
        if (!sizes.empty()) sizes[c.dim(2)] = k;
        return Layouts{contiguous_layout(sizes, c.self().dtype()),
                       contiguous_layout(sizes, DType::kInt64)};
      })
      .kernel([](const Call& c, const Layouts& results) {
        return sorted_lanes(c, results[0].sizes, c.dim(2), c[3].flag(), true);
      })
      .derivative([](Backward& b) { scatter_back(b, b[2]); }, kResult);
}

}  // namespace

void define_scans(Family family) {
  family.add("cumsum(Tensor self, int dim, *, ScalarType? dtype=None)")
      .rule(cumulative_rule)
      .kernel([](const Call& c, const Layout& result) {
        return accumulate(c, result, 0, [](Scalar a, Scalar b) { return a + b; });
      })
      .derivative([](Backward& b) {
        const Tensor grad = to_dtype(b.grad(), b.layout().dtype);
        if (grad.numel() <= 1 || grad.size(b.dim(1)) == 1) return b.set(grad);
        const Shape dims{b.dim(1)};
        b.set(op("flip", {op("cumsum", {op("flip", {grad, dims}), b[1]}), dims}));
      })
      .in_place()
      .out(OutDType::kUnsupported);
  family.add("cumprod(Tensor self, int dim, *, ScalarType? dtype=None)")
      .rule(cumulative_rule)
      .kernel([](const Call& c, const Layout& result) {
        return accumulate(c, result, 1, [](Scalar a, Scalar b) { return a * b; });
      })
      .derivative([](Backward&) { refuse("the derivative of cumprod"); });
  define_softmax(family);
  define_softmax_backward(family);
  define_sorting(family);
}

}  // namespace lockstep::reference
