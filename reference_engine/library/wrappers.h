#pragma once

#include "language/objects/native.h"

namespace lockstep::reference {

/// What `torch.compile` returns. Calling it calls `entry`; all else is
/// passed on to the callable that it wraps.
language::Value make_compiled_wrapper(language::Run& run, language::Value callable,
                                      language::Value entry);

/// The callable inside any number of wrappers, or the value itself.
language::Value unwrap(language::Value value);

}  // namespace lockstep::reference
