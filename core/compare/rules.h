#pragma once

#include <string_view>

namespace lockstep::core {

/// A difference that is free by contract. `--strict` turns off all but rounding.
struct ToleranceRule {
  std::string_view name;
  std::string_view about;
  std::string_view source;
};

inline constexpr ToleranceRule kRoundingRule = {
    "rounding", "Against a float64 run, the target's error is at most four times the baseline's.",
    "https://docs.pytorch.org/docs/stable/notes/numerical_accuracy.html"};

inline constexpr ToleranceRule kViewStridesRule = {
    "view-strides", "A view keeps the order of its strides, not their values.",
    "https://github.com/pytorch/pytorch/blob/main/torch/_inductor/config.py"};

}  // namespace lockstep::core
