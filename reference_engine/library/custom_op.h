#pragma once

#include "language/objects/native.h"

namespace lockstep::reference {

/// `torch.library.custom_op`, for plain tensors that need no gradient.
void install_custom_op(language::Library& library);

}  // namespace lockstep::reference
