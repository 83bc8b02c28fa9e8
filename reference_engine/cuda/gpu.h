#pragma once

#include <memory>

#include "reference_engine/cuda/machine.h"

namespace lockstep::reference::cuda {

/// The first GPU that `CUDA_VISIBLE_DEVICES` leaves. It uses that card's primary context, so a
/// process should have one at a time. Throws DeviceError with what is missing.
std::shared_ptr<Machine> open_gpu();

}  // namespace lockstep::reference::cuda
