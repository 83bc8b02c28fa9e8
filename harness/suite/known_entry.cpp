#include "harness/suite/known_entry.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "core/text.h"
#include "core/version_range.h"

namespace lockstep::harness {
namespace {

using core::Facet;

bool is_in_range(const std::string& range, const std::string& version) {
  return core::VersionRange::parse(range)->contains(version);
}

}  // namespace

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

KnownEntry KnownEntry::read(const core::YamlFile& yaml, const YAML::Node& item) {
  yaml.check_keys(item, "a known failure",
                  {"case", "target", "device", "versions", "facets", "differences", "reason",
                   "link", "intended"});
  KnownEntry entry{.case_name = yaml.text(item["case"], "`case`"),
                   .target = yaml.text(item["target"], "`target`"),
                   .device = item["device"] ? yaml.text(item["device"], "`device`") : "cpu"};
  if (entry.case_name.empty() || entry.target.empty())
    yaml.fail(item, "a known failure needs a `case` and a `target`");
  const std::string kind = entry.target.substr(0, entry.target.find(':'));
  if (kind.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos ||
      entry.target.ends_with('.')) {
    yaml.fail(item["target"], fmt::format("`{}` is not how --target is written", entry.target));
  }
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
  for (const YAML::Node& listed : core::YamlFile::items(item["differences"])) {
    const std::string text = yaml.text(listed, "a difference");
    const std::size_t space = std::min(text.find(' '), text.size());
    const auto kind = core::kind_named(text.substr(0, space));
    if (!kind || kind == core::Kind::kUnknown) {
      yaml.fail(listed, "a difference is a kind and a path, such as `elements model.weight`");
    }
    entry.differences.emplace(*kind, core::trim(std::string_view(text).substr(space)));
  }
  if (!entry.facets.empty() && !entry.differences.empty())
    yaml.fail(item, "a known failure has `differences` or `facets`, not both");
  entry.known = {std::string(core::trim(yaml.text(item["reason"], "`reason`"))),
                 yaml.text(item["link"], "`link`")};
  if (item["intended"] && !YAML::convert<bool>::decode(item["intended"], entry.known.intended)) {
    yaml.fail(item["intended"], "`intended` is true or false");
  }
  return entry;
}

bool KnownEntry::applies_to(const core::TargetInfo& info) const {
  return target == info.name && device == info.device &&
         (versions.empty() || std::any_of(versions.begin(), versions.end(), [&](const auto& range) {
            return is_in_range(range, info.version);
          }));
}

std::vector<Facet> KnownEntry::all_facets() const {
  std::set<Facet> all(facets.begin(), facets.end());
  for (const auto& [kind, path] : differences) all.insert(core::facet_of(kind));
  return {all.begin(), all.end()};
}

bool KnownEntry::covers(const core::Divergence& divergence, const core::Result& result) const {
  // A stored result may have no kinds.
  if (!differences.empty() && divergence.mismatch.kind != core::Kind::kUnknown)
    return differences.contains({divergence.mismatch.kind, divergence.full_path()});
  const std::vector<Facet> listed = all_facets();
  const auto is_listed = [&](const core::Divergence& one) {
    return listed.empty() || std::ranges::count(listed, one.facet) > 0;
  };
  if (is_listed(divergence)) return true;
  // Facets speak of the first statement whose variables differ. What comes with that, or may follow
  // from it, is the same failure. A call that is wrong on equal inputs is another.
  const auto first = std::ranges::min_element(result.divergences, {}, [](const auto& one) {
    return std::pair(one.is_of_call, one.statement_index);
  });
  if (!is_listed(*first)) return false;
  if (divergence.facet == Facet::kExpect) return true;
  if (divergence.statement_index == first->statement_index)
    return divergence.is_of_call && !first->is_of_call;
  return divergence.statement_index > first->statement_index && !divergence.on_equal_inputs &&
         divergence.statement_index != core::Watch::kEnd;
}

bool KnownEntry::exclude(const core::TargetInfo& info) {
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

KnownEntry::Fields KnownEntry::fields() const {
  std::vector<std::string> ranges;
  for (const std::string& range : versions) ranges.push_back(core::python_quoted(range));
  std::vector<std::string> names;
  for (const Facet facet : facets) names.emplace_back(core::name_of(facet));
  Fields all = {{"case", core::yaml_scalar(case_name)}, {"target", core::yaml_scalar(target)}};
  if (device != "cpu") all.emplace_back("device", core::yaml_scalar(device));
  if (!ranges.empty()) all.emplace_back("versions", "[" + core::join(ranges, ", ") + "]");
  if (!names.empty()) all.emplace_back("facets", "[" + core::join(names, ", ") + "]");
  if (!differences.empty()) {
    YAML::Emitter list;
    list << YAML::Flow << YAML::BeginSeq;
    for (const auto& [kind, path] : differences)
      list << std::string(core::trim(fmt::format("{} {}", core::name_of(kind), path)));
    list << YAML::EndSeq;
    all.emplace_back("differences", list.c_str());
  }
  if (!known.reason.empty()) all.emplace_back("reason", core::yaml_scalar(known.reason));
  if (!known.link.empty()) all.emplace_back("link", core::yaml_scalar(known.link));
  if (known.intended) all.emplace_back("intended", "true");
  return all;
}

}  // namespace lockstep::harness
