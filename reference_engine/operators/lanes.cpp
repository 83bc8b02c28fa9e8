#include "reference_engine/operators/lanes.h"

#include "reference_engine/dispatch/runtime.h"

namespace lockstep::reference {
namespace {

Layout with_dims_last(const Layout& layout, const std::vector<bool>& dims) {
  Layout moved{{}, {}, layout.offset, layout.dtype};
  for (const bool chosen : {false, true}) {
    for (std::int64_t d = 0; d < layout.dim(); ++d) {
      if (dims[d] != chosen) continue;
      moved.sizes.push_back(layout.sizes[d]);
      moved.strides.push_back(layout.strides[d]);
    }
  }
  return moved;
}

}  // namespace

Lanes::Lanes(Tensor tensor, const std::vector<bool>& dims)
    : elements_(tensor.read(with_dims_last(tensor.layout(), dims))) {
  for (std::int64_t d = 0; d < tensor.dim(); ++d) (dims[d] ? length_ : count_) *= tensor.sizes()[d];
  tensor.runtime().charge_work(count_);
}

Lanes::Lanes(Tensor tensor, std::int64_t dim) : Lanes(tensor, dim_mask({dim}, tensor.dim())) {}

void Lanes::cast_to(DType dtype) { elements_ = cast(std::move(elements_), dtype); }

Elements from_lanes(const Elements& elements, const Shape& sizes, std::int64_t dim) {
  const Layout whole = contiguous_layout(sizes, DType::kBool);
  Elements ordered(elements.size());
  auto element = elements.begin();
  for (const std::int64_t at : with_dims_last(whole, dim_mask({dim}, whole.dim())).positions()) {
    ordered[at] = *element++;
  }
  return ordered;
}

Elements read_broadcast(Tensor tensor, const Shape& sizes) {
  if (tensor.sizes() == sizes) return tensor.read();
  return tensor.read(expanded_layout(tensor.layout(), sizes));
}

Elements cast(Elements elements, DType dtype) {
  for (Scalar& element : elements) element = element.to(dtype);
  return elements;
}

DType working_dtype(const Runtime& runtime, DType dtype) {
  return runtime.options().widen_floats && is_floating(dtype) ? DType::kFloat64 : dtype;
}

}  // namespace lockstep::reference
