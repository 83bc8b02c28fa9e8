#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "core/case.h"

namespace lockstep::fuzz {

/// Whether a candidate still shows what is being reduced. It must hold for the original.
using Predicate = std::function<bool(const core::Case&)>;

/// Whole lines of a source, from 1, that hold one statement or more.
struct LineRange {
  int first = 0;
  int last = 0;
};

struct ReduceOptions {
  int most_calls = 300;                  ///< of the predicate
  std::function<bool()> must_stop = {};  ///< asked before each

  /// Where the divergence showed, if that is known: Divergence::source_end_line and ::path. They
  /// only decide what is tried first.
  int line = 0;
  std::string path;

  /// The statements, at every depth, of a script that our parser cannot read. Without this such a
  /// script is reduced line by line.
  std::function<std::vector<LineRange>(const std::string& source)> find_statements;
};

struct Reduction {
  core::Case test_case;  ///< the prelude has become part of the program
  int calls = 0;
  bool ran_out = false;  ///< stopped by `most_calls` or `must_stop`
};

/// The smallest case found for which `predicate` holds. Candidates that fail on the reference
/// engine never reach the predicate, and none reaches it twice. Exceptions from it pass through.
Reduction reduce(const core::Case& original, const Predicate& predicate,
                 const ReduceOptions& options = {});

}  // namespace lockstep::fuzz
