#pragma once

#include "language/objects/native.h"

namespace lockstep::reference::pytree {

/// `torch.utils._pytree`.
void install(language::Library& library);

}  // namespace lockstep::reference::pytree
