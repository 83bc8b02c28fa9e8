#include "reference_engine/operators/view_layouts.h"

#include <algorithm>

#include "reference_engine/tensor/error.h"

namespace lockstep::reference {
namespace {

/// Keeps every product of a size and a stride far from overflow.
constexpr std::int64_t kMaxStride = std::int64_t{1} << 40;

std::int64_t checked_product(std::int64_t a, std::int64_t b) {
  if (static_cast<double>(a) * static_cast<double>(b) > static_cast<double>(kMaxStride)) {
    refuse("a stride or an offset above {}", kMaxStride);
  }
  return a * b;
}

void remove_dim(Layout& layout, std::int64_t dim) {
  layout.sizes.erase(layout.sizes.begin() + dim);
  layout.strides.erase(layout.strides.begin() + dim);
}

}  // namespace

Layout selected_layout(Layout layout, std::int64_t dim, std::int64_t index) {
  if (layout.dim() == 0) fail(ErrorKind::kIndex, "select() cannot be applied to a 0-dim tensor.");
  dim = wrap_dim(dim, layout.dim());
  const std::int64_t size = layout.sizes[dim];
  if (index < -size || index >= size) {
    fail(ErrorKind::kIndex, "index {} is out of bounds for dimension {} with size {}", index, dim,
         size);
  }
  layout.offset += (index < 0 ? index + size : index) * layout.strides[dim];
  remove_dim(layout, dim);
  return layout;
}

Layout sliced_layout(Layout layout, std::int64_t dim, const Arg& start, const Arg& end,
                     std::int64_t step) {
  if (layout.dim() == 0) fail(ErrorKind::kIndex, "slice() cannot be applied to a 0-dim tensor.");
  dim = wrap_dim(dim, layout.dim());
  require(step > 0, "slice step must be positive");
  const std::int64_t size = layout.sizes[dim];
  const auto bound = [size](std::int64_t index) {
    return std::clamp<std::int64_t>(index < 0 ? index + size : index, 0, size);
  };
  const std::int64_t first = bound(start.integer_or(0));
  const std::int64_t length = std::max(first, bound(end.integer_or(size))) - first;
  layout.offset += first * layout.strides[dim];
  layout.sizes[dim] = length == 0 ? 0 : ((length - 1) / step) + 1;
  layout.strides[dim] = checked_product(layout.strides[dim], step);
  return layout;
}

Layout diagonal_layout(Layout layout, std::int64_t offset, std::int64_t dim1, std::int64_t dim2) {
  dim1 = wrap_dim(dim1, layout.dim());
  dim2 = wrap_dim(dim2, layout.dim());
  require(dim1 != dim2, "diagonal dimensions cannot be identical {}, {}", dim1, dim2);
  offset = std::clamp(offset, -kMaxStride, kMaxStride);
  const std::int64_t row = std::max<std::int64_t>(-offset, 0);
  const std::int64_t column = std::max<std::int64_t>(offset, 0);
  const std::int64_t length =
      std::max<std::int64_t>(std::min(layout.sizes[dim1] - row, layout.sizes[dim2] - column), 0);
  if (length > 0) layout.offset += (row * layout.strides[dim1]) + (column * layout.strides[dim2]);
  layout.sizes.push_back(length);
  layout.strides.push_back(layout.strides[dim1] + layout.strides[dim2]);
  remove_dim(layout, std::max(dim1, dim2));
  remove_dim(layout, std::min(dim1, dim2));
  return layout;
}

Layout unfolded_layout(Layout layout, std::int64_t dim, std::int64_t size, std::int64_t step) {
  dim = wrap_dim(dim, layout.dim());
  const bool is_scalar = layout.dim() == 0;
  const std::int64_t length = is_scalar ? 1 : layout.sizes[dim];
  require(size >= 0 && size <= length,
          "maximum size for tensor at dimension {} is {} but size is {}", dim, length, size);
  require(step > 0, "step is {} but must be > 0", step);
  layout.sizes.push_back(size);
  layout.strides.push_back(is_scalar ? 1 : layout.strides[dim]);
  if (!is_scalar) {
    layout.sizes[dim] = ((length - size) / step) + 1;
    layout.strides[dim] = checked_product(layout.strides[dim], step);
  }
  check_sizes(layout.sizes);
  return layout;
}

Layout strided_layout(const Shape& sizes, const Shape& strides, std::int64_t offset, DType dtype) {
  require(sizes.size() == strides.size(), "mismatch in length of strides and shape");
  require(offset >= 0, "Tensor: invalid storage offset {}", offset);
  check_sizes(sizes);
  for (std::size_t d = 0; d < sizes.size(); ++d) {
    require(strides[d] >= 0, "Negative strides are not supported");
    checked_product(strides[d], std::max<std::int64_t>(sizes[d], 1));
  }
  return {sizes, strides, checked_product(offset, 1), dtype};
}

bool may_overlap_itself(const Layout& layout) {
  std::vector<std::pair<std::int64_t, std::int64_t>> dims;
  for (std::int64_t d = 0; d < layout.dim(); ++d) {
    if (layout.sizes[d] > 1) dims.emplace_back(layout.strides[d], layout.sizes[d]);
  }
  std::ranges::sort(dims);
  std::int64_t reach = 0;
  for (const auto& [stride, size] : dims) {
    if (stride <= reach) return true;
    reach += stride * (size - 1);
  }
  return false;
}

Layout layout_in_format(const Layout& like, DType dtype, const Arg& memory_format) {
  if (memory_format.is_none() || memory_format.text() == "preserve_format") {
    return preserved_layout(like, dtype);
  }
  return contiguous_layout(like.sizes, dtype);
}

}  // namespace lockstep::reference
