#pragma once

// The worker's own Python, as a stand-alone script holds it.

#include <string>
#include <string_view>

#include "core/result.h"
#include "harness/targets/declaration.h"

namespace lockstep::harness {

/// A file of worker/adapters/, such as "compilers/tvm", for use inside a function.
std::string adapter_source(std::string_view name);

/// Python that defines `run_compiled(function, *args, **kwargs)` with this adapter, in as few lines
/// as this result allows.
std::string adapter_setup(const Declaration& declared, const core::Result& result);

}  // namespace lockstep::harness
