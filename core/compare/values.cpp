#include "core/compare/values.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/compare/elements.h"
#include "core/compare/rounding.h"

namespace lockstep::core {
namespace {

constexpr std::int64_t kWindow = 16;
constexpr double kUsualDoubleTolerance = 1e-7;
constexpr double kFinerDoubleTolerance = 1e-10;

/// Decides, number by number, what is beyond the tolerance.
class Arbiter {
 public:
  Arbiter(const TensorFacts& baseline, const TensorFacts& target, const Tolerance& tolerance,
          bool tells_single_from_double)
      : baseline_(baseline), target_(target) {
    if (!are_floats()) return;
    for (std::int64_t i = 0; i < baseline_.size(); ++i) {
      if (std::isfinite(baseline_[i])) scale_ = std::max<double>(scale_, std::abs(baseline_[i]));
    }
    const auto usual = [&](double ours, double theirs) {
      const double wider = std::max(ours, theirs);
      const bool is_finer = tells_single_from_double && wider == kUsualDoubleTolerance;
      return is_finer ? kFinerDoubleTolerance : wider;
    };
    rtol_ = tolerance.rtol.value_or(usual(baseline_.rtol(), target_.rtol()));
    // The default is meant for numbers near 1, and would swallow a tensor of tiny ones whole.
    atol_ =
        tolerance.atol.value_or(usual(baseline_.atol(), target_.atol()) * std::min(scale_, 1.0));
  }

  /// Infinite unless both are finite floats.
  [[nodiscard]] double error(std::int64_t i) const {
    const long double expected = baseline_[i];
    const long double actual = target_[i];
    if (expected == actual || (std::isnan(expected) && std::isnan(actual))) return 0;
    const auto distance = static_cast<double>(std::abs(actual - expected));
    return are_floats() && std::isfinite(distance) ? distance : HUGE_VAL;
  }

  [[nodiscard]] bool differs(std::int64_t i) const {
    const double distance = error(i);
    return distance > 0 &&
           (std::isinf(distance) || distance > atol_ + rtol_ * std::abs(baseline_[i]));
  }

  [[nodiscard]] bool are_floats() const { return baseline_.is_float() && target_.is_float(); }
  [[nodiscard]] const Elements& baseline() const { return baseline_; }
  [[nodiscard]] const Elements& target() const { return target_; }
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] double rtol() const { return rtol_; }
  [[nodiscard]] double atol() const { return atol_; }

 private:
  Elements baseline_;
  Elements target_;
  double scale_ = 0;
  double rtol_ = 0;
  double atol_ = 0;
};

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

ValueComparison compare_values(const TensorFacts& baseline, const TensorFacts& target,
                               const TensorFacts* wide, const Tolerance& tolerance,
                               bool tells_single_from_double) {
  if (baseline.dtype == target.dtype && *baseline.data == *target.data) return {};
  const Arbiter arbiter(baseline, target, tolerance, tells_single_from_double);
  const Elements& expected = arbiter.baseline();
  // Real against complex: the dtypes differ, and that is the finding.
  if (expected.size() != arbiter.target().size()) return {};

  ValueComparison found{.rtol = arbiter.rtol(), .atol = arbiter.atol()};
  ValueDifference difference;
  std::int64_t last_counted = -1;
  for (std::int64_t i = 0; i < expected.size(); ++i) {
    const double error = arbiter.error(i);
    if (error == 0) continue;
    found.spread.largest = std::max(found.spread.largest, error);
    if (!arbiter.differs(i)) continue;
    const std::int64_t element = i / expected.lanes();
    if (difference.count == 0) found.first_element = element;
    if (element != last_counted) ++difference.count;
    last_counted = element;
    const auto distance = static_cast<double>(std::abs(expected[i] - arbiter.target()[i]));
    if (std::isfinite(distance))
      difference.largest_error = std::max(difference.largest_error, distance);
  }
  if (found.spread.largest > 0) found.spread.relative = found.spread.largest / arbiter.scale();
  if (difference.count == 0) return found;

  difference.shape = baseline.shape;
  difference.first_index = index_of(found.first_element, baseline.shape);
  fill_window(arbiter, found.first_element, difference);
  found.difference = std::move(difference);
  if (wide != nullptr && wide->data && expected.is_float() == arbiter.target().is_float()) {
    const Elements truth(*wide);
    found.is_rounding = truth.size() == expected.size() &&
                        is_rounding(expected, arbiter.target(), truth, wide->precision,
                                    [&](std::int64_t i) { return arbiter.differs(i); });
  }
  return found;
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

std::optional<std::pair<TensorFacts, TensorFacts>> as_tensors(const Node& baseline,
                                                              const Node& target) {
  std::optional<TensorFacts> ours = as_tensor(baseline);
  if (!ours) return std::nullopt;
  std::pair both{std::move(*ours), *as_tensor(target)};
  const auto single_of = [](const TensorFacts& number) {
    return static_cast<float>(Elements(number)[0]);
  };
  const auto fits = [&](const TensorFacts& number) {
    return number.dtype == "float64" && single_of(number) == Elements(number)[0];
  };
  if (!fits(both.first) || !fits(both.second)) return both;
  for (TensorFacts* number : {&both.first, &both.second}) {
    const float single = single_of(*number);
    *number = {.dtype = "float32",
               .data = std::make_shared<const std::string>(reinterpret_cast<const char*>(&single),
                                                           sizeof single)};
  }
  return both;
}

}  // namespace lockstep::core
