#include "reference_engine/tensor/dtype.h"

#include <algorithm>
#include <limits>

namespace lockstep::reference {
namespace {

template <typename T>
constexpr DTypeInfo describe(std::string_view name) {
  using Limits = std::numeric_limits<T>;
  return {name, sizeof(T), static_cast<double>(Limits::lowest()),
          static_cast<double>(Limits::max()), Limits::digits};
}

constexpr std::array<DTypeInfo, kAllDTypes.size()> kInfo = {
    describe<bool>("bool"),
    describe<std::uint8_t>("uint8"),
    describe<std::int8_t>("int8"),
    describe<std::int16_t>("int16"),
    describe<std::int32_t>("int32"),
    describe<std::int64_t>("int64"),
    DTypeInfo{"float16", 2, -65504.0, 65504.0, 11},
    DTypeInfo{"bfloat16", 2, -0x1.fep127, 0x1.fep127, 8},
    describe<float>("float32"),
    describe<double>("float64"),
};

}  // namespace

const DTypeInfo& info(DType dtype) { return kInfo[static_cast<std::size_t>(dtype)]; }

DType promote_types(DType a, DType b) {
  const auto [low, high] = std::minmax(a, b);
  if (low == DType::kUInt8 && high == DType::kInt8) return DType::kInt16;
  if (low == DType::kFloat16 && high == DType::kBFloat16) return DType::kFloat32;
  return high;
}

}  // namespace lockstep::reference
