#pragma once

#include "compiled_engine/capture/objects.h"
#include "language/objects/native.h"

namespace lockstep::compiled {

/// What `torch.compile` returns. Calling it calls `entry`; all else is
/// passed on to the callable that it wraps.
Value make_wrapper(Run& run, Value callable, Value entry);

/// The callable inside any number of wrappers, or the value itself.
Value unwrap(Value value);

}  // namespace lockstep::compiled
