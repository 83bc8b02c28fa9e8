#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"
#include "harness/suite/known_entry.h"

namespace lockstep::harness {

/// A file of this name covers the cases in its folder and below.
inline constexpr std::string_view kKnownFailuresName = "known-failures.yaml";

/// One file of divergences that do not fail a run.
class KnownFailures {
 public:
  /// A file that does not exist is empty. Throws core::InputError.
  explicit KnownFailures(std::string file);

  /// The entry that covers a divergence, or that expected one where the result conforms.
  [[nodiscard]] std::optional<core::KnownAs> find(const core::Result& result) const;

  /// Makes the entries for this case, target and release say what happened.
  void record(const core::Result& result);

  /// Makes the recorded changes to the file as it is now, and says whether there were any.
  /// Several processes may do so at once.
  bool save();

  /// The cases that have entries.
  [[nodiscard]] std::vector<std::string> case_names() const;

 private:
  void adopt(const std::vector<KnownEntry>& entries);
  /// A case that is listed as `a/train`, beside `b/train`, is just `train` when it is run alone.
  [[nodiscard]] std::string listed_name(const core::Result& result) const;
  /// Whether the entries had to change.
  bool apply(const core::Result& result);

  std::string file_;
  std::map<std::string, std::vector<KnownEntry>> entries_;  // by case
  std::vector<core::Result> unsaved_;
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
