#pragma once

#include <string>

#include "core/divergence.h"

namespace lockstep::core {

/// How a sentence names each side.
struct Sides {
  std::string on_baseline = "in eager";
  std::string on_target = "when compiled";
};

/// Fills in `baseline`, `target` and `message` from the mismatch and the call.
void put_into_words(Divergence& divergence, const Sides& sides);

/// "call 2 of step", or "the backward pass through call 2 of step".
std::string describe(const Call& call);

/// "None", "a Tensor", "an int (3)".
std::string describe(const Fact& object);

}  // namespace lockstep::core
