#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep::reference {

enum class DType : std::uint8_t {
  kBool,
  kUInt8,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
};

inline constexpr std::array kAllDTypes = {
    DType::kBool,  DType::kUInt8,   DType::kInt8,     DType::kInt16,   DType::kInt32,
    DType::kInt64, DType::kFloat16, DType::kBFloat16, DType::kFloat32, DType::kFloat64};

/// Ordered: a value may be stored in place into its own category or a later one.
enum class Category : std::uint8_t { kBool, kInteger, kFloating };

constexpr bool is_floating(DType dtype) { return dtype >= DType::kFloat16; }
constexpr bool is_reduced_precision(DType dtype) {
  return dtype == DType::kFloat16 || dtype == DType::kBFloat16;
}
constexpr Category category_of(DType dtype) {
  if (dtype == DType::kBool) return Category::kBool;
  return is_floating(dtype) ? Category::kFloating : Category::kInteger;
}
constexpr bool can_cast(DType from, DType to) { return category_of(from) <= category_of(to); }

struct DTypeInfo {
  std::string_view name;  ///< As in `torch.<name>`.
  std::int64_t size;
  double lowest;
  double highest;
  int digits;  ///< Bits of precision.
};

const DTypeInfo& info(DType dtype);
inline std::string_view name_of(DType dtype) { return info(dtype).name; }
inline std::int64_t size_of(DType dtype) { return info(dtype).size; }

/// `torch.promote_types`.
DType promote_types(DType a, DType b);

}  // namespace lockstep::reference
