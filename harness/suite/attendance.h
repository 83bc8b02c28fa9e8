#pragma once

#include "harness/suite/known_failures.h"
#include "harness/torch/channel.h"

namespace lockstep::harness {

struct AttendanceSettings {
  bool strict = false;
  bool update_known = false;
};

/// Judges the calls of a process that runs by itself, as under `pytest --lockstep`, until it hangs
/// up. It pauses after each call, as a worker with twins does, and asks for a result after each
/// test (python/lockstep/attending.py).
void attend(Channel& channel, const AttendanceSettings& settings, KnownFailureFiles& known);

}  // namespace lockstep::harness
