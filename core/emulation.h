#pragma once

namespace lockstep::core {

/// The TargetInfo::instruction_set of a target whose device is emulated on the host.
inline constexpr const char* kEmulated = "emulated";

}  // namespace lockstep::core
