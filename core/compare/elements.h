#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/observation.h"

namespace lockstep::core {

/// A tensor's data as numbers. A complex element is two of them.
class Elements {
 public:
  explicit Elements(const TensorFacts& tensor);

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] int lanes() const { return encoding_.lanes; }
  [[nodiscard]] bool is_float() const { return encoding_.rtol > 0; }
  /// The defaults of `torch.testing`; 0 for what compares exactly.
  [[nodiscard]] double rtol() const { return encoding_.rtol; }
  [[nodiscard]] double atol() const { return encoding_.atol; }

  /// The distance from 1 to the next float; 0 for what is no float.
  [[nodiscard]] double epsilon() const { return encoding_.epsilon; }

  /// `long double` holds every int64 and every double exactly.
  long double operator[](std::int64_t number) const {
    return encoding_.decode(data_ + number * encoding_.width);
  }

  /// One element, or all of them in nested lists, as Python that may use `nan` and `inf`.
  [[nodiscard]] std::string literal(std::int64_t element) const;
  [[nodiscard]] std::string nested_literal(std::span<const std::int64_t> shape,
                                           std::int64_t first = 0) const;

  struct Encoding {
    std::string_view dtype;
    int width;
    long double (*decode)(const char*);
    double rtol = 0;
    double atol = 0;
    double epsilon = 0;
    int lanes = 1;
  };

 private:
  [[nodiscard]] std::string number_literal(std::int64_t number) const;

  Encoding encoding_;
  const char* data_;
  std::int64_t size_;
};

std::int64_t element_count(std::span<const std::int64_t> shape);

std::vector<std::int64_t> index_of(std::int64_t element, const std::vector<std::int64_t>& shape);

/// The sample of a tensor that has a summary, as a tensor with one dimension.
TensorFacts sample_of(const TensorFacts& tensor);

/// Bytes to an element; 1 for a dtype that we do not know.
int element_size(const std::string& dtype);

}  // namespace lockstep::core
