#include "harness/parallel.h"

#include <sched.h>

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "core/target.h"
#include "harness/interrupt.h"

namespace lockstep::harness {

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void run_jobs(int jobs, const std::function<bool()>& step) {
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      while (!has_failed && !is_interrupted() && step()) {
      }
    } catch (const core::Interrupted&) {
      return;
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (int job = 0; job < jobs; ++job) threads.emplace_back(work);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace lockstep::harness
