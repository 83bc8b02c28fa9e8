#pragma once

#include <string>
#include <vector>

#include "core/result.h"

namespace lockstep::reports {

/// A run's results by case and target. It points into the results that it was made from.
struct Matrix {
  struct Column {
    core::TargetInfo target;
    core::TargetInfo baseline;
    std::string label;  // no two columns have the same
  };
  struct Row {
    std::string topic;                       // the folder that holds the case
    const core::Result* any = nullptr;       // for what all cells share
    std::vector<const core::Result*> cells;  // one per column; null where the case did not run
  };

  /// Of two results for one case and target, the later counts.
  explicit Matrix(const std::vector<core::Result>& results);

  std::vector<Column> columns;  // in order of appearance
  std::vector<Row> rows;        // by topic, then name
};

/// Several runs as one: shards, or other targets. Of two results for one case and target the worse
/// counts, or else the later, so naming a run twice changes nothing. Another case of the same name
/// gets its file added to that name.
core::SuiteResults combine(std::vector<core::SuiteResults> runs);

}  // namespace lockstep::reports
