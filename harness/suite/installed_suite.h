#pragma once

#include <string>

namespace lockstep::harness {

/// For `@suite` or `@suite/PART`, that place in the suite that came with the program. Any other
/// text stays as it is. Throws core::InputError if the program was parted from its suite.
std::string with_suite_path(std::string argument);

}  // namespace lockstep::harness
