#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/result.h"
#include "core/yaml_file.h"

namespace lockstep::harness {

/// One known failure: what it says, and which results it is about.
struct KnownEntry {
  /// Keys with their values, each as one line of YAML.
  using Fields = std::vector<std::pair<std::string, std::string>>;

  std::string case_name;
  std::string target;
  std::string device;
  std::vector<std::string> versions;  // any of these ranges; none means every version
  std::vector<core::Facet> facets;    // none means every facet
  core::KnownAs known;
  std::optional<std::size_t> position;  // among the entries of the text that it was read from
  std::vector<std::string> remarks;     // comments to add above it

  static KnownEntry read(const core::YamlFile& yaml, const YAML::Node& item);
  /// All that `read` needs to give this entry again.
  [[nodiscard]] Fields fields() const;

  [[nodiscard]] bool applies_to(const core::TargetInfo& info) const;
  [[nodiscard]] bool covers(const core::Result& result) const;
  /// False if no version is left.
  bool exclude(const core::TargetInfo& info);
};

/// Sorted. An `expect` line only restates another facet, unless it is all there is.
std::vector<core::Facet> facets_of(const std::vector<core::Divergence>& divergences);

}  // namespace lockstep::harness
