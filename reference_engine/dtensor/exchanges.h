#pragma once

#include <deque>

#include "reference_engine/dtensor/process_group.h"

namespace lockstep::reference::dtensor {

/// A run's collectives: `run.state<Exchanges>()`. A rank can run code again, but its peers have
/// moved on. So a collective that was taken back is answered from memory when it comes again.
class Exchanges {
  struct Done {
    Collective collective;
    std::vector<Part> parts;
  };

 public:
  /// Remembers the collectives that are made while it lives. Trials do not nest.
  class Trial {
   public:
    explicit Trial(Exchanges& exchanges) : exchanges_(exchanges) { exchanges.tried_ = &tried_; }
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial() { exchanges_.tried_ = nullptr; }

    /// Says that the same collectives will be made again, before any other.
    void take_back();

   private:
    Exchanges& exchanges_;
    std::vector<Done> tried_;
  };

  /// What each member gave. Throws Mismatch or Abandoned.
  std::vector<Part> make(const Membership& member, const Collective& collective, Part given);

 private:
  std::deque<Done> taken_back_;
  std::vector<Done>* tried_ = nullptr;
};

}  // namespace lockstep::reference::dtensor
