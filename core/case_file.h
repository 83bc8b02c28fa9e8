#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/case.h"

namespace lockstep::core {

inline constexpr std::size_t kMostCaseBytes = 1 << 20;  // with its includes
inline constexpr std::size_t kMostCombinations = 1000;
inline constexpr int kMostRanks = 8;
inline constexpr int kCaseFormat = 1;

/// By its extension, in any case.
bool is_script(const std::string& file);

/// The cases in a YAML file or a plain `.py` script. Throws InputError.
std::vector<Case> load_cases(const std::string& file);

/// The same for YAML text that stands in for `file`.
std::vector<Case> parse_cases(const std::string& yaml, const std::string& file);

/// A case as a YAML file that stands alone: the prelude becomes part of the program.
std::string to_yaml(const Case& test_case);

}  // namespace lockstep::core
