#pragma once

// An exception object is a Record of two cells: its `args`, and its `__cause__`. The first is empty
// for an error of the engine's own, whose message is not CPython's.

#include <string>

#include "language/objects/errors.h"

namespace lockstep::language {

class Run;

/// `arguments` is a tuple, or absent.
Value make_exception(Run& run, Class& type, Value arguments);
/// The object that an `except` clause binds.
Value exception_object(Run& run, const Raised& raised);
/// `raise exception`, for an instance or a class.
Raised to_raised(Run& run, Value exception);
[[noreturn]] void raise_key_error(Run& run, Value key);

}  // namespace lockstep::language
