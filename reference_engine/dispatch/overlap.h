#pragma once

#include "reference_engine/dispatch/operator.h"

namespace lockstep::reference {

/// Checks that writing `target` gives one result whatever the order of the elements. Raises where
/// PyTorch sees the overlap, and refuses where PyTorch misses it and the order would decide.
void check_overlap(const Call& call, Tensor target);

/// PyTorch looks only before it resizes an `out=` tensor, so this refuses and never raises.
void check_overlap_after_resize(const Call& call, Tensor out);

}  // namespace lockstep::reference
