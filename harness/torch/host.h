#pragma once

// A host is a user's Python process that has started Lockstep to check objects that it holds. Each
// server is then a fork of it (python/lockstep/host.py).

#include <sys/types.h>

#include <string>
#include <vector>

namespace lockstep::harness {

bool has_host();

/// Has the host run the worker in `scratch`, with `settings` added to its environment. Throws
/// core::TargetError.
pid_t fork_host(const std::string& scratch, const std::vector<std::string>& settings, int control,
                int output);

}  // namespace lockstep::harness
