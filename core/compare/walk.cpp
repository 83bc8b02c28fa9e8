#include "core/compare/walk.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/compare/elements.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

/// Two differently knotted graphs have quadratically many pairs, and the first few tell the story.
constexpr int kMostIdentityMismatches = 1000;
constexpr std::size_t kMostHoldings = 6;

std::uint64_t storage_of(const Node& node) { return node.tensor ? node.tensor->storage : 0; }

Holding holding(std::string path, const Node& node, std::vector<std::uint64_t>& objects,
                std::vector<std::uint64_t>& storages) {
  const auto number = [](std::vector<std::uint64_t>& seen, std::uint64_t id) {
    if (id == 0 || std::find(seen.begin(), seen.end(), id) == seen.end()) seen.push_back(id);
    return static_cast<int>(std::find(seen.rbegin(), seen.rend(), id).base() - seen.begin());
  };
  Holding result{std::move(path), number(objects, node.id), node.type};
  if (storage_of(node) != 0) {
    result.storage = number(storages, storage_of(node));
    result.offset = node.tensor->byte_offset / element_size(node.tensor->dtype);
  }
  return result;
}

int find(const std::unordered_map<std::uint64_t, int>& visits, std::uint64_t id) {
  const auto found = visits.find(id);
  return found == visits.end() ? -1 : found->second;
}

}  // namespace

Step step_along(const Edge& edge, const Node& owner) {
  return {edge.slot, edge.key, edge.is_wrapped, owner.has_slots};
}

Path path_to(const std::vector<Visit>& visits, int visit) {
  Path path;
  for (const Visit* at = &visits[visit]; at->parent >= 0; at = &visits[at->parent]) {
    path.push_back(step_along(*at->edge, *visits[at->parent].baseline));
    path.back().is_wrapped = at->is_wrapped;
  }
  std::reverse(path.begin(), path.end());
  return path;
}

void SnapshotWalk::run(const SnapshotWalk* earlier) {
  earlier_ = earlier;
  compare_mode(Kind::kGradMode, "torch.is_grad_enabled()", baseline_.grad_enabled,
               target_.grad_enabled);
  compare_mode(Kind::kAutocastMode,
               "(torch.is_autocast_cpu_enabled() or torch.is_autocast_enabled())",
               baseline_.autocast_enabled, target_.autocast_enabled);
  visits_.reserve(2 * baseline_.nodes.size());
  const bool has_wide = wide_ != nullptr && !wide_->nodes.empty();
  visits_.push_back({baseline_.nodes.data(), target_.nodes.data(),
                     has_wide ? wide_->nodes.data() : nullptr, -1, nullptr});
  partners_.assign(baseline_.nodes.size(), nullptr);
  for (int visit = 0; visit < std::ssize(visits_); ++visit) compare(visit);
}

void SnapshotWalk::compare_mode(Kind kind, const char* code, bool baseline, bool target) {
  if (baseline == target) return;
  findings_.add({kind,
                 {{Slot::kVariable, code}},
                 {.text = python_bool(baseline)},
                 {.text = python_bool(target)}});
}

void SnapshotWalk::compare(int visit) {
  const Node& baseline = *visits_[visit].baseline;
  const Node& target = *visits_[visit].target;
  if (!is_new_pair(baseline, target)) return;
  const bool are_tensors = baseline.tensor && target.tensor;
  const bool same_type = baseline.type == target.type;
  if (!same_type) {
    draw(findings_.add({Kind::kClass, path_to(visits_, visit), fact_of(baseline), fact_of(target)}),
         {}, visit);
  }
  if (!same_type && !are_tensors) return;
  const bool same_identity = compare_identity(visit);
  if (!same_identity && ++identity_mismatches_ > kMostIdentityMismatches) return;
  if (same_type) compare_texts(visits_, visit, findings_);
  if (are_tensors) {
    compare_tensors(visits_, visit, findings_);
    if (same_identity) compare_alias(visit);
    // A wrapper's attributes have no counterparts on a plain tensor.
    if (!same_type && !(baseline.tensor->has_elements() && target.tensor->has_elements())) return;
  }
  for (const auto& [ours, theirs] : match_edges(visits_, visit, baseline_, target_, findings_)) {
    visits_.push_back({&baseline_.nodes[ours->node], &target_.nodes[theirs->node],
                       wide_child(visits_[visit], *ours), visit, ours,
                       ours->is_wrapped || theirs->is_wrapped});
  }
}

bool SnapshotWalk::is_new_pair(const Node& baseline, const Node& target) {
  const auto index = static_cast<std::uint64_t>(&baseline - baseline_.nodes.data());
  if (partners_[index] == nullptr) {
    partners_[index] = &target;
    return true;
  }
  return partners_[index] != &target &&
         other_pairs_.insert(index << 32 | (&target - target_.nodes.data())).second;
}

