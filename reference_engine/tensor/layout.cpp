#include "reference_engine/tensor/layout.h"

#include <algorithm>
#include <numeric>

#include "reference_engine/tensor/error.h"

namespace lockstep::reference {
namespace {

constexpr std::size_t kMaxRank = 16;
constexpr double kMaxNumel = 0x1p40;

/// Positive if dimension `a` should vary slower than `b`, negative if faster, 0 if nothing says.
int compare_dims(const Layouts& operands, std::int64_t a, std::int64_t b) {
  for (const Layout& operand : operands) {
    const std::int64_t stride_a = operand.strides[a];
    const std::int64_t stride_b = operand.strides[b];
    if (stride_a == 0 || stride_b == 0) continue;
    if (stride_a != stride_b) return stride_a < stride_b ? -1 : 1;
    if (operand.sizes[a] > operand.sizes[b]) return 1;
  }
  return 0;
}

/// A dense layout in the dimension order of `operands`, which all have the same sizes. The
/// comparison is not a strict order, so the result depends on this being an insertion sort.
Layout ordered_like(const Layouts& operands, DType dtype) {
  const Shape& sizes = operands.front().sizes;
  Shape fastest_first(sizes.size());
  std::iota(fastest_first.rbegin(), fastest_first.rend(), 0);
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    std::size_t moving = i;
    for (std::size_t other = i; other-- > 0;) {
      const int order = compare_dims(operands, fastest_first[other], fastest_first[moving]);
      if (order < 0) break;
      if (order == 0) continue;
      std::swap(fastest_first[other], fastest_first[moving]);
      moving = other;
    }
  }
  Layout result{sizes, Shape(sizes.size()), 0, dtype};
  std::int64_t stride = 1;
  for (const std::int64_t dim : fastest_first) {
    result.strides[dim] = stride;
    stride *= std::max<std::int64_t>(sizes[dim], 1);
  }
  return result;
}

}  // namespace

std::int64_t Layout::numel() const { return numel_of(sizes); }

std::int64_t Layout::extent() const {
  if (numel() == 0) return 0;
  std::int64_t last = offset;
  for (std::size_t d = 0; d < sizes.size(); ++d) last += (sizes[d] - 1) * strides[d];
  return last + 1;
}

bool Layout::is_contiguous() const {
  if (numel() == 0) return true;
  std::int64_t expected = 1;
  for (std::size_t d = sizes.size(); d-- > 0;) {
    if (sizes[d] != 1 && strides[d] != expected) return false;
    expected *= sizes[d];
  }
  return true;
}

bool Layout::is_dense() const {
  if (is_contiguous()) return true;
  const std::int64_t count = numel();
  for (std::int64_t expected = 1; expected < count;) {
    std::size_t d = 0;
    while (d < sizes.size() && (sizes[d] == 1 || strides[d] != expected)) ++d;
    if (d == sizes.size()) return false;
    expected *= sizes[d];
  }
  return true;
}

bool Layout::is_expanded() const {
  for (std::size_t d = 0; d < sizes.size(); ++d) {
    if (sizes[d] > 1 && strides[d] == 0) return numel() > 0;
  }
  return false;
}

Shape Layout::positions() const {
  Shape result(numel());
  if (result.empty()) return result;
  result[0] = offset;
  std::int64_t filled = 1;
  for (std::size_t d = sizes.size(); d-- > 0;) {
    for (std::int64_t i = filled; i < filled * sizes[d]; ++i) {
      result[i] = result[i - filled] + strides[d];
    }
    filled *= sizes[d];
  }
  return result;
}

void check_sizes(const Shape& sizes) {
  if (sizes.size() > kMaxRank) refuse("a tensor of more than {} dimensions", kMaxRank);
  double product = 1;
  for (const std::int64_t size : sizes) {
    require(size >= 0, "Trying to create tensor with negative dimension {}", size);
    product *= static_cast<double>(std::max<std::int64_t>(size, 1));
  }
  if (product > kMaxNumel) {
    fail(ErrorKind::kBudget, "a tensor of shape {} is over the budget", str(sizes));
  }
}

std::int64_t numel_of(const Shape& sizes) {
  std::int64_t product = 1;
  for (const std::int64_t size : sizes) product *= size;
  return product;
}

std::string str(const Shape& shape) {
  std::string text = "[";
  for (const std::int64_t value : shape) {
    if (text.size() > 1) text += ", ";
    text += std::to_string(value);
  }
  return text + "]";
}

std::int64_t wrap_dim(std::int64_t dim, std::int64_t rank) {
  rank = std::max<std::int64_t>(rank, 1);
  if (dim < -rank || dim >= rank) {
    fail(ErrorKind::kIndex,
         "Dimension out of range (expected to be in range of [{}, {}], but got {})", -rank,
         rank - 1, dim);
  }
  return dim < 0 ? dim + rank : dim;
}

std::vector<bool> dim_mask(const Shape& dims, std::int64_t rank) {
  std::vector<bool> mask(std::max<std::int64_t>(rank, 1));
  for (const std::int64_t dim : dims) {
    const std::int64_t index = wrap_dim(dim, rank);
    require(!mask[index], "dim {} appears multiple times in the list of dims", index);
    mask[index] = true;
  }
  return mask;
}

