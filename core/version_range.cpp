#include "core/version_range.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/text.h"

namespace lockstep::core {
namespace {

/// Takes the leading dotted numbers off `text`.
std::vector<int> take_parts(std::string_view& text) {
  std::vector<int> parts;
  for (int part = 0;;) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), part);
    if (error != std::errc()) return parts;
    parts.push_back(part);
    text.remove_prefix(end - text.data());
    if (!text.starts_with('.')) return parts;
    text.remove_prefix(1);
  }
}

}  // namespace

std::optional<VersionRange> VersionRange::parse(std::string_view text) {
  VersionRange range;
  while (!(text = trim(text)).empty()) {
    const std::size_t length = std::min(text.find_first_not_of("<>=!"), text.size());
    Bound bound{length == 0 ? "==" : std::string(text.substr(0, length))};
    text = trim(text.substr(length));
    bound.parts = take_parts(text);
    const auto relations = {"==", "!=", "<", "<=", ">", ">="};
    if (bound.parts.empty() ||
        std::count(relations.begin(), relations.end(), bound.relation) == 0) {
      return std::nullopt;
    }
    range.bounds_.push_back(bound);
    text = trim(text);
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  return range;
}

bool VersionRange::contains(std::string_view version) const {
  const std::vector<int> all_parts = take_parts(version);
  return std::all_of(bounds_.begin(), bounds_.end(), [&](const Bound& bound) {
    std::vector<int> parts = all_parts;
    parts.resize(bound.parts.size());
    if (bound.relation == "!=") return parts != bound.parts;
    if (parts == bound.parts) return bound.relation.ends_with('=');
    return bound.relation.starts_with(parts < bound.parts ? '<' : '>');
  });
}

std::string release_of(std::string_view version) {
  std::vector<int> parts = take_parts(version);
  parts.resize(2);
  return fmt::format("{}.{}", parts[0], parts[1]);
}

}  // namespace lockstep::core
