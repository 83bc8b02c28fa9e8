#pragma once

#include <string>
#include <vector>

namespace lockstep::harness {

/// A campaign's folder stands for its summary, and any other folder for the JSON files in it.
/// Throws core::InputError.
std::vector<std::string> json_files(const std::string& path);

/// Throws core::InputError if `--known` names a file that is missing and will not be made, or
/// that cannot be updated.
void check_known_file(const std::string& file, bool is_updated);

}  // namespace lockstep::harness
