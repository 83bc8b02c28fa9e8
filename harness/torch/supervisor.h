#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/target.h"
#include "harness/torch/fork_server.h"

namespace lockstep::harness {

struct SupervisedRun {
  std::vector<core::Observation> observations;
  bool is_process_reusable = false;
  bool lost_server = false;
};

/// Watches the children, one per rank, that have been sent `request`, until each has finished,
/// died, or been killed for its time or memory. Throws core::Interrupted.
SupervisedRun supervise(const std::vector<std::unique_ptr<Child>>& children,
                        const core::Request& request, std::size_t memory_bytes);

}  // namespace lockstep::harness
