#pragma once

#include <cstdint>
#include <string>

namespace lockstep::harness {

/// One of `count` parts of a job, numbered from 1.
struct Shard {
  int index = 1;
  int count = 1;

  /// From "I/N". Throws core::InputError.
  static Shard parse(const std::string& text);

  [[nodiscard]] bool owns(std::uint64_t item) const {
    return item % count + 1 == static_cast<std::uint64_t>(index);
  }
};

}  // namespace lockstep::harness
