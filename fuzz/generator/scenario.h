#pragma once

#include "fuzz/generator/writer.h"

namespace lockstep::fuzz {

/// Writes a whole program: inputs, a compiled function, and calls with one change between them.
void write_scenario(Writer& writer);

}  // namespace lockstep::fuzz
