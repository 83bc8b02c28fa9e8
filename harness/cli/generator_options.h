#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/generator/generator.h"
#include "harness/cli/command.h"

namespace lockstep::harness {

/// The options that choose which programs are generated, as the user gave them.
struct GeneratorOptions {
  std::uint64_t seed = 0;
  std::vector<std::string> features;
  std::vector<std::string> weights;
  std::string wrap;
  std::vector<std::string> ranks;

  void add_to(Usage& usage);
  /// Throws core::InputError.
  [[nodiscard]] fuzz::Policy policy() const;
};

}  // namespace lockstep::harness
