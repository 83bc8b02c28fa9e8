#pragma once

#include <vector>

#include "reference_engine/dispatch/operator.h"

namespace lockstep::reference {

/// Which dimensions of `self` a call of a reduction runs over.
std::vector<bool> reduced_dims(const Call& call);

/// What `var` and `std` divide by. `correction` may be None.
double degrees_of_freedom(std::int64_t count, const Arg& correction);

}  // namespace lockstep::reference
