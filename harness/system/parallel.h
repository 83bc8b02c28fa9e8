#pragma once

#include <functional>

#include "core/target.h"

namespace lockstep::harness {

/// The cores that this process may use.
int available_cores();

/// Calls `step` again and again on `jobs` threads, each until it returns false or the user
/// interrupts. The first exception stops them all and is thrown here; an interrupt is not one.
void run_jobs(int jobs, const std::function<bool()>& step);

/// The same with `threads_per_job` threads in each job, of which one runs at a time: until it ends,
/// or gives way to the one that has waited longest.
void run_jobs_in_turns(int jobs, int threads_per_job,
                       const std::function<bool(const core::Turn&)>& step);

/// A program that waits for its kernels holds a process. Together they get half the memory.
int usual_threads_per_job(int jobs);

}  // namespace lockstep::harness
