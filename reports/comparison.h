#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"

namespace lockstep::reports {

/// A case whose outcome differs between two runs.
struct Change {
  const core::Result* before = nullptr;  // null for an added case
  const core::Result* after = nullptr;   // null for a removed one
  std::string targets;                   // "torch:aot_eager 2.8.0 -> 2.13.0"

  [[nodiscard]] const std::string& case_name() const;
  /// What is wrong now or, after a fix, what was.
  [[nodiscard]] std::string headline() const;
};

struct ChangeGroup {
  std::string_view heading;
  std::vector<Change> changes;
};

/// What changed from one run to another. It points into both runs.
struct Comparison {
  enum Kind {
    kRegression,  // it fails and did not, or it diverges in a worse or a further way
    kFix,         // it failed and now conforms
    kOther,
    kAdded,
    kRemoved,
  };

  std::array<ChangeGroup, 5> groups = {
      {{"Regressions"}, {"Fixes"}, {"Other changes"}, {"Added cases"}, {"Removed cases"}}};
  std::size_t unchanged = 0;
  std::vector<std::string> pairs;  // the targets that were held against each other
  std::vector<std::string> notes;  // what could not be compared
  bool is_incomplete = false;      // the new run did not get to all its cases

  [[nodiscard]] bool has_regression() const { return !groups[kRegression].changes.empty(); }
  /// "2 regressions, 1 fix".
  [[nodiscard]] std::string verdict() const;
  /// The targets, and how many results did not change.
  [[nodiscard]] std::string scope() const;
};

/// Pairs each target with the same one in the other run, else with another release of it; runs of
/// one target each are always paired. Throws core::InputError if no result has a counterpart.
Comparison compare(const core::SuiteResults& before, const core::SuiteResults& after);

std::string to_text(const Comparison& comparison);
/// For a CI job's summary, so long lists are cut short.
std::string to_markdown(const Comparison& comparison);

}  // namespace lockstep::reports
