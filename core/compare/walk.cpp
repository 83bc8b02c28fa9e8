#include "core/compare/walk.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace lockstep::core {
namespace {

/// Each facet has its own limit, so that a flood of one cannot crowd out a wrong value.
constexpr int kMostPerFacet = 8;
constexpr std::size_t kMostSideBytes = 300;

}  // namespace

std::string Paths::extend(std::string parent, const Edge& edge, bool as_code) {
  const std::string& key = edge.key;
  switch (edge.slot) {
    case Slot::kVariable:
      return key;
    case Slot::kIndex:
    case Slot::kKey:
      return std::move(parent) + "[" + key + "]";
    case Slot::kEntryKey:
      return fmt::format("list({})[{}]", parent, key);
    case Slot::kEntryValue:
      return fmt::format("list({}.values())[{}]", parent, key);
    case Slot::kMember:
      return fmt::format("{}{{{}}}", parent, key);
    case Slot::kHook:
      if (!as_code) break;
      return fmt::format("list({}.{}.values()){}", unwrapped(parent), key.substr(0, key.find('[')),
                         key.substr(key.find('[')));
    case Slot::kCell:
      if (!as_code) return fmt::format("{}.<closure>.{}", parent, key);
      return fmt::format("inspect.getclosurevars(inspect.unwrap({})).nonlocals[{}]", parent,
                         python_quoted(key));
    case Slot::kSubmodule:
      if (!as_code && key.find_first_not_of("0123456789") == std::string::npos) {
        return std::move(parent) + "[" + key + "]";
      }
      [[fallthrough]];
    case Slot::kAttribute:
    case Slot::kParameter:
    case Slot::kBuffer:
      if (as_code && key == "__class__") return "type(" + unwrapped(parent) + ")";
      if (is_identifier(key) || key.ends_with("()")) break;
      return fmt::format("getattr({}, {})", parent, python_quoted(key));
  }
  return std::move(parent) + "." + key;
}

std::string Paths::render(int visit, bool as_code) const {
  std::vector<const Edge*> edges;
  for (; visits_[visit].parent >= 0; visit = visits_[visit].parent) {
    edges.push_back(visits_[visit].edge);
  }
  std::string path;
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
    path = extend(std::move(path), **edge, as_code);
  }
  return path;
}

Divergence& Findings::add(Divergence divergence, const std::string& subject,
                          const std::string& remark) {
  std::vector<Divergence>& list =
      divergence.rule.empty() ? comparison_.divergences : comparison_.tolerated;
  int of_this_facet = 0;
  for (const Divergence& other : list) {
    if (other.facet != divergence.facet) continue;
    // A tolerated difference is seen again after every later statement.
    const bool is_repeat = !divergence.rule.empty() && other.path == divergence.path;
    if (is_repeat || ++of_this_facet == kMostPerFacet) return dropped_;
  }
  divergence.source_line = snapshot_.line;
  divergence.source_end_line = snapshot_.end_line;
  divergence.baseline = shorten(divergence.baseline, kMostSideBytes);
  divergence.target = shorten(divergence.target, kMostSideBytes);
  divergence.message =
      fmt::format("{} {} {} but {} {}{}", subject, divergence.baseline, options_.on_baseline,
                  divergence.target, options_.on_target, remark);
  return list.emplace_back(std::move(divergence));
}

std::string describe(const Node& node) {
  if (node.type == "NoneType") return "None";
  if (node.type == "unreadable") return fmt::format("unreadable ({})", node.text);
  const bool is_vowel = node.type.find_first_of("AEIOUaeio") == 0;
  const std::string kind = (is_vowel ? "an " : "a ") + node.type;
  return node.text.empty() ? kind : fmt::format("{} ({})", kind, shorten(node.text, 60));
}

std::string python_bool(bool value) { return value ? "True" : "False"; }

std::string unwrapped(const std::string& code) {
  return fmt::format("getattr({0}, '_orig_mod', {0})", code);
}

}  // namespace lockstep::core
