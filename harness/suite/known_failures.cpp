#include "harness/suite/known_failures.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/files.h"
#include "core/text.h"
#include "core/version_range.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;
using core::Facet;

constexpr std::size_t kMostBytes = 64 << 20;

/// An `expect` line only restates another facet, unless it is all there is.
std::vector<Facet> facets_of(const std::vector<core::Divergence>& divergences) {
  std::vector<Facet> facets;
  for (const core::Divergence& divergence : divergences) {
    if (divergence.facet == Facet::kExpect && !facets.empty()) continue;
    if (std::count(facets.begin(), facets.end(), divergence.facet) == 0)
      facets.push_back(divergence.facet);
  }
  std::sort(facets.begin(), facets.end());
  return facets;
}

bool is_in_range(const std::string& range, const std::string& version) {
  return core::VersionRange::parse(range)->contains(version);
}

using Lines = std::vector<std::string_view>;

bool is_comment(std::string_view line) { return core::trim(line).starts_with('#'); }

/// Where the comments and blank lines that stand right above `lines[index]` begin.
std::size_t with_comments_above(const Lines& lines, std::size_t index) {
  while (index > 0 && (is_comment(lines[index - 1]) || core::trim(lines[index - 1]).empty()))
    --index;
  return index;
}

std::string comments_in(const Lines& lines, std::size_t begin, std::size_t end) {
  std::string comments;
  for (std::size_t i = begin; i < end; ++i) {
    if (is_comment(lines[i])) comments.append(lines[i]).push_back('\n');
  }
  return comments;
}

}  // namespace

KnownFailures::Entry KnownFailures::Entry::read(const core::YamlFile& yaml,
                                                const YAML::Node& item) {
  yaml.check_keys(item, "a known failure",
                  {"case", "target", "device", "versions", "facets", "reason", "link", "intended"});
  Entry entry{.target = yaml.text(item["target"], "`target`"),
              .device = item["device"] ? yaml.text(item["device"], "`device`") : "cpu"};
  if (yaml.text(item["case"], "`case`").empty() || entry.target.empty())
    yaml.fail(item, "a known failure needs a `case` and a `target`");
  for (const YAML::Node& range : core::YamlFile::items(item["versions"])) {
    entry.versions.push_back(yaml.text(range, "a version"));
    if (!core::VersionRange::parse(entry.versions.back())) {
      yaml.fail(range, "a version is a release, such as 2.13, or a range, such as \">=2.5,<2.9\"");
    }
  }
  for (const YAML::Node& facet : core::YamlFile::items(item["facets"])) {
    const auto named = core::facet_named(yaml.text(facet, "a facet"));
    if (!named) yaml.fail(facet, fmt::format("there is no facet `{}`", facet.Scalar()));
    entry.facets.push_back(*named);
  }
  std::sort(entry.facets.begin(), entry.facets.end());
  entry.known = {std::string(core::trim(yaml.text(item["reason"], "`reason`"))),
                 yaml.text(item["link"], "`link`")};
  if (item["intended"] && !YAML::convert<bool>::decode(item["intended"], entry.known.intended)) {
    yaml.fail(item["intended"], "`intended` is true or false");
  }
  return entry;
}

bool KnownFailures::Entry::applies_to(const core::TargetInfo& info) const {
  return target == info.name && device == info.device &&
         (versions.empty() || std::any_of(versions.begin(), versions.end(), [&](const auto& range) {
            return is_in_range(range, info.version);
          }));
}

bool KnownFailures::Entry::covers(const core::Result& result) const {
  if (result.verdict != core::Verdict::kDiverges) return false;
  const std::vector<Facet> found = facets_of(result.divergences);
  return facets.empty() || std::includes(facets.begin(), facets.end(), found.begin(), found.end());
}

bool KnownFailures::Entry::exclude(const core::TargetInfo& info) {
  if (info.python.empty()) return false;
  const std::string release = core::release_of(info.version);
  if (versions.empty()) versions = {""};
  std::erase_if(versions, [&](const std::string& range) {
    return range.find_first_of("<>!") == std::string::npos && !range.empty() &&
           is_in_range(range, info.version);
  });
  for (std::string& range : versions) {
    if (is_in_range(range, info.version)) range += (range.empty() ? "!=" : ",!=") + release;
  }
  return !versions.empty();
}

KnownFailures::KnownFailures(std::string file) : file_(std::move(file)) {
  std::error_code error;
  if (fs::is_regular_file(file_, error) || fs::is_directory(file_, error)) load();
}

