#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/campaign/grouping.h"
#include "harness/suite/known_failures.h"

namespace lockstep::harness {

/// Matches findings against a file of known failures: by a finding's own name, or by a listed case
/// beside that file that has just the same features.
class KnownCauses {
 public:
  /// An empty name knows nothing. Throws core::InputError.
  explicit KnownCauses(const std::string& file);

  [[nodiscard]] std::optional<core::KnownAs> find(const Group& group) const;

  /// Lists each group that is not yet known under its own name, and saves the file.
  void record(const Groups& groups);

 private:
  KnownFailures failures_;
  std::vector<std::pair<std::string, fuzz::Features>> cases_;
};

}  // namespace lockstep::harness
