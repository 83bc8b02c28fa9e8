#pragma once

#include "language/objects/native.h"

namespace lockstep::reference::dtensor {

/// Adds `torch.distributed`, with meshes, placements and DTensor.
void install(language::Library& library);

}  // namespace lockstep::reference::dtensor
