#pragma once

// A case is named after its file unless it says otherwise, and two folders may each have a
// `train.py`. Only then do folders become part of the name.

#include <string>
#include <vector>

#include "core/case.h"

namespace lockstep::harness {

/// Gives cases that share their files' name the fewest folders that tell them apart: `a/train`.
/// The folder that holds them all is never used, so the names do not depend on where the suite is.
void tell_namesakes_apart(std::vector<core::Case>& cases);

/// Lets a case be asked for as `a/train` also where its namesakes are not loaded.
void take_wanted_names(std::vector<core::Case>& cases, const std::vector<std::string>& wanted);

}  // namespace lockstep::harness
