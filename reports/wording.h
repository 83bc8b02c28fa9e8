#pragma once

// The words that every format uses for a target and a result.

#include <cstdint>
#include <string>
#include <vector>

#include "core/result.h"

namespace lockstep::reports {

/// "torch:aot_eager 2.13.0", with the device unless that is the CPU.
std::string label_of(const core::TargetInfo& target);

/// What tells one column of a matrix from another.
std::string key_of(const core::TargetInfo& target);

/// The verdict, or for a divergence its severity and facet: "silent: value".
std::string outcome_of(const core::Result& result);

/// One sentence on what happened.
std::string headline_of(const core::Result& result);

/// The first divergence with its target, to stand alone: "On TARGET, x is ...".
std::string account_of(const core::Result& result);

/// "12,345".
std::string grouped(std::int64_t number);

/// "45 s", "12 min", "3.5 h".
std::string duration_text(double seconds);

/// "12 calls checked", "3 calls fell back to eager": those that apply.
std::vector<std::string> notes_on_calls(const core::Result& result);

/// "first wrong in call 2 of step, at train.py:41".
std::string place_of(const core::Call& call);

/// "`aten.gelu.default` in `mlp.act`, model.py:41, is wrong on right inputs; stage inductor".
std::string sentence_of(const core::Cause& cause);

}  // namespace lockstep::reports
