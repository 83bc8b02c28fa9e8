#include "harness/campaign/common_cause.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/locate/stages.h"

namespace lockstep::harness {
namespace {

constexpr const char* kZerosForNone = "zeros_for_none";
constexpr const char* kOtherError = "other_error";

/// Only a float64 tensor is held to less than this.
constexpr double kFinerThanSingle = 1e-7;
constexpr double kErrorOfSingle = 1e-5;

bool holds_for_each_wrong_element(const core::ValueDifference& values, const auto& holds) {
  for (std::size_t i = 0; i < values.differs.size(); ++i) {
    if (values.differs[i] && !holds(values.baseline[i], values.target[i])) return false;
  }
  return !values.differs.empty();
}

/// `largest_error` speaks for the elements outside the window.
bool drops_nan(const core::Divergence& found) {
  return found.values && found.values->largest_error == 0 &&
         holds_for_each_wrong_element(*found.values,
                                      [](double right, double) { return std::isnan(right); });
}

/// One autograd node for a whole graph gives every leaf a gradient, whichever result is used.
bool has_zeros_for_none(const core::Divergence& found) {
  return found.mismatch.kind == core::Kind::kGradGained && found.mismatch.target.number == 0;
}

/// A back end wraps, or throws from its kernels, whatever eager would have raised.
bool raises_other_error(const core::Divergence& found) {
  return found.mismatch.kind == core::Kind::kErrorClass;
}

bool has_single_precision(const core::Divergence& found) {
  if (!found.values || found.mismatch.rtol == 0 || found.mismatch.rtol >= kFinerThanSingle)
    return false;
  double scale = 0;
  for (const double right : found.values->baseline) {
    if (std::isfinite(right)) scale = std::max(scale, std::abs(right));
  }
  const double most = kErrorOfSingle * scale;
  return found.values->largest_error <= most &&
         holds_for_each_wrong_element(*found.values, [&](double right, double got) {
           return std::abs(got - right) <= most;
         });
}

bool holds_for_each_wrong_integer(const core::Divergence& found, const auto& holds) {
  return found.values && found.mismatch.rtol == 0 &&
         std::ranges::count(found.values->differs, true) == found.values->count &&
         holds_for_each_wrong_element(*found.values, holds);
}

/// int64 that is computed in 32 bits.
bool has_narrow_integers(const core::Divergence& found) {
  const auto fits = [](double number) { return number >= -0x1p31 && number < 0x1p31; };
  return holds_for_each_wrong_integer(
      found, [&](double right, double got) { return !fits(right) && fits(got); });
}

/// A small integer that stops at its limit, where eager's wraps around.
bool saturates(const core::Divergence& found) {
  constexpr double kLimits[] = {-32768, -128, 127, 255, 32767};
  return holds_for_each_wrong_integer(found, [&](double right, double got) {
    return std::ranges::count(kLimits, got) > 0 && std::abs(right) <= std::abs(got) + 1;
  });
}

/// Of the compilers that take exported programs.
constexpr std::pair<const char*, bool (*)(const core::Divergence&)> kHabits[] = {
    {"dropped_nan", drops_nan},
    {"single_precision", has_single_precision},
    {"narrow_integers", has_narrow_integers},
    {"saturation", saturates}};

}  // namespace

bool is_common_cause(std::string_view node) {
  return node == kZerosForNone || node == kOtherError ||
         std::ranges::any_of(kHabits, [&](const auto& habit) { return node == habit.first; });
}

std::string common_cause_of(const core::Result& result, const std::string& stage) {
  if (result.divergences.empty()) return {};
  if (std::ranges::all_of(result.divergences, has_zeros_for_none)) return kZerosForNone;
  if (!is_front_end(stage) && std::ranges::all_of(result.divergences, raises_other_error))
    return kOtherError;
  if (result.target.unpromised.empty()) return {};
  for (const auto& [name, explains] : kHabits) {
    if (std::ranges::all_of(result.divergences, explains)) return name;
  }
  return {};
}

}  // namespace lockstep::harness
