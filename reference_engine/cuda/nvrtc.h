#pragma once

#include <string>

#include "reference_engine/cuda/api.h"
#include "reference_engine/cuda/machine.h"

namespace lockstep::reference::cuda {

/// NVRTC opens a second library by its bare name when it first compiles, which fails if its own
/// folder is not on the loader's path. This loads that library from there.
void load_builtins(const api::Nvrtc& nvrtc);

/// Machine code for `sm_ARCHITECTURE`. It needs no GPU. Throws DeviceError, with NVRTC's log.
std::string compile_to_cubin(const api::Nvrtc& nvrtc, const KernelSource& source, int architecture);

}  // namespace lockstep::reference::cuda
