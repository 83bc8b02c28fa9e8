#pragma once

#include <memory>

#include "compiled_engine/region.h"
#include "core/target.h"
#include "reference_engine/target.h"

namespace lockstep::compiled {

/// The compiler of one run. Put it in `reference::compiler_of(run)`.
std::unique_ptr<reference::Compiler> make_compiler(language::Run& run, CompileOptions options = {});

/// The target `compiled`: the reference engine, with `torch.compile` meaning this compiler.
std::shared_ptr<core::Target> make_target(Faults faults = {}, reference::TargetDevice device = {});

}  // namespace lockstep::compiled
