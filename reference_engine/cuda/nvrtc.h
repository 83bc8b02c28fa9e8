#pragma once

#include <string>

#include "reference_engine/cuda/api.h"
#include "reference_engine/cuda/machine.h"

namespace lockstep::reference::cuda {

/// Machine code for `sm_ARCHITECTURE`. It needs no GPU. Throws DeviceError, with NVRTC's log.
std::string compile_to_cubin(const api::Nvrtc& nvrtc, const KernelSource& source, int architecture);

}  // namespace lockstep::reference::cuda
