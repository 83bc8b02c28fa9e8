#pragma once

#include "language/objects/native.h"

namespace lockstep::reference {

/// `torch.testing._internal.two_tensor.TwoTensor`, the wrapper subclass that bug reports use: it
/// holds two tensors and runs every operator on both.
void install_two_tensor(language::Library& library);

}  // namespace lockstep::reference
