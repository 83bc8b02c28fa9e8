#include "reference_engine/operators/lanes.h"

#include "reference_engine/cuda/operators.h"
#include "reference_engine/operators/factories.h"
#include "reference_engine/operators/reductions.h"

// Operators that work along dimensions: reductions, scans, normalisation and sorting.
namespace lockstep::reference::cuda {
namespace {

using kernel::Fold;
using kernel::Scan;

constexpr auto number = Operand::constant;

void reduce(DeviceCall& c, Fold fold, const Operand& result) {
  const std::vector<bool> reduced = reduced_dims(c.call);
  Operand self = c.input(0);
  if (const Arg* dtype = argument_named(c.call, "dtype"); dtype != nullptr && !dtype->is_none()) {
    self = self.as(working_dtype(c.call.runtime, dtype->dtype()));
  }
  std::int64_t length = 1;
  for (std::int64_t d = 0; d < self.layout.dim(); ++d) {
    if (reduced[d]) length *= self.layout.sizes[d];
  }
  const bool is_corrected = fold == Fold::kVariance || fold == Fold::kDeviation;
  const Scalar divisor = is_corrected ? Scalar(degrees_of_freedom(length, c.call[2])) : length;
  c.fold(fold, result, reduced, {self, number(divisor)});
}

/// One fold for each result, as far as the overload has results.
template <Fold... kFolds>
void reduction(DeviceCall& c) {
  const std::array folds = {kFolds...};
  for (std::size_t i = 0; i < c.results.size(); ++i) reduce(c, folds.at(i), c.results[i]);
}

template <Scan kScan>
void scan(DeviceCall& c) {
  Operand self = c.input(0);
  if (kScan == Scan::kSum || kScan == Scan::kProduct) self = self.as(c.result().layout.dtype);
  c.run({KernelId::kScan,
         static_cast<int>(kScan),
         self.layout.sizes,
         dim_mask({c.call.dim(1)}, self.layout.dim()),
         {c.result(), self}});
}

template <Scan kScan>
void softmax_backward(DeviceCall& c) {
  const Layout& layout = c.call.self().layout();
  c.run({KernelId::kScan,
         static_cast<int>(kScan),
         layout.sizes,
         dim_mask({c.call.dim(2)}, layout.dim()),
         {c.result(), c.input(0), c.input(1)}});
}

void layer_norm(DeviceCall& c) {
  const Shape& sizes = c.call.self().sizes();
  std::vector<bool> normalised(sizes.size() - c.call[1].integers().size());
  normalised.resize(sizes.size(), true);
  const auto input_or = [&](std::size_t index, double fallback) {
    return c.call[index].is_none() ? number(fallback) : c.input(index);
  };
  c.run({KernelId::kScan,
         static_cast<int>(Scan::kLayerNorm),
         sizes,
         normalised,
         {c.result(), c.input(0), input_or(2, 1), input_or(3, 0), c.input(4), c.results[1],
          c.results[2]}});
}

void sort_lanes(DeviceCall& c, const Operands& sorted, std::int64_t dim, bool descending,
                std::int64_t distinct) {
  const Tensor self = c.call.self();
  c.run({KernelId::kSort,
         static_cast<int>(descending ? kernel::Order::kDescending : kernel::Order::kAscending),
         self.sizes(),
         dim_mask({dim}, self.dim()),
         {sorted[0], c.operand(self), sorted[1], number(distinct)}});
}

void topk(DeviceCall& c) {
  const Tensor self = c.call.self();
  const Operands sorted = {c.scratch(self.sizes(), self.dtype()),
                           c.scratch(self.sizes(), DType::kInt64)};
  sort_lanes(c, sorted, c.call.dim(2), c.call[3].flag(), c.call[1].integer());
  for (const std::size_t i : {0, 1}) {
    c.copy(c.results[i], sorted[i].viewed({c.results[i].layout.sizes, sorted[i].layout.strides}));
  }
}

}  // namespace

void add_lanes(KernelTable& table) {
  table.add({"sum"}, reduction<Fold::kSum>);
  table.add({"mean"}, reduction<Fold::kMean>);
  table.add({"prod"}, reduction<Fold::kProduct>);
  table.add({"max", "amax"}, reduction<Fold::kMax, Fold::kArgMax>);
  table.add({"min", "amin"}, reduction<Fold::kMin, Fold::kArgMin>);
  table.add({"argmax"}, reduction<Fold::kArgMax>);
  table.add({"argmin"}, reduction<Fold::kArgMin>);
  table.add({"aminmax"}, reduction<Fold::kMin, Fold::kMax>);
  table.add({"all"}, reduction<Fold::kAll>);
  table.add({"any"}, reduction<Fold::kAny>);
  table.add({"count_nonzero"}, reduction<Fold::kCount>);
  table.add({"var"}, reduction<Fold::kVariance>);
  table.add({"std"}, reduction<Fold::kDeviation>);
  table.add({"logsumexp"}, reduction<Fold::kLogSumExp>);
  table.add({"linalg_vector_norm"}, [](DeviceCall& c) {
    reduce(c, c.call[1].real() == 1 ? Fold::kNorm1 : Fold::kNorm2, c.result());
  });

  table.add({"cumsum"}, scan<Scan::kSum>);
  table.add({"cumprod"}, scan<Scan::kProduct>);
  table.add({"_softmax"}, scan<Scan::kSoftmax>);
  table.add({"_log_softmax"}, scan<Scan::kLogSoftmax>);
  table.add({"_softmax_backward_data"}, softmax_backward<Scan::kSoftmaxBackward>);
  table.add({"_log_softmax_backward_data"}, softmax_backward<Scan::kLogSoftmaxBackward>);
  table.add({"native_layer_norm"}, layer_norm);
  table.add_strided({"sort"}, [](DeviceCall& c) {
    sort_lanes(c, c.results, c.call.dim(1), c.call[2].flag(), 0);
  });
  table.add({"topk"}, topk);
}

}  // namespace lockstep::reference::cuda
