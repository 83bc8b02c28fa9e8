#pragma once

#include <string>

#include "core/case.h"
#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {

/// A program as text, with a blank line after the imports and around each top-level definition.
std::string lay_out(const Node& program);

/// The case with this source in place of its prelude and program.
core::Case with_source(core::Case test_case, std::string source);

}  // namespace lockstep::fuzz
