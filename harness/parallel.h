#pragma once

#include <functional>

namespace lockstep::harness {

/// The cores that this process may use.
int available_cores();

/// Calls `step` again and again on `jobs` threads, each until it returns false or the user
/// interrupts. The first exception stops them all and is thrown here; an interrupt is not one.
void run_jobs(int jobs, const std::function<bool()>& step);

}  // namespace lockstep::harness
