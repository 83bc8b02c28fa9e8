#include "reference_engine/cuda/machine.h"

#include <algorithm>

namespace lockstep::reference::cuda {
namespace {

/// A campaign keeps meeting new fused kernels, and each takes memory.
constexpr std::size_t kMostKernels = 4096;
constexpr std::int64_t kThreadsPerBlock = 256;
/// Several times what the largest cards run at once.
constexpr std::int64_t kMostBlocks = 8192;

}  // namespace

Grid Grid::covering(std::int64_t count) {
  const std::int64_t blocks = (count + kThreadsPerBlock - 1) / kThreadsPerBlock;
  return {static_cast<unsigned>(std::min(blocks, kMostBlocks)),
          static_cast<unsigned>(std::min(count, kThreadsPerBlock))};
}

bool Machine::needs_clearing() {
  const std::lock_guard lock(cache_mutex_);
  return cache_.size() > kMostKernels;
}

Machine::Lease Machine::lease() {
  if (is_lost_) throw DeviceError("CUDA works again only in a new process");
  if (needs_clearing()) {
    const std::lock_guard alone(runs_);
    if (needs_clearing()) unload_all();
  }
  return Lease(runs_);
}

Kernel Machine::load(const KernelSource& source) {
  std::unique_lock lock(cache_mutex_);
  Entry& entry = cache_[source.text];
  lock.unlock();
  const std::lock_guard building(entry.building);
  if (entry.kernel.function == nullptr) entry.kernel = build(source);
  return entry.kernel;
}

void Machine::unload_all() {
  const std::lock_guard lock(cache_mutex_);
  for (const auto& [text, entry] : cache_) {
    if (entry.kernel.function != nullptr) unload(entry.kernel);
  }
  cache_.clear();
}

}  // namespace lockstep::reference::cuda
