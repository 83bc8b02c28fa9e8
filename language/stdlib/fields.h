#pragma once

// What named tuples and dataclasses have in common.

#include <string>

#include "language/builtins/mappings.h"

namespace lockstep::language {

/// One value for each name, absent if not given. Only the first `positional` can be given so.
Values bind_fields(Run& run, const Values& names, std::size_t positional, const Args& args);

/// `Title(a=1, b=2)`.
Value represent_fields(Run& run, const std::string& title, const Items& fields);

/// Whether the class is a dataclass with `frozen=True`.
bool is_frozen_dataclass(Run& run, const Class& type);

}  // namespace lockstep::language
