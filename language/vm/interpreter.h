#pragma once

#include <cstdint>

#include "language/objects/native.h"
#include "language/vm/frame.h"

namespace lockstep::language {

/// Runs the frame until it returns or yields, and gives that value; or until `frame.executed`
/// reaches `limit`, and gives an absent one. A call counts as one instruction of its caller.
Value advance(Run& run, Frame& frame, std::int64_t limit = INT64_MAX);

/// Makes the frame go on as if its last instruction had raised. False if nothing in it catches.
bool divert(Frame& frame, Value exception);

/// Whether an exception from the frame's last instruction would be handled in it.
bool is_inside_try(const Frame& frame);

/// The start of a `with`: the bound `__exit__`, and what `__enter__` returned.
std::pair<Value, Value> enter_context(Run& run, Value manager);

Value call_function(Run& run, Function& function, const Args& args);

/// Runs a generator to its next `yield`; absent when it ends. `exception`, if any, is raised at
/// the point where it stopped.
Value resume(Run& run, Generator& generator, Value sent, Value exception = {});

/// Runs what compile() made.
Value execute(Run& run, const std::shared_ptr<const Code>& code);

}  // namespace lockstep::language
