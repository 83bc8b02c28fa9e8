#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/target.h"
#include "reference_engine/library/compile.h"
#include "reference_engine/tensor/memory.h"

namespace lockstep::reference {

using CompilerFactory =
    std::function<std::unique_ptr<Compiler>(language::Run&, const core::Request&)>;

namespace cuda {
class Machine;
}

/// Where a target runs its programs: what `DEVICE` names.
struct TargetDevice {
  Device device = Device::kCpu;
  std::shared_ptr<cuda::Machine> machine;  ///< For `cuda`.
};

/// Runs programs on the reference engine. With a factory, `torch.compile` is that Compiler.
/// Budgets bound a run, so Request::timeout_seconds plays no part.
std::shared_ptr<core::Target> make_target(std::string name = "reference",
                                          CompilerFactory factory = {}, TargetDevice device = {});

}  // namespace lockstep::reference
