#pragma once

#include <string>

#include "language/vm/frame.h"

namespace lockstep::language {

class Run;

/// The attribute that holds a tuple assigned to `__defaults__`.
inline constexpr std::string_view kNewDefaults = "<__defaults__>";
/// The one that holds `__kwdefaults__`, once it has been asked for and so may have been changed.
inline constexpr std::string_view kKeywordDefaults = "<__kwdefaults__>";

/// `function.__name__`.
std::string function_name(Run& run, const Function& function);
/// `function.__defaults__` and `function.__kwdefaults__`: None if there are none.
Value positional_defaults(Run& run, const Function& function);
Value keyword_defaults(Run& run, const Function& function);

}  // namespace lockstep::language
