#pragma once

#include <cstddef>
#include <optional>
#include <set>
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
  std::vector<core::Facet> facets;    // without `differences`; none means every facet
  std::set<std::pair<core::Kind, std::string>> differences;  // each with its full path
  core::KnownAs known;
  std::optional<std::size_t> position;  // among the entries of the text that it was read from
  std::vector<std::string> remarks;     // comments to add above it

  static KnownEntry read(const core::YamlFile& yaml, const YAML::Node& item);
  /// All that `read` needs to give this entry again.
  [[nodiscard]] Fields fields() const;

  [[nodiscard]] bool applies_to(const core::TargetInfo& info) const;
  /// Whether it covers one of a result's divergences.
  [[nodiscard]] bool covers(const core::Divergence& divergence, const core::Result& result) const;
  /// Those that it names, or that its differences have. Sorted; none means every facet.
  [[nodiscard]] std::vector<core::Facet> all_facets() const;
  /// False if no version is left.
  bool exclude(const core::TargetInfo& info);
};

/// Sorted. An `expect` line only restates another facet, unless it is all there is.
std::vector<core::Facet> facets_of(const std::vector<core::Divergence>& divergences);

}  // namespace lockstep::harness
