// The target's error against the wide run is allowed to be what any order of summation may give,
// plus a few times the baseline's own. A baseline that has lost half its digits proves nothing.

#include "core/compare/rounding.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lockstep::core {
namespace {

constexpr double kErrorMultiple = 4;
constexpr double kSingleEpsilon = std::numeric_limits<float>::epsilon();
/// A number that is this close to the wide one, in units in its last place, was computed well.
constexpr double kAccurateUlps = 4;

class Allowance {
 public:
  Allowance(const Elements& baseline, const Elements& wide, const Precision& precision)
      : precision_(precision) {
    double scale = 0;
    for (std::int64_t i = 0; i < wide.size(); ++i) {
      if (std::isfinite(wide[i])) scale = std::max<double>(scale, std::abs(wide[i]));
    }
    // Constants near 1, which have no place among the terms, may have cancelled too.
    const double ceiling = half_the_digits() * std::max({scale, precision.terms, 1.0});
    for (std::int64_t i = 0; i < wide.size(); ++i) {
      const auto error = static_cast<double>(std::abs(baseline[i] - wide[i]));
      if (error <= ceiling) baseline_error_ = std::max(baseline_error_, error);
    }
  }

  [[nodiscard]] double half_the_digits() const { return std::sqrt(precision_.epsilon); }

  /// Sums of half-precision numbers are kept in float32.
  [[nodiscard]] double for_any_order(double truth) const {
    return std::min(precision_.epsilon, kSingleEpsilon) *
           std::max(kAccurateUlps, std::sqrt(precision_.count)) *
           std::max(std::abs(truth), precision_.terms);
  }

  [[nodiscard]] double from_baseline() const { return kErrorMultiple * baseline_error_; }

 private:
  Precision precision_;
  double baseline_error_ = 0;  // the largest under the ceiling
};

}  // namespace

bool is_rounding(const Elements& baseline, const Elements& target, const Elements& wide,
                 Precision precision, const std::function<bool(std::int64_t)>& differs) {
  // A compiler may keep half-precision intermediates in float32, so the wide answer is legal too.
  const bool wide_is_legal = precision.epsilon > kSingleEpsilon;
  if (!baseline.is_float() && !wide_is_legal) return false;
  precision.epsilon = std::max(precision.epsilon, baseline.epsilon());
  const Allowance allowance(baseline, wide, precision);
  // An element that the baseline got right owes nothing to the errors of the others, unless that
  // was luck, which comes to a small share of a tensor.
  auto lucky_left = static_cast<std::int64_t>(kAccurateUlps * allowance.half_the_digits() *
                                              static_cast<double>(baseline.size()));
  for (std::int64_t i = 0; i < baseline.size(); ++i) {
    if (!differs(i)) continue;
    const auto truth = static_cast<double>(wide[i]);
    const auto error = static_cast<double>(std::abs(target[i] - wide[i]));
    const double last_place = baseline.epsilon() * std::abs(truth);
    const bool is_wide_answer =
        target[i] == wide[i] || (std::isfinite(truth) && error <= last_place);
    if (wide_is_legal && is_wide_answer) continue;
    if (!baseline.is_float() || !std::isfinite(error) || !std::isfinite(baseline[i])) return false;
    const double allowed = last_place + allowance.for_any_order(truth) + allowance.from_baseline();
    const auto own_error = static_cast<double>(std::abs(baseline[i] - wide[i]));
    if (error > allowed || own_error > allowed) return false;
    const bool is_accurate =
        truth != 0 && own_error <= kAccurateUlps * precision.epsilon * std::abs(truth);
    if (is_accurate && error > allowance.half_the_digits() * std::abs(truth) && --lucky_left < 0)
      return false;
  }
  return true;
}

}  // namespace lockstep::core
