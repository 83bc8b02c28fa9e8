#pragma once

#include "fuzz/reducer/gate.h"

namespace lockstep::fuzz {

/// Removes statements from the text of a script that our parser cannot read, until it can or
/// until none will go.
void reduce_lines(Gate& gate, const ReduceOptions& options);

}  // namespace lockstep::fuzz
