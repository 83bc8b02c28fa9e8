#pragma once

#include <deque>
#include <string>

#include "harness/campaign/records.h"

namespace lockstep::harness {

/// Reduced programs for which the compiler gives one cause.
struct Group {
  std::string id;  // of its first member, for good
  double first_seen = 0;
  Reduced smallest;
  std::vector<Signature> signatures;  // of its members, in the order of their coming
  std::int64_t count = 0;
};

/// Sorts reduced programs into groups as they come. A group is never dissolved, so a finding that
/// has been written out stays.
class Groups {
 public:
  [[nodiscard]] const std::deque<Group>& all() const { return groups_; }

  /// The group that an unreduced program probably repeats, or null. Nothing is known of its cause
  /// yet, so this only decides what is worth reducing.
  Group* explaining(const Signature& hit);

  /// The group that a reduced program belongs in. Or null.
  Group* home_of(const Reduced& reduced);

  /// Whether `add` would show this program for its group.
  bool would_show(const Reduced& reduced);

  Group& add(Reduced reduced);

 private:
  Group* named(const std::string& id);
  std::string new_id_for(const Reduced& reduced);

  std::deque<Group> groups_;
};

}  // namespace lockstep::harness
