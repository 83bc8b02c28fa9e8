#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference_engine/tensor/dtype.h"

namespace lockstep::reference {

/// Sizes, strides or dimensions.
using Shape = std::vector<std::int64_t>;

/// Where a tensor's elements lie in its storage. Strides and offset count elements.
struct Layout {
  Shape sizes;
  Shape strides;
  std::int64_t offset = 0;
  DType dtype = DType::kFloat32;

  [[nodiscard]] std::int64_t dim() const { return static_cast<std::int64_t>(sizes.size()); }
  [[nodiscard]] std::int64_t numel() const;
  /// How many elements the storage must hold.
  [[nodiscard]] std::int64_t extent() const;
  [[nodiscard]] bool is_contiguous() const;
  /// Contiguous after some permutation of the dimensions.
  [[nodiscard]] bool is_dense() const;
  /// Has a zero stride in a dimension longer than 1: the only self-overlap that PyTorch detects.
  [[nodiscard]] bool is_expanded() const;
  /// The storage position of each element, in row-major order.
  [[nodiscard]] Shape positions() const;

  bool operator==(const Layout&) const = default;
};
using Layouts = std::vector<Layout>;

/// Raises for a negative size and refuses sizes whose products could overflow.
void check_sizes(const Shape& sizes);
std::int64_t numel_of(const Shape& sizes);
std::string str(const Shape& shape);

/// Turns a negative dimension into its index. A 0-dim tensor accepts 0 and -1.
std::int64_t wrap_dim(std::int64_t dim, std::int64_t rank);
/// Which of `rank` dimensions `dims` names. Raises if one is named twice.
std::vector<bool> dim_mask(const Shape& dims, std::int64_t rank);

Shape broadcast_sizes(const Shape& a, const Shape& b);
bool is_expandable_to(const Shape& from, const Shape& to);
/// Resolves a -1 in `sizes`, for a tensor of `numel` elements.
Shape infer_sizes(Shape sizes, std::int64_t numel);

Layout contiguous_layout(Shape sizes, DType dtype);
/// `torch.preserve_format`: a dense layout whose dimensions are ordered like those of `like`.
Layout preserved_layout(const Layout& like, DType dtype);
/// The layout of a pointwise result. Earlier operands decide the order of dimensions first.
Layout pointwise_layout(const Layouts& operands, DType dtype);
Layout expanded_layout(const Layout& layout, const Shape& sizes);
/// The same elements with other sizes, if that needs no copy.
std::optional<Layout> viewed_layout(const Layout& layout, const Shape& sizes);

}  // namespace lockstep::reference
