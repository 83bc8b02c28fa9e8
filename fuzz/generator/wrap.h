#pragma once

#include <string>

#include "fuzz/generator/generator.h"

namespace lockstep::fuzz {

/// The statements that define `wrap` as the user's constructor. Empty without one.
std::string wrap_prelude(const Policy& policy);

/// For our own engines, which import no files: the text of the module that `wrap` names, from the
/// working directory or `PYTHONPATH`. Throws core::InputError if it is not there, or if they cannot
/// run it.
std::string read_wrap_module(const std::string& wrap);

}  // namespace lockstep::fuzz
