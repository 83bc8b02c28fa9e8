#pragma once

namespace lockstep::harness {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFindings = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitNoTarget = 3;
inline constexpr int kExitInterrupted = 130;

}  // namespace lockstep::harness
