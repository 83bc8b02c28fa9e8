#pragma once

// An exception object is a Record of two cells: its `args`, and its `__cause__`. The first is empty
// for an error of the engine's own, whose message is not CPython's.

#include "language/objects/errors.h"

namespace lockstep::language {

class Cell;
class Run;

/// `arguments` is a tuple, or absent.
Value make_exception(Run& run, Class& type, Value arguments);
/// The cell that holds `exception.__cause__`.
Cell& cause_cell(Value exception);
/// The object that an `except` clause binds.
Value exception_object(Run& run, const Raised& raised);
/// `raise exception`, for an instance or a class.
Raised to_raised(Run& run, Value exception);
[[noreturn]] void raise_key_error(Run& run, Value key);
/// What `__exit__` receives as the traceback: not None, and refused when looked into.
Value opaque_traceback();

}  // namespace lockstep::language
