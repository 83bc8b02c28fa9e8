#pragma once

#include <string>
#include <vector>

namespace lockstep::harness {

/// A campaign's folder stands for its summary, and any other folder for the JSON files in it.
/// Throws core::InputError.
std::vector<std::string> json_files(const std::string& path);

}  // namespace lockstep::harness
