#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/generator/generator.h"
#include "harness/targets.h"

namespace lockstep::harness {

/// A campaign's programs by number: first a corpus, then generated ones, mixed with neighbours of
/// the seed cases if there are any.
class ProgramSource {
 public:
  /// Throws core::InputError.
  ProgramSource(const std::vector<std::string>& corpus_paths,
                const std::vector<std::string>& seed_paths);

  [[nodiscard]] fuzz::Generated program(const fuzz::Policy& policy, std::int64_t number) const;

  [[nodiscard]] Workload workload(const fuzz::Policy& policy) const;

 private:
  std::vector<core::Case> corpus_;
  std::vector<core::Case> seeds_;
};

}  // namespace lockstep::harness
