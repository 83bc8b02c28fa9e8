#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::harness {

/// One of `count` parts of a job, numbered from 1.
struct Shard {
  int index = 1;
  int count = 1;

  /// From "I/N". Throws core::InputError.
  static Shard parse(const std::string& text);

  [[nodiscard]] std::string text() const;

  [[nodiscard]] bool owns(std::uint64_t item) const {
    return item % count + 1 == static_cast<std::uint64_t>(index);
  }
};

/// The parts that these, each "I/N", lack to be whole: "2/4, 3/4". Empty if there are none.
std::string missing_shards(const std::vector<std::string>& present);

}  // namespace lockstep::harness
