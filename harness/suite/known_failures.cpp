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

/// An entry from a --strict run does not pass just because a rule now absorbs it.
bool is_absorbed(const KnownEntry& entry, const core::Result& result) {
  const std::vector<Facet> listed = entry.all_facets();
  return result.verdict == core::Verdict::kConforms && !listed.empty() &&
         listed != std::vector{Facet::kValue} &&
         std::ranges::includes(facets_of(result.tolerated), listed);
}

void list(const core::Divergence& divergence, KnownEntry& entry) {
  entry.differences.emplace(divergence.mismatch.kind, divergence.full_path());
}

/// The same failure on one more release extends its entry, unless it is unclear which that is.
void add(KnownEntry fresh, const core::TargetInfo& target, std::vector<KnownEntry>& entries) {
  const auto is_twin = [&](const KnownEntry& entry) {
    return entry.target == fresh.target && entry.device == fresh.device &&
           entry.facets == fresh.facets && entry.differences == fresh.differences;
  };
  const bool has_twin = std::ranges::count_if(entries, is_twin) == 1;
  KnownEntry& entry =
      has_twin ? *std::ranges::find_if(entries, is_twin) : entries.emplace_back(fresh);
  if (has_twin)
    entry.remarks.insert(entry.remarks.end(), fresh.remarks.begin(), fresh.remarks.end());
  if (!target.python.empty()) entry.versions.push_back(core::release_of(target.version));
}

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

std::string KnownFailures::listed_name(const std::string& case_name,
                                       const std::string& file) const {
  if (file.empty() || case_name.find('/') != std::string::npos) return case_name;
  std::string name = case_name;
  for (fs::path folder = fs::absolute(file).lexically_normal().parent_path();
       folder.has_relative_path(); folder = folder.parent_path()) {
    name.insert(0, folder.filename().string() + "/");
    if (entries_.contains(name)) return name;
  }
  return case_name;
}

std::vector<const KnownEntry*> KnownFailures::entries_for(const core::Result& result) const {
  std::vector<const KnownEntry*> applying;
  const auto found = entries_.find(listed_name(result.case_name, result.file));
  if (found == entries_.end()) return applying;
  for (const KnownEntry& entry : found->second) {
    if (entry.applies_to(result.target)) applying.push_back(&entry);
  }
  return applying;
}

bool KnownFailures::lists(const core::Case& test_case, const core::TargetInfo& target) const {
  return !entries_for(
              {.case_name = test_case.name, .file = test_case.program.start.file, .target = target})
              .empty();
}

void KnownFailures::mark(core::Result& result) const {
  const std::vector<const KnownEntry*> entries = entries_for(result);
  result.known.reset();
  if (result.verdict == core::Verdict::kConforms) {
    for (const KnownEntry* entry : entries) {
      if (!is_absorbed(*entry, result)) result.known = entry->known;
    }
  }
  if (result.verdict != core::Verdict::kDiverges) return;
  std::optional<core::KnownAs> first;
  for (core::Divergence& divergence : result.divergences) {
    const auto entry = std::ranges::find_if(
        entries, [&](const KnownEntry* one) { return one->covers(divergence, result); });
    divergence.is_known = entry != entries.end();
    if (divergence.is_known && !first) first = (*entry)->known;
  }
  const auto is_new = [](const core::Divergence& divergence) { return !divergence.is_known; };
  if (std::ranges::none_of(result.divergences, is_new)) {
    result.known = first;
  } else if (result.divergences[0].is_known) {
    std::ranges::stable_partition(result.divergences, is_new);
    result.severity = result.divergences[0].severity;
  }
}

std::optional<core::KnownAs> KnownFailures::find_by_facets(const core::Result& result) const {
  for (const KnownEntry* entry : entries_for(result)) {
    const std::vector<Facet> listed = entry->all_facets();
    if (listed.empty() || std::ranges::includes(listed, facets_of(result.divergences)))
      return entry->known;
  }
  return std::nullopt;
}

void KnownFailures::record(const core::Result& result, Listing listing) {
  if (!result.divergences.empty() && result.divergences[0].mismatch.kind == core::Kind::kUnknown)
    listing = Listing::kFacets;
  if (apply(result, listing)) unsaved_.emplace_back(result, listing);
}

bool KnownFailures::apply(const core::Result& result, Listing listing) {
  const bool diverges = result.verdict == core::Verdict::kDiverges;
  if (!diverges && result.verdict != core::Verdict::kConforms) return false;
  const KnownEntry blank{.case_name = listed_name(result.case_name, result.file),
                         .target = result.target.name,
                         .device = result.target.device};
  std::vector<KnownEntry>& entries = entries_[blank.case_name];
  std::vector<core::Divergence> unlisted = result.divergences;
  std::vector<KnownEntry> fresh;
  std::vector<std::string> remarks;
  bool has_changed = false;
  for (auto entry = entries.begin(); entry != entries.end();) {
    if (!entry->applies_to(result.target) || is_absorbed(*entry, result)) {
      ++entry;
      continue;
    }
    // An entry keeps its reason for the differences that it covers, and for no others.
    KnownEntry still = blank;
    still.known = entry->known;
    std::erase_if(unlisted, [&](const core::Divergence& divergence) {
      const bool is_covered = entry->covers(divergence, result);
      if (is_covered) list(divergence, still);
      return is_covered;
    });
    const bool is_met = !still.differences.empty();
    if (is_met && (still.differences == entry->differences || listing == Listing::kFacets)) {
      ++entry;
      continue;
    }
    has_changed = true;
    // A person's entry for one release is brought up to date where it stands.
    if (KnownEntry rest = *entry;
        rest.exclude(result.target) && !(is_met && entry->versions.empty())) {
      *entry++ = std::move(rest);
      if (is_met) fresh.push_back(std::move(still));
    } else if (is_met) {
      entry->facets.clear();
      entry++->differences = std::move(still.differences);
    } else {
      // What was said of another difference is not this one's reason, but may help to find it.
      const std::string said = entry->known.reason + " " + entry->known.link;
      if (!core::trim(said).empty()) remarks.push_back(fmt::format("Was: {}", core::trim(said)));
      entry = entries.erase(entry);
    }
  }
  if (!unlisted.empty()) {
    KnownEntry& added = fresh.emplace_back(blank);
    added.remarks = std::move(remarks);
    if (listing == Listing::kFacets) added.facets = facets_of(unlisted);
    for (const core::Divergence& divergence : unlisted) {
      if (listing == Listing::kDifferences) list(divergence, added);
    }
    added.known = {std::string(core::trim(unlisted[0].message)), result.link};
  }
  for (KnownEntry& added : fresh) add(std::move(added), result.target, entries);
  return has_changed || !fresh.empty();
}

bool KnownFailures::save() {
  if (unsaved_.empty()) return false;
  // Another process, or a person, may have changed the file since it was read.
  core::edit_text_file(file_, kMostBytes, [&](const std::string& now) {
    const KnownText text(now, file_);
    adopt(text.entries());
    for (const auto& [result, listing] : unsaved_) apply(result, listing);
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
