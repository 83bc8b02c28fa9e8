#pragma once

namespace lockstep::reference {

/// `copy.deepcopy` of a Tensor or a Parameter; not of their subclasses.
void define_tensor_deepcopy();

}  // namespace lockstep::reference
