#pragma once

#include <deque>
#include <string>

#include "harness/campaign/records.h"

namespace lockstep::harness {

Signature signature_of(const core::Result& result, const std::string& stage);

/// Reduced programs that appear to have one cause.
struct Group {
  std::string id;  // of its first member, for good
  double first_seen = 0;
  Reduced smallest;
  std::vector<Signature> signatures;  // of its members, each once
  std::int64_t count = 0;
  int reductions = 0;
};

/// Sorts reduced programs into groups as they come. A group is never dissolved, so a finding that
/// has been written out stays.
class Groups {
 public:
  [[nodiscard]] const std::deque<Group>& all() const { return groups_; }

  /// The group whose cause is present in an unreduced program, and so probably at work. Or null.
  Group* explaining(const Signature& hit);

  /// The group that a reduced program belongs in. Or null.
  Group* home_of(const Signature& reduced);

  /// Whether a half-reduced program already has no features but those of a member of a group.
  [[nodiscard]] bool is_plain_repeat(const Signature& halfway) const;

  /// Whether `add` would show this program for its group.
  bool would_show(const Reduced& reduced);

  Group& add(Reduced reduced);

 private:
  std::deque<Group> groups_;
};

}  // namespace lockstep::harness
