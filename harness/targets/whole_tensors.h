#pragma once

// The check that needs no second engine: what a DTensor program leaves in its variables, once
// gathered, equals what the same program leaves on whole tensors.

#include <memory>
#include <string>
#include <string_view>

#include "core/target.h"

namespace lockstep::harness {

/// For `--against`.
inline constexpr std::string_view kAgainstWhole = "whole";
/// The baseline's name in a result.
inline constexpr std::string_view kWholeTensors = "whole tensors";

enum class WholeCheck : std::uint8_t {
  kNone,
  kBaseline,  ///< runs the program in one process, without DTensor
  kTarget,    ///< runs it as it is
};

/// One side of the check, on `engine`. Both observe only the variable that `gathering_code` makes.
/// A program that can tell how its tensors are spread is `unsupported`.
std::shared_ptr<core::Target> make_whole_check(std::shared_ptr<core::Target> engine,
                                               WholeCheck side);

/// Python that follows this program and collects its tensors and gradients, each as a whole.
std::string gathering_code(const std::string& source);

}  // namespace lockstep::harness
