#include "reference_engine/dtensor/process_group.h"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>
#include <utility>

namespace lockstep::reference::dtensor {
namespace {

/// A thread that runs one task after another. A new thread for every rank of every run, each with
/// a new heap in the allocator, would cost a third as much as the runs themselves.
class Worker {
 public:
  Worker() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  std::future<void> start(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    task_ = std::packaged_task<void()>(std::move(task));
    has_task_.notify_one();
    return task_.get_future();
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_task_.wait(lock, stop, [&] { return task_.valid(); })) {
      std::packaged_task<void()> task = std::move(task_);
      lock.unlock();
      task();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any has_task_;
  std::packaged_task<void()> task_;
  std::jthread thread_;
};

}  // namespace

void ProcessGroup::run(const std::function<bool(int)>& body) {
  thread_local std::deque<Worker> workers;
  std::packaged_task<void()> first([&] { run_rank(0, body); });
  std::vector<std::future<void>> ends;
  ends.push_back(first.get_future());
  for (int rank = 1; rank < size(); ++rank) {
    if (std::ssize(workers) < rank) workers.emplace_back();
    ends.push_back(workers[rank - 1].start([&, rank] { run_rank(rank, body); }));
  }
  first();
  for (const std::future<void>& end : ends) end.wait();
  for (std::future<void>& end : ends) end.get();
}

void ProcessGroup::run_rank(int rank, const std::function<bool(int)>& body) {
  std::unique_lock lock(mutex_);
  ranks_[rank].turn_came.wait(lock, [&] { return turn_ == rank; });
  lock.unlock();
  bool completed = false;
  std::exception_ptr error;
  try {
    completed = body(rank);
  } catch (...) {
    error = std::current_exception();  // The others must get their turn first.
  }
  lock.lock();
  ranks_[rank].state = completed ? State::kCompleted : State::kFailed;
  pass_turn();
  if (error) std::rethrow_exception(error);
}

std::vector<Part> ProcessGroup::exchange(int rank, Collective collective, Part given) {
  std::unique_lock lock(mutex_);
  Rank& self = ranks_[rank];
  self.state = State::kWaiting;
  self.collective = std::move(collective);
  self.given = std::move(given);
  self.error = nullptr;
  complete_if_all_wait(self.collective);
  if (self.state == State::kWaiting) {
    pass_turn();
    self.turn_came.wait(lock, [&] { return turn_ == rank; });
  }
  if (self.error) std::rethrow_exception(self.error);
  return std::move(self.received);
}

void ProcessGroup::complete_if_all_wait(const Collective& collective) {
  const bool all_wait = std::ranges::all_of(collective.members, [&](std::int64_t member) {
    const Rank& other = ranks_[member];
    return other.state == State::kWaiting && other.collective.members == collective.members &&
           other.collective.description == collective.description;
  });
  if (!all_wait) return;
  std::vector<Part> all;
  for (const std::int64_t member : collective.members) {
    all.push_back(std::move(ranks_[member].given));
  }
  for (const std::int64_t member : collective.members) {
    ranks_[member].received = all;
    ranks_[member].state = State::kReady;
  }
}

void ProcessGroup::pass_turn() {
  if (std::ranges::count(ranks_, State::kReady, &Rank::state) == 0) end_deadlock();
  turn_ = static_cast<int>(std::ranges::find(ranks_, State::kReady, &Rank::state) - ranks_.begin());
  if (turn_ < size()) ranks_[turn_].turn_came.notify_one();
}

void ProcessGroup::end_deadlock() {
  const bool any_failed = std::ranges::count(ranks_, State::kFailed, &Rank::state) > 0;
  for (Rank& rank : ranks_) {
    if (rank.state != State::kWaiting) continue;
    const std::string situation = describe(rank.collective.members);
    rank.error =
        any_failed ? std::make_exception_ptr(Abandoned("was abandoned: " + situation))
                   : std::make_exception_ptr(Mismatch("met a mismatched collective: " + situation));
  }
  for (Rank& rank : ranks_) {
    if (rank.state == State::kWaiting) rank.state = State::kReady;
  }
}

std::string ProcessGroup::describe(const Shape& members) const {
  std::string text;
  for (const std::int64_t member : members) {
    const Rank& rank = ranks_[member];
    text += (text.empty() ? "rank " : "; rank ") + std::to_string(member);
    if (rank.state == State::kWaiting) {
      text += " waits in " + rank.collective.description;
    } else {
      text += rank.state == State::kFailed ? " has failed" : " has ended";
    }
  }
  return text;
}

}  // namespace lockstep::reference::dtensor
