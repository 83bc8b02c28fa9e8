#pragma once

#include <string_view>

#include "language/objects/value.h"

namespace lockstep::language {

/// The value of a number as written in source; absent if it is malformed, imaginary or too large.
Value number_literal(std::string_view text);

}  // namespace lockstep::language
