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
  std::vector<std::string> arguments;  // if any, those of the chosen cases

  [[nodiscard]] bool includes(const core::Case& test_case) const;
};

struct Suite {
  std::vector<core::Case> cases;
  std::vector<core::CaseError> errors;
};

/// Loads the given files, and the YAML and Python files under the given folders, in the order of
/// their paths. A file that cannot be read is an error of the suite and costs no other case.
Suite discover(const std::vector<std::string>& paths, const Selection& selection = {});

/// The files that the cases were read from, with their includes.
std::vector<std::string> files_of(const std::vector<core::Case>& cases);

/// As `discover`, for a command that cannot do without any file. Throws core::InputError.
std::vector<core::Case> load_every_case(const std::vector<std::string>& paths,
                                        const Selection& selection = {});

/// The one case that a command works on. Throws core::InputError.
core::Case load_one_case(const std::string& file, const Selection& selection);

}  // namespace lockstep::harness
