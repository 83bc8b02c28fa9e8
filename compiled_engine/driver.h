#pragma once

#include "compiled_engine/trace/trace.h"

namespace lockstep::compiled {

/// Takes a trace through every stage of the compiler.
std::unique_ptr<CompiledRegion> compile(reference::Runtime& runtime, Trace trace,
                                        CompileOptions options);

}  // namespace lockstep::compiled
