#pragma once

#include <string>
#include <unordered_map>

#include "fuzz/reducer/reduce.h"

namespace lockstep::fuzz {

/// The one way to the predicate. It keeps the smallest case that has passed.
class Gate {
 public:
  Gate(const core::Case& original, const Predicate& predicate, const ReduceOptions& options);

  /// Whether a source is worth a call: not seen before, and not known to be invalid. It is cheap.
  bool admits(const std::string& source);
  /// Spends a call, if any is left, and keeps the source if it passes.
  bool accepts(const std::string& source);
  /// The same for a case that differs in more than its source.
  bool accepts(core::Case candidate);

  [[nodiscard]] const Reduction& best() const { return best_; }

 private:
  const Predicate& predicate_;
  const ReduceOptions& options_;
  Reduction best_;
  bool in_subset_;
  std::unordered_map<std::string, bool> admitted_;
};

}  // namespace lockstep::fuzz
