#pragma once

#include "reference_engine/dispatch/operator.h"

namespace lockstep::reference {

/// Where a call's results are. Raises, or refuses, if its tensors are on devices that do not mix.
Device device_of_results(const Call& call);

}  // namespace lockstep::reference
