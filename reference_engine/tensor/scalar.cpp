#include "reference_engine/tensor/scalar.h"

#include <Eigen/Core>
#include <bit>
#include <cmath>
#include <cstring>

#include "reference_engine/tensor/error.h"

namespace lockstep::reference {
namespace {

template <typename T>
T load_as(const std::byte* address) {
  std::array<std::byte, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), address, sizeof(T));
  return std::bit_cast<T>(bytes);
}

template <typename T>
void store_as(std::byte* address, T value) {
  std::memcpy(address, &value, sizeof(T));
}

std::uint64_t bits(Scalar value) { return static_cast<std::uint64_t>(value.integer()); }
Scalar wrapped(std::uint64_t value) { return static_cast<std::int64_t>(value); }

}  // namespace

std::int64_t Scalar::truncated() const {
  if (!(real_ >= -0x1p63 && real_ < 0x1p63)) {
    refuse("casting {} to an integer, which PyTorch leaves undefined", real_);
  }
  return static_cast<std::int64_t>(real_);
}

Scalar Scalar::load(const std::byte* address, DType dtype) {
  switch (dtype) {
    case DType::kBool:
      return load_as<std::uint8_t>(address) != 0;
    case DType::kUInt8:
      return load_as<std::uint8_t>(address);
    case DType::kInt8:
      return load_as<std::int8_t>(address);
    case DType::kInt16:
      return load_as<std::int16_t>(address);
    case DType::kInt32:
      return load_as<std::int32_t>(address);
    case DType::kInt64:
      return load_as<std::int64_t>(address);
    case DType::kFloat16:
      return static_cast<float>(load_as<Eigen::half>(address));
    case DType::kBFloat16:
      return static_cast<float>(load_as<Eigen::bfloat16>(address));
    case DType::kFloat32:
      return load_as<float>(address);
    case DType::kFloat64:
      break;
  }
  return load_as<double>(address);
}

void Scalar::store(std::byte* address, DType dtype) const {
  const auto single = [this] {
    return is_floating() ? static_cast<float>(real_) : static_cast<float>(integer_);
  };
  if (dtype == DType::kInt32 && is_floating() && !(std::abs(real_) < 0x1p31)) {
    refuse("casting {} to int32, which PyTorch leaves undefined", real_);
  }
  switch (dtype) {
    case DType::kBool:
      store_as(address, truth());
      break;
    case DType::kUInt8:
    case DType::kInt8:
      store_as(address, static_cast<std::uint8_t>(integer()));
      break;
    case DType::kInt16:
      store_as(address, static_cast<std::int16_t>(integer()));
      break;
    case DType::kInt32:
      store_as(address, static_cast<std::int32_t>(integer()));
      break;
    case DType::kInt64:
      store_as(address, integer());
      break;
    case DType::kFloat16:
      store_as(address, Eigen::half(single()));
      break;
    case DType::kBFloat16:
      store_as(address, Eigen::bfloat16(single()));
      break;
    case DType::kFloat32:
      store_as(address, single());
      break;
    case DType::kFloat64:
      store_as(address, real());
      break;
  }
}

Scalar Scalar::to(DType dtype) const {
  std::array<std::byte, sizeof(double)> cell{};
  store(cell.data(), dtype);
  return load(cell.data(), dtype);
}

Scalar Scalar::checked_to(DType dtype) const {
  const DTypeInfo& limits = info(dtype);
  // A negative integer may wrap around into an unsigned type.
  const double lowest = dtype == DType::kUInt8 && !is_floating() ? -limits.highest : limits.lowest;
  const bool fits = dtype == DType::kBool || (real() >= lowest && real() <= limits.highest) ||
                    (reference::is_floating(dtype) && !std::isfinite(real()));
  require(fits, "value cannot be converted to type {} without overflow", limits.name);
  return to(dtype);
}

bool Scalar::identical(const Scalar& other) const {
  if (category_ != other.category_) return false;
  return is_floating()
             ? std::bit_cast<std::uint64_t>(real_) == std::bit_cast<std::uint64_t>(other.real_)
             : integer_ == other.integer_;
}

std::string Scalar::str() const {
  if (category_ == Category::kBool) return truth() ? "True" : "False";
  return is_floating() ? fmt::format("{:#}", real_) : fmt::format("{}", integer_);
}

Scalar operator+(Scalar a, Scalar b) {
  return a.is_floating() || b.is_floating() ? a.real() + b.real() : wrapped(bits(a) + bits(b));
}

Scalar operator-(Scalar a, Scalar b) {
  return a.is_floating() || b.is_floating() ? a.real() - b.real() : wrapped(bits(a) - bits(b));
}

Scalar operator*(Scalar a, Scalar b) {
  return a.is_floating() || b.is_floating() ? a.real() * b.real() : wrapped(bits(a) * bits(b));
}

bool operator<(Scalar a, Scalar b) {
  return a.is_floating() || b.is_floating() ? a.real() < b.real() : a.integer() < b.integer();
}

bool operator==(Scalar a, Scalar b) {
  return a.is_floating() || b.is_floating() ? a.real() == b.real() : a.integer() == b.integer();
}

}  // namespace lockstep::reference
