#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <string>

namespace lockstep::fuzz {

/// Prints the complaint, if any, and ends the process in a way that libFuzzer records.
inline void abort_unless_empty(const std::string& complaint) {
  if (complaint.empty()) return;
  fmt::print(stderr, "{}\n", complaint);
  std::abort();
}

}  // namespace lockstep::fuzz
