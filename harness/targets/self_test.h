#pragma once

#include "core/target.h"

namespace lockstep::harness {

/// Proves that a target runs a program, compiles it if it is a compiler, and shows a planted
/// difference. Throws core::TargetError otherwise: a broken installation is not a divergence.
void self_test(core::Target& target);

}  // namespace lockstep::harness