void KnownFailures::load() {
  const std::string text = core::read_text(file_, kMostBytes);
  const core::YamlFile yaml(text, file_);
  std::vector<YAML::Node> items;
  if (const YAML::Node& root = yaml.root(); !root.IsNull()) {
    yaml.check_format(kFormat);
    yaml.check_keys(root, "a file of known failures", {"format", "failures"});
    items = core::YamlFile::items(root["failures"]);
  }
  const Lines lines = core::split_lines(text);
  const auto start_of = [&](std::size_t item) {
    const std::size_t line = item < items.size() ? yaml.locate(items[item]).line - 1 : lines.size();
    return with_comments_above(lines, std::min(line, lines.size()));
  };
  header_ = comments_in(lines, 0, items.empty() ? lines.size() : start_of(0));
  for (std::size_t i = 0; i < items.size(); ++i) {
    Entry entry = Entry::read(yaml, items[i]);
    entry.comment = comments_in(lines, start_of(i), start_of(i + 1));
    entries_[yaml.text(items[i]["case"], "`case`")].push_back(std::move(entry));
  }
  if (!items.empty()) footer_ = comments_in(lines, start_of(items.size()), lines.size());
}

std::optional<core::KnownAs> KnownFailures::find(const core::Result& result) const {
  const auto found = entries_.find(result.case_name);
  if (found == entries_.end()) return std::nullopt;
  for (const Entry& entry : found->second) {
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
  const bool diverges = result.verdict == core::Verdict::kDiverges;
  if (diverges == find(result).has_value()) return;
  has_changed_ = true;
  std::vector<Entry>& entries = entries_[result.case_name];
  Entry fresh{.target = result.target.name,
              .device = result.target.device,
              .facets = facets_of(result.divergences)};
  // What a person wrote about this case, on another release say, beats our own message.
  // Another device has bugs of its own.
  if (diverges) {
    const auto earlier = std::ranges::find(entries, fresh.device, &Entry::device);
    fresh.known = earlier != entries.end()
                      ? earlier->known
                      : core::KnownAs{result.divergences[0].message, result.link};
  }
  std::string orphaned_comments;
  std::erase_if(entries, [&](Entry& entry) {
    const bool is_spent = entry.applies_to(result.target) && !entry.exclude(result.target);
    if (is_spent) orphaned_comments += entry.comment;
    return is_spent;
  });
  if (!diverges) return;
  auto twin = std::find_if(entries.begin(), entries.end(), [&](const Entry& entry) {
    return entry.target == fresh.target && entry.device == fresh.device &&
           entry.facets == fresh.facets;
  });
  if (twin == entries.end()) twin = entries.insert(twin, std::move(fresh));
  twin->comment += orphaned_comments;
  if (!result.target.python.empty())
    twin->versions.push_back(core::release_of(result.target.version));
}

bool KnownFailures::save() {
  if (!std::exchange(has_changed_, false)) return false;
  std::string text = fmt::format("{}format: {}\nfailures:\n", header_, kFormat);
  const auto add = [&](std::string_view key, const std::string& value) {
    text += fmt::format("    {}: {}\n", key, value);
  };
  for (const auto& [name, entries] : entries_) {
    for (const Entry& entry : entries) {
      std::vector<std::string> versions;
      for (const std::string& range : entry.versions)
        versions.push_back(core::python_quoted(range));
      std::vector<std::string> facets;
      for (const Facet facet : entry.facets) facets.emplace_back(core::name_of(facet));
      text += fmt::format("{}  - case: {}\n", entry.comment, core::yaml_scalar(name));
      add("target", core::yaml_scalar(entry.target));
      if (entry.device != "cpu") add("device", entry.device);
      if (!versions.empty()) add("versions", "[" + core::join(versions, ", ") + "]");
      if (!facets.empty()) add("facets", "[" + core::join(facets, ", ") + "]");
      if (!entry.known.reason.empty()) add("reason", core::yaml_scalar(entry.known.reason));
      if (!entry.known.link.empty()) add("link", core::yaml_scalar(entry.known.link));
      if (entry.known.intended) add("intended", "true");
    }
  }
  core::write_file(file_, text + footer_);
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
  for (fs::path folder = fs::weakly_canonical(fs::current_path() / start, error);
       folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / kKnownFailuresName, error))
      return fs::proximate(folder / kKnownFailuresName);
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
