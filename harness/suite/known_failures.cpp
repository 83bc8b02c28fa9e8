#include "harness/suite/known_failures.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/files.h"
#include "core/text.h"
#include "core/version_range.h"
#include "core/writing.h"
#include "harness/suite/known_text.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;
using core::Facet;

constexpr std::size_t kMostBytes = 64 << 20;

}  // namespace

KnownFailures::KnownFailures(std::string file) : file_(std::move(file)) {
  std::error_code error;
  if (fs::is_regular_file(file_, error) || fs::is_directory(file_, error))
    adopt(KnownText(core::read_text(file_, kMostBytes), file_).entries());
}

void KnownFailures::adopt(const std::vector<KnownEntry>& entries) {
  entries_.clear();
  for (const KnownEntry& entry : entries) entries_[entry.case_name].push_back(entry);
}

std::string KnownFailures::listed_name(const core::Result& result) const {
  if (result.file.empty() || result.case_name.find('/') != std::string::npos)
    return result.case_name;
  std::string name = result.case_name;
  for (fs::path folder = fs::absolute(result.file).lexically_normal().parent_path();
       folder.has_relative_path(); folder = folder.parent_path()) {
    name.insert(0, folder.filename().string() + "/");
    if (entries_.contains(name)) return name;
  }
  return result.case_name;
}

std::optional<core::KnownAs> KnownFailures::find(const core::Result& result) const {
  const auto found = entries_.find(listed_name(result));
  if (found == entries_.end()) return std::nullopt;
  for (const KnownEntry& entry : found->second) {
    if (!entry.applies_to(result.target)) continue;
    // An entry from a --strict run does not pass just because a rule now absorbs it.
    const std::vector<Facet> absorbed = facets_of(result.tolerated);
    const bool is_absorbed =
        !entry.facets.empty() && entry.facets != std::vector{Facet::kValue} &&
        std::includes(absorbed.begin(), absorbed.end(), entry.facets.begin(), entry.facets.end());
    if (entry.covers(result) || (result.verdict == core::Verdict::kConforms && !is_absorbed))
      return entry.known;
  }
  return std::nullopt;
}

void KnownFailures::record(const core::Result& result) {
  if (apply(result)) unsaved_.push_back(result);
}

bool KnownFailures::apply(const core::Result& result) {
  const bool diverges = result.verdict == core::Verdict::kDiverges;
  if (diverges == find(result).has_value()) return false;
  KnownEntry fresh{.case_name = listed_name(result),
                   .target = result.target.name,
                   .device = result.target.device,
                   .facets = facets_of(result.divergences)};
  std::vector<KnownEntry>& entries = entries_[fresh.case_name];
  std::vector<std::string> remarks;
  for (auto entry = entries.begin(); entry != entries.end();) {
    if (!entry->applies_to(result.target) || entry->exclude(result.target)) {
      ++entry;
      continue;
    }
    // What was said of another difference is not this one's reason, but may help to find it.
    const std::string said = entry->known.reason + " " + entry->known.link;
    if (!core::trim(said).empty()) remarks.push_back(fmt::format("Was: {}", core::trim(said)));
    entry = entries.erase(entry);
  }
  if (!diverges) return true;
  fresh.known = {std::string(core::trim(result.divergences[0].message)), result.link};
  // The same failure on one more release extends its entry, unless it is unclear which that is.
  const auto is_twin = [&](const KnownEntry& entry) {
    return entry.target == fresh.target && entry.device == fresh.device &&
           entry.facets == fresh.facets;
  };
  KnownEntry& entry = std::ranges::count_if(entries, is_twin) == 1
                          ? *std::ranges::find_if(entries, is_twin)
                          : entries.emplace_back(std::move(fresh));
  entry.remarks.insert(entry.remarks.end(), remarks.begin(), remarks.end());
  if (!result.target.python.empty())
    entry.versions.push_back(core::release_of(result.target.version));
  return true;
}

bool KnownFailures::save() {
  if (unsaved_.empty()) return false;
  // Another process, or a person, may have changed the file since it was read.
  core::edit_text_file(file_, kMostBytes, [&](const std::string& now) {
    const KnownText text(now, file_);
    adopt(text.entries());
    for (const core::Result& result : unsaved_) apply(result);
    std::vector<KnownEntry> all;
    for (const auto& [name, entries] : entries_)
      all.insert(all.end(), entries.begin(), entries.end());
    return text.with(all);
  });
  unsaved_.clear();
  return true;
}

std::vector<std::string> KnownFailures::case_names() const {
  std::vector<std::string> names;
  for (const auto& [name, entries] : entries_) names.push_back(name);
  return names;
}

KnownFailureFiles::KnownFailureFiles(std::string named_file, std::string fallback_folder)
    : named_file_(std::move(named_file)), fallback_folder_(std::move(fallback_folder)) {}

std::string KnownFailureFiles::nearest(const std::string& start) const {
  std::error_code error;
  const fs::path written = (fs::current_path() / start).lexically_normal();
  // The cases in a linked folder may have a file of their own, and otherwise share the suite's.
  for (fs::path folder : {fs::weakly_canonical(fs::current_path() / start, error), written}) {
    for (; folder.has_relative_path(); folder = folder.parent_path()) {
      if (fs::exists(folder / kKnownFailuresName, error))
        return fs::proximate(folder / kKnownFailuresName);
    }
  }
  return fs::proximate(fs::current_path() / fallback_folder_ / kKnownFailuresName);
}

KnownFailures& KnownFailureFiles::for_case(const std::string& case_file) {
  const std::string folder = fs::path(case_file).parent_path();
  std::string& file = files_by_folder_[folder];
  if (file.empty()) file = named_file_.empty() ? nearest(folder) : named_file_;
  return files_.try_emplace(file, file).first->second;
}

std::vector<std::string> KnownFailureFiles::save() {
  std::vector<std::string> changed;
  for (auto& [name, file] : files_) {
    if (file.save()) changed.push_back(name);
  }
  return changed;
}

}  // namespace lockstep::harness
