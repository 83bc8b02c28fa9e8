#include "core/compare/values.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/compare/elements.h"

namespace lockstep::core {
namespace {

constexpr std::int64_t kWindow = 16;
constexpr long double kErrorMultiple = 4;

/// Decides, number by number, what differs and whether rounding explains it.
class Arbiter {
 public:
  Arbiter(const TensorFacts& baseline, const TensorFacts& target, const Tolerance& tolerance)
      : baseline_(baseline), target_(target) {
    if (!baseline_.is_float() || !target_.is_float()) return;
    rtol_ = tolerance.rtol.value_or(std::max(baseline_.rtol(), target_.rtol()));
    atol_ = tolerance.atol.value_or(std::max(baseline_.atol(), target_.atol()));
  }

  [[nodiscard]] bool differs(std::int64_t i) const {
    const long double expected = baseline_[i];
    const long double actual = target_[i];
    if (expected == actual || (std::isnan(expected) && std::isnan(actual))) return false;
    return !are_finite(i) || std::abs(actual - expected) > slack(expected);
  }

  [[nodiscard]] bool are_finite(std::int64_t i) const {
    return std::isfinite(baseline_[i]) && std::isfinite(target_[i]);
  }

  [[nodiscard]] bool is_rounding(const Elements& wide) const {
    const long double typical = typical_error(wide);
    for (std::int64_t i = 0; i < baseline_.size(); ++i) {
      if (!differs(i)) continue;
      const long double allowed =
          kErrorMultiple * std::max(typical, std::abs(baseline_[i] - wide[i])) + slack(wide[i]);
      if (!std::isfinite(wide[i]) || std::abs(target_[i] - wide[i]) > allowed) return false;
    }
    return true;
  }

  [[nodiscard]] const Elements& baseline() const { return baseline_; }
  [[nodiscard]] const Elements& target() const { return target_; }
  [[nodiscard]] double rtol() const { return rtol_; }
  [[nodiscard]] double atol() const { return atol_; }

 private:
  [[nodiscard]] long double slack(long double value) const {
    return atol_ + rtol_ * std::abs(value);
  }

  /// The baseline may be exact in one place by luck, and one huge element must not excuse the
  /// rest, so an element is also held against the 90th percentile of the baseline's errors.
  [[nodiscard]] long double typical_error(const Elements& wide) const {
    std::vector<double> errors;
    for (std::int64_t i = 0; i < baseline_.size(); ++i) {
      const auto error = static_cast<double>(std::abs(baseline_[i] - wide[i]));
      errors.push_back(std::isfinite(error) ? error : 0);
    }
    const auto percentile = errors.begin() + (std::ssize(errors) - 1) * 9 / 10;
    std::nth_element(errors.begin(), percentile, errors.end());
    return *percentile;
  }

  Elements baseline_;
  Elements target_;
  double rtol_ = 0;
  double atol_ = 0;
};

std::vector<std::int64_t> index_of(std::int64_t element, const std::vector<std::int64_t>& shape) {
  std::vector<std::int64_t> index(shape.size());
  for (std::size_t dim = shape.size(); dim-- > 0; element /= shape[dim]) {
    index[dim] = element % shape[dim];
  }
  return index;
}

/// A complex element shows the part that differs.
void fill_window(const Arbiter& arbiter, std::int64_t first, ValueDifference& difference) {
  const int lanes = arbiter.baseline().lanes();
  const std::int64_t width = difference.shape.empty() ? 1 : difference.shape.back();
  const std::int64_t height = element_count(difference.shape) / width;
  const auto start = [](std::int64_t at, std::int64_t length) {
    return std::clamp<std::int64_t>(at - 2, 0, std::max<std::int64_t>(length - kWindow, 0));
  };
  difference.first_row = start(first / width, height);
  difference.first_column = start(first % width, width);
  difference.columns = std::min(width, kWindow);
  for (std::int64_t row = 0; row < std::min(height, kWindow); ++row) {
    for (std::int64_t column = 0; column < difference.columns; ++column) {
      std::int64_t i =
          ((difference.first_row + row) * width + difference.first_column + column) * lanes;
      if (lanes == 2 && arbiter.differs(i + 1)) ++i;
      difference.baseline.push_back(static_cast<double>(arbiter.baseline()[i]));
      difference.target.push_back(static_cast<double>(arbiter.target()[i]));
      difference.differs.push_back(arbiter.differs(i));
    }
  }
}

}  // namespace

std::optional<ValueMismatch> compare_values(const TensorFacts& baseline, const TensorFacts& target,
                                            const TensorFacts* wide, const Tolerance& tolerance) {
  if (baseline.dtype == target.dtype && *baseline.data == *target.data) return std::nullopt;
  const Arbiter arbiter(baseline, target, tolerance);
  const Elements& expected = arbiter.baseline();
  // Real against complex: the dtypes differ, and that is the finding.
  if (expected.size() != arbiter.target().size()) return std::nullopt;

  ValueMismatch mismatch{.rtol = arbiter.rtol(), .atol = arbiter.atol()};
  mismatch.could_be_rounding = expected.is_float() && arbiter.target().is_float();
  ValueDifference& difference = mismatch.difference;
  std::int64_t last_counted = -1;
  for (std::int64_t i = 0; i < expected.size(); ++i) {
    if (!arbiter.differs(i)) continue;
    const std::int64_t element = i / expected.lanes();
    if (difference.count == 0) mismatch.first_element = element;
    if (element != last_counted) ++difference.count;
    last_counted = element;
    if (arbiter.are_finite(i)) {
      const auto error = static_cast<double>(std::abs(expected[i] - arbiter.target()[i]));
      difference.largest_error = std::max(difference.largest_error, error);
    } else {
      mismatch.could_be_rounding = false;
    }
  }
  if (difference.count == 0) return std::nullopt;

  difference.shape = baseline.shape;
  difference.first_index = index_of(mismatch.first_element, baseline.shape);
  fill_window(arbiter, mismatch.first_element, difference);
  if (mismatch.could_be_rounding && wide != nullptr && wide->data) {
    const Elements truth(*wide);
    mismatch.is_rounding = truth.size() == expected.size() && arbiter.is_rounding(truth);
  }
  return mismatch;
}

std::optional<TensorFacts> as_tensor(const Node& scalar) {
  if (scalar.type != "float" && scalar.type != "complex") return std::nullopt;
  const bool is_complex = scalar.type == "complex";
  // A complex prints as "2j" or "(1+2j)".
  const bool has_both_parts = scalar.text.starts_with('(');
  char* rest = nullptr;
  double parts[2] = {};
  parts[is_complex && !has_both_parts ? 1 : 0] =
      std::strtod(scalar.text.c_str() + (has_both_parts ? 1 : 0), &rest);
  if (has_both_parts) parts[1] = std::strtod(rest, nullptr);
  return TensorFacts{.dtype = is_complex ? "complex128" : "float64",
                     .data = std::make_shared<const std::string>(
                         reinterpret_cast<const char*>(parts), is_complex ? 16 : 8)};
}

}  // namespace lockstep::core
