#pragma once

#include "reference_engine/dispatch/operator.h"

/// The layers of dispatch under `Runtime::call`, from the top down. Each calls the next.
namespace lockstep::reference {

/// Records history, views and versions.
Tensors call_with_autograd(const Call& call);
/// Hands the call to `__torch_dispatch__` if a mode or an argument asks for it.
Tensors call_below_autograd(const Call& call);
/// Makes the results and runs the kernel, or tells the tracer.
Tensors execute(const Call& call);

}  // namespace lockstep::reference
