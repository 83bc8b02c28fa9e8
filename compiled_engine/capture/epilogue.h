#pragma once

#include "compiled_engine/capture/stretch.h"

namespace lockstep::compiled {

/// Builds this run's copies of what the stretch made, replays its journal, and moves the frame to
/// its end. `outputs` are the region's. Returns the function's result, or an absent value.
Value run_epilogue(Run& run, const Stretch& stretch, const Binding& binding, const Tensors& outputs,
                   language::Frame& frame, Fault fault);

/// For any object but a tensor.
bool can_rebuild(Object& object);
/// What a cell, list, dict (keys and values in turn) or generator holds now.
Values contents_of(Run& run, Object& object);

}  // namespace lockstep::compiled
