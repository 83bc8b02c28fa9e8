#pragma once

// The rules that set a difference aside. docs/comparison.md has their terms.

#include <string_view>

namespace lockstep::core {

inline constexpr std::string_view kRoundingRule = "rounding";
inline constexpr std::string_view kNoiseRule = "noise";
inline constexpr std::string_view kDriftRule = "drift";
inline constexpr std::string_view kSampleRule = "sample";
/// These two are free by contract, and off under `--strict`.
inline constexpr std::string_view kViewStridesRule = "view-strides";
inline constexpr std::string_view kWrapperKeysRule = "wrapper-keys";
/// A facet that the target does not promise.
inline constexpr std::string_view kContractRule = "contract";

}  // namespace lockstep::core
