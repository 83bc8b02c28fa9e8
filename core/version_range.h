#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::core {

/// Bounds such as ">=2.5, <2.9". A bound counts only the parts that it names, so "==2.13" holds
/// for 2.13.1 and "<=2.8" for 2.8.1. With no bounds, every version is in the range.
class VersionRange {
 public:
  static std::optional<VersionRange> parse(std::string_view text);

  /// `version` may have a suffix: "2.13.0+cpu".
  [[nodiscard]] bool contains(std::string_view version) const;

 private:
  struct Bound {
    std::string relation;
    std::vector<int> parts;
  };
  std::vector<Bound> bounds_;
};

/// "2.13" for "2.13.0+cpu".
std::string release_of(std::string_view version);

}  // namespace lockstep::core
