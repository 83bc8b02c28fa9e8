#include "harness/campaign/grouping.h"

#include <fmt/core.h>

#include <algorithm>

namespace lockstep::harness {
namespace {

/// A reduced program needs all that it makes the compiler do. So another of the same cause runs
/// those lines too, but for a few that come of other spellings, and not many more.
constexpr std::size_t kMostLinesLeftOut = 60;
constexpr double kLeastLikeness = 0.9;  // programs of two causes have shared 0.81

std::size_t count_among(const LineSet& some, const LineSet& all) {
  return std::ranges::count_if(
      some, [&](std::uint32_t line) { return std::ranges::binary_search(all, line); });
}

double likeness_of_code(const Signature& a, const Signature& b) {
  const std::size_t shared = count_among(a.lines, b.lines);
  if (std::min(a.lines.size(), b.lines.size()) - shared > kMostLinesLeftOut) return 0;
  return static_cast<double>(shared) /
         static_cast<double>(a.lines.size() + b.lines.size() - shared);
}

bool has_chief_suspect_of(const Signature& one, const Signature& other) {
  return !other.suspects.empty() && std::ranges::count(one.suspects, other.suspects.front()) > 0;
}

/// From 0 to 1, by the most exact evidence that there is.
double likeness(const Signature& a, const Signature& b) {
  if (a.stage != b.stage) return 0;
  if (!a.step.empty() && !b.step.empty()) return a.step == b.step ? 1 : 0;
  if (!a.node.empty() && !b.node.empty())
    return a.node == b.node && a.severity == b.severity ? 1 : 0;
  if (a.effect != b.effect) return 0;
  if (!a.site.empty() && !b.site.empty()) return a.site == b.site ? 1 : 0;
  // One function may hold several faults that give wrong values.
  if (!a.effect.starts_with("silent value") &&
      (has_chief_suspect_of(a, b) || has_chief_suspect_of(b, a)))
    return kLeastLikeness;
  if (!a.lines.empty() && !b.lines.empty()) return likeness_of_code(a, b);
  // Where the compiler tells nothing, programs that would get one name are one finding.
  const bool is_untold = !a.has_cause() || !b.has_cause();
  return is_untold && a.features == b.features ? kLeastLikeness : 0;
}

bool may_repeat(const Signature& member, const Signature& hit) {
  if (!hit.node.empty()) return member.node == hit.node && member.stage == hit.stage;
  if (member.effect != hit.effect || member.stage != hit.stage || member.site != hit.site)
    return false;
  return (!member.site.empty() && member.node.empty()) ||
         std::ranges::includes(hit.features, member.features);
}

/// The worst, and then the smallest, stands for a group.
auto rank_of(const Reduced& reduced) {
  return std::pair(reduced.hit.signature.severity, reduced.result.source.size());
}

}  // namespace

Group* Groups::explaining(const Signature& hit) {
  Group* best = nullptr;
  std::size_t most_features = 0;
  for (Group& group : groups_) {
    for (const Signature& member : group.signatures) {
      if (!may_repeat(member, hit) || (best != nullptr && member.features.size() <= most_features))
        continue;
      best = &group;
      most_features = member.features.size();
    }
  }
  return best;
}

Group* Groups::named(const std::string& id) {
  const auto found = std::ranges::find(groups_, id, &Group::id);
  return found == groups_.end() ? nullptr : &*found;
}

Group* Groups::home_of(const Reduced& reduced) {
  if (!reduced.finding.empty()) return named(reduced.finding);
  // Only a group's first member is asked. One that lies between two causes would otherwise draw the
  // second's programs into the group, where the smallest of them would hide the first.
  Group* home = nullptr;
  double best = 0;
  for (Group& group : groups_) {
    const double like = likeness(group.signatures.front(), reduced.hit.signature);
    if (like < kLeastLikeness || like <= best) continue;
    home = &group;
    best = like;
  }
  return home;
}

bool Groups::would_show(const Reduced& reduced) {
  const Group* home = home_of(reduced);
  return home == nullptr || rank_of(reduced) < rank_of(home->smallest);
}

/// Programs that look alike may have different causes.
std::string Groups::new_id_for(const Reduced& reduced) {
  if (!reduced.finding.empty()) return reduced.finding;
  const std::string name = name_for(reduced.hit.signature, reduced.result.divergences[0].facet);
  std::string id = name;
  for (int number = 2; named(id) != nullptr; ++number) id = fmt::format("{}-{}", name, number);
  return id;
}

Group& Groups::add(Reduced reduced) {
  const bool is_shown = would_show(reduced);
  Group* group = home_of(reduced);
  if (group == nullptr)
    group = &groups_.emplace_back(Group{new_id_for(reduced), reduced.hit.seconds});
  group->signatures.push_back(reduced.hit.signature);
  group->first_seen = std::min(group->first_seen, reduced.hit.seconds);
  group->count += reduced.count;
  if (is_shown) group->smallest = std::move(reduced);
  return *group;
}

}  // namespace lockstep::harness
