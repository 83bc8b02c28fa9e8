#include "reference_engine/dtensor/exchanges.h"

namespace lockstep::reference::dtensor {

void Exchanges::Trial::take_back() {
  std::deque<Done>& waiting = exchanges_.taken_back_;
  waiting.insert(waiting.begin(), tried_.begin(), tried_.end());
  tried_.clear();
}

std::vector<Part> Exchanges::make(const Membership& member, const Collective& collective,
                                  Part given) {
  std::vector<Part> parts;
  if (taken_back_.empty()) {
    parts = member.group->exchange(member.rank, collective, std::move(given));
  } else {
    const Collective& done = taken_back_.front().collective;
    if (done.members != collective.members || done.description != collective.description)
      throw Mismatch("ran " + done.description + ", and in its place " + collective.description);
    parts = std::move(taken_back_.front().parts);
    taken_back_.pop_front();
  }
  if (tried_ != nullptr) tried_->push_back({collective, parts});
  return parts;
}

}  // namespace lockstep::reference::dtensor