Shape broadcast_sizes(const Shape& a, const Shape& b) {
  Shape result = a.size() >= b.size() ? a : b;
  for (std::size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
    const std::int64_t size_a = a[a.size() - back];
    const std::int64_t size_b = b[b.size() - back];
    require(size_a == size_b || size_a == 1 || size_b == 1,
            "The size of tensor a ({}) must match the size of tensor b ({}) at non-singleton "
            "dimension {}",
            size_a, size_b, result.size() - back);
    result[result.size() - back] = size_a == 1 ? size_b : size_a;
  }
  check_sizes(result);
  return result;
}

bool is_expandable_to(const Shape& from, const Shape& to) {
  return from.size() <= to.size() &&
         std::equal(from.rbegin(), from.rend(), to.rbegin(),
                    [](std::int64_t a, std::int64_t b) { return a == b || a == 1; });
}

Shape infer_sizes(Shape sizes, std::int64_t numel) {
  const Shape given = sizes;
  const auto unknown = std::find(sizes.begin(), sizes.end(), -1);
  if (unknown != sizes.end()) *unknown = 1;
  check_sizes(sizes);
  const std::int64_t known = numel_of(sizes);
  if (unknown != sizes.end() && known > 0) *unknown = numel / known;
  if (numel_of(sizes) != numel || (unknown != sizes.end() && known == 0)) {
    fail(ErrorKind::kRuntime, "shape '{}' is invalid for input of size {}", str(given), numel);
  }
  return sizes;
}

Layout contiguous_layout(Shape sizes, DType dtype) {
  check_sizes(sizes);
  Shape strides(sizes.size());
  std::int64_t stride = 1;
  for (std::size_t d = sizes.size(); d-- > 0;) {
    strides[d] = stride;
    stride *= std::max<std::int64_t>(sizes[d], 1);
  }
  return {std::move(sizes), std::move(strides), 0, dtype};
}

Layout preserved_layout(const Layout& like, DType dtype) {
  if (like.is_dense()) return {like.sizes, like.strides, 0, dtype};
  return ordered_like({like}, dtype);
}

Layout pointwise_layout(const Layouts& operands, DType dtype) {
  const Layout& first = operands.front();
  Shape sizes = first.sizes;
  bool same_sizes = true;
  bool same_strides = true;
  bool contiguous = true;
  for (const Layout& operand : operands) {
    if (operand.sizes != first.sizes) {
      same_sizes = false;
      sizes = broadcast_sizes(sizes, operand.sizes);
    }
    same_strides = same_strides && operand.strides == first.strides;
    contiguous = contiguous && operand.is_contiguous();
  }
  if (sizes.size() <= 1 || (same_sizes && contiguous)) {
    return contiguous_layout(std::move(sizes), dtype);
  }
  if (same_sizes && same_strides && first.is_dense()) return {sizes, first.strides, 0, dtype};

  Layouts broadcast;
  for (const Layout& operand : operands) {
    Layout& wide = broadcast.emplace_back(expanded_layout(operand, sizes));
    std::fill_n(wide.strides.begin(), wide.dim() - operand.dim(), 0);
  }
  return ordered_like(broadcast, dtype);
}

Layout expanded_layout(const Layout& layout, const Shape& sizes) {
  const auto rank = static_cast<std::int64_t>(sizes.size());
  const std::int64_t added = rank - layout.dim();
  require(added >= 0, "expand: {} sizes were given for a tensor of {} dimensions", rank,
          layout.dim());
  Layout result{sizes, Shape(rank), layout.offset, layout.dtype};
  for (std::int64_t d = rank; d-- > 0;) {
    const bool is_new = d < added;
    const std::int64_t size = is_new ? 1 : layout.sizes[d - added];
    if (sizes[d] == -1 && !is_new) result.sizes[d] = size;
    require(result.sizes[d] >= 0 && (result.sizes[d] == size || size == 1),
            "The expanded size of the tensor ({}) must match the existing size ({}) at "
            "non-singleton dimension {}",
            sizes[d], size, d);
    if (result.sizes[d] != size || layout.dim() == 0) continue;
    result.strides[d] =
        is_new ? result.sizes[d + 1] * result.strides[d + 1] : layout.strides[d - added];
  }
  check_sizes(result.sizes);
  return result;
}

std::optional<Layout> viewed_layout(const Layout& layout, const Shape& sizes) {
  Layout result = contiguous_layout(sizes, layout.dtype);
  result.offset = layout.offset;
  if (layout.numel() == 0 && sizes == layout.sizes) return layout;
  if (layout.numel() == 0 || layout.dim() == 0) return result;

  // Each run of dimensions that is contiguous in itself must be covered by whole new dimensions.
  std::int64_t next = result.dim() - 1;
  std::int64_t run_stride = layout.strides.back();
  std::int64_t run_numel = 1;
  for (std::int64_t d = layout.dim(); d-- > 0;) {
    run_numel *= layout.sizes[d];
    if (d > 0 && (layout.sizes[d - 1] == 1 || layout.strides[d - 1] == run_numel * run_stride)) {
      continue;
    }
    std::int64_t covered = 1;
    for (; next >= 0 && (covered < run_numel || sizes[next] == 1); --next) {
      result.strides[next] = covered * run_stride;
      covered *= sizes[next];
    }
    if (covered != run_numel) return std::nullopt;
    if (d > 0) run_stride = layout.strides[d - 1];
    run_numel = 1;
  }
  if (next != -1) return std::nullopt;
  return result;
}

}  // namespace lockstep::reference
