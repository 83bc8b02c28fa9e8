#include "core/compare/elements.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/text.h"

namespace lockstep::core {
namespace {

template <typename T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename T>
long double decode(const char* bytes) {
  return load<T>(bytes);
}

long double decode_half(const char* bytes) { return static_cast<float>(load<_Float16>(bytes)); }

long double decode_bfloat16(const char* bytes) {
  return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16);
}

long double decode_bool(const char* bytes) { return *bytes != 0 ? 1 : 0; }

using Encoding = Elements::Encoding;

constexpr std::array<Encoding, 16> kEncodings = {{
    {"float32", 4, decode<float>, 1.3e-6, 1e-5, 0x1p-23},
    {"float64", 8, decode<double>, 1e-7, 1e-7, 0x1p-52},
    {"float16", 2, decode_half, 1e-3, 1e-5, 0x1p-10},
    {"bfloat16", 2, decode_bfloat16, 1.6e-2, 1e-5, 0x1p-7},
    {"complex32", 2, decode_half, 1e-3, 1e-5, 0x1p-10, 2},
    {"complex64", 4, decode<float>, 1.3e-6, 1e-5, 0x1p-23, 2},
    {"complex128", 8, decode<double>, 1e-7, 1e-7, 0x1p-52, 2},
    {"bool", 1, decode_bool},
    {"int8", 1, decode<std::int8_t>},
    {"int16", 2, decode<std::int16_t>},
    {"int32", 4, decode<std::int32_t>},
    {"int64", 8, decode<std::int64_t>},
    {"uint16", 2, decode<std::uint16_t>},
    {"uint32", 4, decode<std::uint32_t>},
    {"uint64", 8, decode<std::uint64_t>},
    {"uint8", 1, decode<std::uint8_t>},  // last: any other dtype compares by its bytes
}};

const Encoding& encoding_of(const std::string& dtype) {
  return *std::find_if(kEncodings.begin(), kEncodings.end() - 1,
                       [&](const Encoding& encoding) { return encoding.dtype == dtype; });
}

}  // namespace

std::int64_t element_count(std::span<const std::int64_t> shape) {
  if (std::find(shape.begin(), shape.end(), 0) != shape.end()) return 0;
  std::int64_t count = 1;
  for (const std::int64_t length : shape) count *= length;
  return count;
}

std::vector<std::int64_t> index_of(std::int64_t element, const std::vector<std::int64_t>& shape) {
  std::vector<std::int64_t> index(shape.size());
  for (std::size_t dim = shape.size(); dim-- > 0; element /= shape[dim]) {
    index[dim] = element % shape[dim];
  }
  return index;
}

TensorFacts sample_of(const TensorFacts& tensor) {
  const Summary& summary = *tensor.summary;
  return {.dtype = tensor.dtype,
          .shape = {(element_count(tensor.shape) + summary.step - 1) / summary.step},
          .data = summary.sample,
          .precision = tensor.precision};
}

int element_size(const std::string& dtype) {
  const Encoding& encoding = encoding_of(dtype);
  return encoding.width * encoding.lanes;
}

Elements::Elements(const TensorFacts& tensor)
    : encoding_(encoding_of(tensor.dtype)),
      data_(tensor.data->data()),
      size_(std::min(std::ssize(*tensor.data) / encoding_.width,
                     element_count(tensor.shape) * encoding_.lanes)) {}

std::string Elements::number_literal(std::int64_t number) const {
  const long double value = (*this)[number];
  if (encoding_.dtype == "bool") return value != 0 ? "True" : "False";
  if (!is_float()) return fmt::format("{:.0f}", value);
  if (!std::isfinite(value)) {
    return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }
  std::string text = encoding_.width == 8 ? fmt::format("{}", static_cast<double>(value))
                                          : fmt::format("{}", static_cast<float>(value));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string Elements::literal(std::int64_t element) const {
  if (lanes() == 1) return number_literal(element);
  return fmt::format("complex({}, {})", number_literal(2 * element),
                     number_literal(2 * element + 1));
}

std::string Elements::nested_literal(std::span<const std::int64_t> shape,
                                     std::int64_t first) const {
  if (shape.empty()) return literal(first);
  const std::int64_t step = element_count(shape.subspan(1));
  std::vector<std::string> rows;
  for (std::int64_t row = 0; row < shape[0]; ++row) {
    rows.push_back(nested_literal(shape.subspan(1), first + row * step));
  }
  return "[" + join(rows, ", ") + "]";
}

}  // namespace lockstep::core
