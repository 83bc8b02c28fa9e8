#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "core/result.h"
#include "reports/template.h"

namespace lockstep::reports {

/// Counts the results that each tolerance rule and known failure keeps from failing a run.
class Absorbed {
 public:
  /// Returns the marks by which the matrix's filter finds this result, each after a space.
  std::string add(const core::Result& result);

  [[nodiscard]] std::vector<View> rules() const { return views(rules_); }
  [[nodiscard]] std::vector<View> known_failures() const { return views(known_); }

 private:
  struct Entry {
    std::string mark;
    core::KnownAs about;
    std::size_t results = 0;
  };
  using Entries = std::map<std::string, Entry>;

  static std::string count(Entries& entries, const core::KnownAs& about);
  static std::vector<View> views(const Entries& entries);

  Entries rules_;
  Entries known_;
};

}  // namespace lockstep::reports
