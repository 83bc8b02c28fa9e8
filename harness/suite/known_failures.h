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

  /// Whether an entry is about this case and target, so that its run should go on past them.
  [[nodiscard]] bool lists(const core::Case& test_case, const core::TargetInfo& target) const;

  /// Marks the known divergences and puts the others first. The result is known if all of them
  /// are, or if it conforms where an entry expected one.
  void mark(core::Result& result) const;

  /// The entry for a campaign's finding, whose program and paths change from one to the next.
  [[nodiscard]] std::optional<core::KnownAs> find_by_facets(const core::Result& result) const;

  enum class Listing { kDifferences, kFacets };
  /// Makes the entries for this case, target and release say what happened.
  void record(const core::Result& result, Listing listing = Listing::kDifferences);

  /// Makes the recorded changes to the file as it is now, and says whether there were any.
  /// Several processes may do so at once.
  bool save();

  /// The cases that have entries.
  [[nodiscard]] std::vector<std::string> case_names() const;

 private:
  void adopt(const std::vector<KnownEntry>& entries);
  /// A case that is listed as `a/train`, beside `b/train`, is just `train` when it is run alone.
  [[nodiscard]] std::string listed_name(const std::string& case_name,
                                        const std::string& file) const;
  [[nodiscard]] std::vector<const KnownEntry*> entries_for(const core::Result& result) const;
  /// Whether the entries had to change.
  bool apply(const core::Result& result, Listing listing);

  std::string file_;
  std::map<std::string, std::vector<KnownEntry>> entries_;  // by case
  std::vector<std::pair<core::Result, Listing>> unsaved_;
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
