#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "reference_engine/tensor/layout.h"
#include "reference_engine/tensor/memory.h"
#include "reference_engine/tensor/scalar.h"

namespace lockstep::reference::dtensor {

/// The ranks do not agree on a collective. Real ranks would hang or read garbage.
class Mismatch : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// A rank waits for one that has failed.
class Abandoned : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

struct Collective {
  Shape members;
  std::string description;  ///< Every member must give the same.
};

/// What one rank gives to a collective: its elements, or their copy on the GPU.
struct Part {
  Elements elements;
  std::shared_ptr<const DeviceBuffer> on_device;
};

/// The other ranks, as one of them sees them.
class Peers {
 public:
  virtual ~Peers() = default;

  [[nodiscard]] virtual int size() const = 0;
  /// What each member gave, in the order of the members.
  virtual std::vector<Part> exchange(int rank, Collective collective, Part given) = 0;
};

/// Runs each rank on a thread of its own, one at a time. A rank keeps the turn until it ends or
/// has to wait in a collective, so runs repeat exactly and a deadlock is seen at once.
class ProcessGroup final : public Peers {
 public:
  explicit ProcessGroup(int size) : ranks_(size) {}

  [[nodiscard]] int size() const override { return static_cast<int>(ranks_.size()); }
  /// Calls `body` for every rank. It returns whether the rank's program completed.
  void run(const std::function<bool(int rank)>& body);
  /// Throws Mismatch or Abandoned.
  std::vector<Part> exchange(int rank, Collective collective, Part given) override;

 private:
  enum class State : std::uint8_t { kReady, kWaiting, kCompleted, kFailed };
  struct Rank {
    State state = State::kReady;
    Collective collective;
    Part given;
    std::vector<Part> received;
    std::exception_ptr error;
    std::condition_variable turn_came;
  };

  void run_rank(int rank, const std::function<bool(int)>& body);
  void complete_if_all_wait(const Collective& collective);
  void end_deadlock();
  void pass_turn();
  [[nodiscard]] std::string describe(const Shape& members) const;

  std::vector<Rank> ranks_;
  std::mutex mutex_;
  int turn_ = 0;
};

/// A run's place in its process group: `run.state<Membership>()`.
struct Membership {
  Peers* group = nullptr;  ///< Null in a case without `ranks`.
  int rank = 0;
};

}  // namespace lockstep::reference::dtensor
