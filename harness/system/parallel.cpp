#include "harness/system/parallel.h"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

#include "harness/system/interrupt.h"

namespace lockstep::harness {
namespace {

/// The order in which the threads of a job run.
class Rota {
 public:
  explicit Rota(int threads) : order_(threads) { std::iota(order_.begin(), order_.end(), 0); }

  void await(int thread) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return order_.front() == thread; });
  }

  void give_way(int thread) {
    {
      const std::lock_guard lock(mutex_);
      order_.push_back(thread);
    }
    end_turn();
    await(thread);
  }

  void end_turn() {
    const std::lock_guard lock(mutex_);
    order_.pop_front();
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<int> order_;
};

}  // namespace

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int usual_threads_per_job(int jobs) {
  constexpr long kMostThreads = 8;
  constexpr long kWaitingProgramBytes = 256L << 20;
  const long memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return static_cast<int>(std::clamp(memory / 2 / kWaitingProgramBytes / jobs, 1L, kMostThreads));
}

void run_jobs(int jobs, const std::function<bool()>& step) {
  run_jobs_in_turns(jobs, 1, [&](const core::Turn&) { return step(); });
}

void run_jobs_in_turns(int jobs, int threads_per_job,
                       const std::function<bool(const core::Turn&)>& step) {
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto work = [&](const core::Turn& turn) {
    try {
      while (!has_failed && !is_interrupted() && step(turn)) {
      }
    } catch (const core::Interrupted&) {
      return;
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::deque<Rota> rotas;
    std::vector<std::jthread> threads;
    for (int job = 0; job < jobs; ++job) {
      Rota& rota = rotas.emplace_back(threads_per_job);
      for (int thread = 0; thread < threads_per_job; ++thread) {
        threads.emplace_back([&work, &rota, job, thread] {
          rota.await(thread);
          work({.job = job, .give_way = [&] { rota.give_way(thread); }});
          rota.end_turn();
        });
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace lockstep::harness
