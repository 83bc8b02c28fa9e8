#pragma once

// What each compiler makes of each operator, in each dtype.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"

namespace lockstep::reports {

/// Worst first.
enum class Outcome { kWrong, kCrashes, kRefused, kConforms, kUntested };
inline constexpr Outcome kOutcomes[] = {Outcome::kWrong, Outcome::kCrashes, Outcome::kRefused,
                                        Outcome::kConforms, Outcome::kUntested};

std::string_view name_of(Outcome outcome);
std::optional<Outcome> outcome_named(std::string_view name);

struct Cell {
  std::string op;      // "linalg_norm"
  std::string dtype;   // "float32"
  std::string target;  // its label
  Outcome outcome = Outcome::kUntested;
  std::string reason;  // unless it conforms
  int samples = 0;     // the calls that were tried
  /// Behind a bad cell, reduced. A target that fell back has no result.
  std::string case_yaml;
  std::optional<core::Result> result;

  /// Where a report keeps the case.
  [[nodiscard]] std::string case_file() const;
};

struct Column {
  core::TargetInfo target;
  std::vector<std::string> shards;  // "2/4" for each part that is here; none for the whole
  bool is_complete = false;         // no run of it was cut short
};

struct Scoreboard {
  std::uint64_t seed = 0;
  int samples = 0;  // the most for a cell
  bool strict = false;
  std::vector<Column> columns;
  std::vector<Cell> cells;

  [[nodiscard]] std::int64_t count(const Column& column, Outcome outcome) const;
};

}  // namespace lockstep::reports
