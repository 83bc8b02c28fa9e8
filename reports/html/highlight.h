#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::reports {

/// Each line of Python text as escaped HTML, with a classed <span> around keywords, strings,
/// numbers, comments and decorators. Any text is accepted.
std::vector<std::string> highlight_python(std::string_view source);

}  // namespace lockstep::reports
