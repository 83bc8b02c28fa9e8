#pragma once

namespace lockstep::harness {

/// The CPU time of this process and of the workers that it has started.
double cpu_seconds();

}  // namespace lockstep::harness