const Node* SnapshotWalk::wide_child(const Visit& parent, const Edge& edge) const {
  const auto position = static_cast<std::size_t>(&edge - parent.baseline->edges.data());
  if (parent.wide == nullptr || position >= parent.wide->edges.size()) return nullptr;
  const Edge& found = parent.wide->edges[position];
  return found.key == edge.key ? &wide_->nodes[found.node] : nullptr;
}

bool SnapshotWalk::compare_identity(int visit) {
  const Visit& at = visits_[visit];
  if (at.baseline->id == 0 || at.target->id == 0) return true;
  const int ours = objects_.baseline.try_emplace(at.baseline->id, visit).first->second;
  const int theirs = objects_.target.try_emplace(at.target->id, visit).first->second;
  if (ours != visit || theirs != visit) {
    report_identity(visit, *this, ours != visit ? ours : theirs);
    return false;
  }
  if (earlier_ == nullptr) return true;
  const int ours_then = find(earlier_->objects_.baseline, at.baseline->id);
  const int theirs_then = find(earlier_->objects_.target, at.target->id);
  if (ours_then == theirs_then) return true;
  report_identity(visit, *earlier_, ours_then >= 0 ? ours_then : theirs_then);
  return false;
}

void SnapshotWalk::report_identity(int visit, const SnapshotWalk& other_walk, int other) {
  const Visit& second = other_walk.visits_[other];
  const bool is_earlier = &other_walk != this;
  Path other_path = path_to(other_walk.visits_, other);
  const std::string name = (is_earlier ? "the earlier " : "") + shown(other_path);
  Divergence* divergence = findings_.add({.kind = second.baseline->id == visits_[visit].baseline->id
                                                      ? Kind::kIdentityLost
                                                      : Kind::kIdentityGained,
                                          .path = path_to(visits_, visit),
                                          .other = std::move(other_path),
                                          .other_is_earlier = is_earlier});
  if (is_earlier && divergence != nullptr && divergence->rule.empty()) findings_.note_history();
  draw(divergence, {{name, second}}, visit);
}

void SnapshotWalk::compare_alias(int visit) {
  const TensorFacts& baseline = *visits_[visit].baseline->tensor;
  const TensorFacts& target = *visits_[visit].target->tensor;
  if (baseline.storage == 0 || target.storage == 0) return;
  const int ours = storages_.baseline.try_emplace(baseline.storage, visit).first->second;
  const int theirs = storages_.target.try_emplace(target.storage, visit).first->second;
  const int other = ours != visit ? ours : theirs;
  const Visit& first = visits_[other];
  const std::int64_t our_offset = baseline.byte_offset - first.baseline->tensor->byte_offset;
  const std::int64_t their_offset = target.byte_offset - first.target->tensor->byte_offset;
  if (ours == theirs && our_offset == their_offset) return;

  const auto side = [&](int partner, std::int64_t bytes) -> Fact {
    if (ours != theirs) return {.text = partner == visit ? "" : shown(path_to(visits_, partner))};
    const int width = element_size(baseline.dtype);
    return {.text = bytes % width == 0 ? fmt::format("{:+} elements", bytes / width)
                                       : fmt::format("{:+} bytes", bytes),
            .number = bytes};
  };
  const Kind kind = ours == theirs  ? Kind::kAliasOffset
                    : ours != visit ? Kind::kAliasLost
                                    : Kind::kAliasGained;
  const Path other_path = path_to(visits_, other);
  draw(findings_.add({kind, path_to(visits_, visit), side(ours, our_offset),
                      side(theirs, their_offset), other_path}),
       {{shown(other_path), first}}, visit);
}

void SnapshotWalk::draw(Divergence* divergence, Drawn drawn, int visit) const {
  if (divergence == nullptr) return;
  const Visit& subject = visits_[visit];
  drawn.emplace_back(divergence->path, subject);
  const auto is_related = [](const Node& a, const Node& b) {
    return (a.id != 0 && a.id == b.id) || (storage_of(a) != 0 && storage_of(a) == storage_of(b));
  };
  for (int next = 1; next < std::ssize(visits_) && drawn.size() < kMostHoldings; ++next) {
    const Visit& at = visits_[next];
    if (!is_related(*at.baseline, *subject.baseline) && !is_related(*at.target, *subject.target))
      continue;
    std::string path = shown(path_to(visits_, next));
    if (std::ranges::count(drawn, path, &Drawn::value_type::first) == 0)
      drawn.emplace_back(std::move(path), at);
  }
  for (const auto side : {&Visit::baseline, &Visit::target}) {
    std::vector<std::uint64_t> objects;
    std::vector<std::uint64_t> storages;
    auto& drawing =
        side == &Visit::baseline ? divergence->baseline_objects : divergence->target_objects;
    for (const auto& [path, at] : drawn)
      drawing.push_back(holding(path, *(at.*side), objects, storages));
  }
}

}  // namespace lockstep::core
