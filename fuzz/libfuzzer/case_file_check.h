#pragma once

#include <string>

namespace lockstep::fuzz {

/// Empty if the text is refused with a clear error, or loads and survives being written and read.
std::string check_case_file(const std::string& yaml);

}  // namespace lockstep::fuzz
