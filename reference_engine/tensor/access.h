#pragma once

#include "reference_engine/tensor/tensor.h"

namespace lockstep::reference {

/// The memory of a tensor whose elements in `layout` are about to be touched. It charges the run
/// for them, and refuses if they do not exist.
Memory& memory_of(Tensor tensor, const Layout& layout);

}  // namespace lockstep::reference
