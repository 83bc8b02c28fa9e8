#pragma once

#include <string>
#include <vector>

#include "core/case.h"
#include "core/result.h"

namespace lockstep::harness {

/// Which of the cases found are wanted. Each list is a choice of any; an empty one chooses all.
struct Selection {
  std::vector<std::string> tags;
  std::vector<std::string> globs;
  std::vector<std::string> names;

  [[nodiscard]] bool includes(const core::Case& test_case) const;
};

struct Suite {
  std::vector<core::Case> cases;
  std::vector<core::CaseError> errors;
};

/// Loads the given files, and the YAML and Python files under the given folders, in the order of
/// their paths. A file that cannot be read is an error of the suite and costs no other case.
Suite discover(const std::vector<std::string>& paths, const Selection& selection = {});

/// The one case that a command works on. Throws core::InputError.
core::Case load_one_case(const std::string& file, const Selection& selection);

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
