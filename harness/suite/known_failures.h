#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"
#include "core/yaml_file.h"

namespace lockstep::harness {

/// A file of this name covers the cases in its folder and below.
inline constexpr std::string_view kKnownFailuresName = "known-failures.yaml";

/// One file of divergences that do not fail a run.
class KnownFailures {
 public:
  static constexpr int kFormat = 1;

  /// A file that does not exist is empty. Throws core::InputError.
  explicit KnownFailures(std::string file);

  /// The entry that covers a divergence, or that expected one where the result conforms.
  [[nodiscard]] std::optional<core::KnownAs> find(const core::Result& result) const;

  /// Makes the entries for this case, target and release say what happened.
  void record(const core::Result& result);

  /// Writes the file if `record` changed anything, and says whether it did.
  bool save();

  /// The cases that have entries.
  [[nodiscard]] std::vector<std::string> case_names() const;

 private:
  struct Entry {
    std::string comment;  // the lines above it and inside it in the file
    std::string target;
    std::string device;
    std::vector<std::string> versions;  // any of these ranges; none means every version
    std::vector<core::Facet> facets;    // none means every facet
    core::KnownAs known;

    static Entry read(const core::YamlFile& yaml, const YAML::Node& item);
    [[nodiscard]] bool applies_to(const core::TargetInfo& info) const;
    [[nodiscard]] bool covers(const core::Result& result) const;
    /// False if no version is left.
    bool exclude(const core::TargetInfo& info);
  };

  void load();

  std::string file_;
  std::string header_;                                 // the comments before the entries
  std::string footer_;                                 // and those after them
  std::map<std::string, std::vector<Entry>> entries_;  // by case
  bool has_changed_ = false;
};

/// The known failures of a run: one file for all cases, or else the nearest above each case.
class KnownFailureFiles {
 public:
  /// A case with no file above it gets one in `fallback_folder`, if that comes to be written.
  KnownFailureFiles(std::string named_file, std::string fallback_folder);

  KnownFailures& for_case(const std::string& case_file);

  /// The files that had changed.
  std::vector<std::string> save();

 private:
  [[nodiscard]] std::string nearest(const std::string& start) const;

  std::string named_file_;
  std::string fallback_folder_;
  std::map<std::string, std::string> files_by_folder_;
  std::map<std::string, KnownFailures> files_;
};

}  // namespace lockstep::harness
