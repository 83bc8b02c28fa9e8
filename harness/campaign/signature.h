#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/result.h"
#include "fuzz/features.h"

namespace lockstep::harness {

/// Hashes of lines of the compiler, sorted.
using LineSet = std::vector<std::uint32_t>;

/// What is known of a divergence's cause. All that follows `site` is sought only after reduction.
struct Signature {
  core::Severity severity = core::Severity::kSilent;
  std::string effect;  // the facet and what happened, without names or numbers
  std::string stage;
  fuzz::Features features;  // these name a finding and steer the search
  std::string site;         // the compiler's function that raised
  std::string node;         // the operator that is wrong by itself, or those that are together
  std::string step;         // of our own compiler
  LineSet lines;            // that the program runs, and the plainest program does not
  /// AOTAutograd's functions with lines that no conforming neighbour runs; those with most first.
  std::vector<std::string> suspects = {};

  /// Whether the compiler has told anything beyond the stage.
  [[nodiscard]] bool has_cause() const {
    return !site.empty() || !node.empty() || !step.empty() || !lines.empty();
  }
};

/// With the node, if the result's cause has one.
Signature signature_of(const core::Result& result, const std::string& stage);

/// Those of `lines` that are not among `usual`. Both are sorted.
LineSet line_set_of(const std::vector<std::string>& lines, const std::vector<std::string>& usual);

/// The same signature gives the same name in any campaign, so known failures can be keyed by it.
std::string name_for(const Signature& signature, core::Facet facet);

}  // namespace lockstep::harness
