#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/target.h"

namespace lockstep::core {

struct Location {
  std::string file;
  int line = 0;
};

/// Python text and where it came from.
struct Fragment {
  std::string text;
  Location start;
};

struct Tolerance {
  std::optional<double> rtol;
  std::optional<double> atol;
};

/// One program to check. A file with a `matrix` gives one Case for each combination.
struct Case {
  std::string name;
  std::string about;
  std::string link;
  std::vector<std::string> tags;
  int ranks = 0;
  std::vector<std::string> needs;
  std::vector<Setting> config;
  Tolerance tolerance;
  std::string raises;
  std::vector<std::string> args;  // `sys.argv[1:]`
  std::vector<Fragment> prelude;  // the matrix's names and the includes, each ending in a newline
  Fragment program;
  std::vector<Fragment> expect;
  bool is_made = false;  // Lockstep wrote or edited it, so it may write none of the user's files

  /// Whether it is a Python file by itself.
  [[nodiscard]] bool is_script() const;
  /// The prelude, then the program: what an engine runs.
  [[nodiscard]] std::string source() const;
  /// Where a line of source() was written.
  [[nodiscard]] Location locate(int source_line) const;
};

}  // namespace lockstep::core
