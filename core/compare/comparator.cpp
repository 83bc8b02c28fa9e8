// Walks both object graphs together, breadth first so that each path is the shortest. Identity and
// aliasing hold if the walk pairs objects one to one, and storages one to one.

#include "core/compare/comparator.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "core/compare/elements.h"
#include "core/compare/walk.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

/// Two differently knotted graphs have quadratically many pairs, and the first few tell the story.
constexpr int kMostIdentityMismatches = 1000;
constexpr std::size_t kMostHoldings = 6;

/// For each side, the first visit that met each object or storage.
struct FirstVisits {
  std::unordered_map<std::uint64_t, int> baseline;
  std::unordered_map<std::uint64_t, int> target;
};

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

class SnapshotWalk {
 public:
  SnapshotWalk(const Snapshot& baseline, const Snapshot& target, const Snapshot* wide,
               const CompareOptions& options, Comparison& comparison)
      : baseline_(baseline),
        target_(target),
        wide_(wide),
        findings_(options, baseline, comparison) {}

  /// `earlier` is the walk of the snapshots just before these, if both sides took one then.
  void run(const SnapshotWalk* earlier) {
    earlier_ = earlier;
    compare_mode("torch.is_grad_enabled()", baseline_.grad_enabled, target_.grad_enabled);
    compare_mode("(torch.is_autocast_cpu_enabled() or torch.is_autocast_enabled())",
                 baseline_.autocast_enabled, target_.autocast_enabled);
    visits_.reserve(2 * baseline_.nodes.size());
    visits_.push_back({baseline_.nodes.data(), target_.nodes.data(),
                       wide_ != nullptr ? wide_->nodes.data() : nullptr, -1, nullptr});
    partners_.assign(baseline_.nodes.size(), nullptr);
    for (int visit = 0; visit < std::ssize(visits_); ++visit) compare(visit);
  }

 private:
  void compare_mode(const std::string& code, bool baseline, bool target) {
    if (baseline == target) return;
    const std::string expected = python_bool(baseline);
    findings_.add({.path = code,
                   .facet = Facet::kState,
                   .baseline = expected,
                   .target = python_bool(target),
                   .check = fmt::format("assert {} is {}", code, expected)},
                  code + " is");
  }

  void compare(int visit) {
    const Node& baseline = *visits_[visit].baseline;
    const Node& target = *visits_[visit].target;
    if (!is_new_pair(baseline, target)) return;
    const bool are_tensors = baseline.tensor && target.tensor;
    const bool same_type = baseline.type == target.type;
    if (!same_type) report_type(visit);
    if (!same_type && !are_tensors) return;
    const bool same_identity = compare_identity(visit);
    if (!same_identity && ++identity_mismatches_ > kMostIdentityMismatches) return;
    if (same_type) compare_texts(visits_, visit, findings_);
    if (are_tensors) {
      compare_tensors(visits_, visit, findings_);
      if (same_identity) compare_alias(visit);
      // A wrapper's attributes have no counterparts on a plain tensor.
      if (!same_type && !(baseline.tensor->data && target.tensor->data)) return;
    }
    for (const auto& [ours, theirs] : match_edges(visits_, visit, baseline_, target_, findings_)) {
      visits_.push_back({&baseline_.nodes[ours->node], &target_.nodes[theirs->node],
                         wide_child(visits_[visit].wide, baseline, *ours), visit, ours});
    }
  }

  bool is_new_pair(const Node& baseline, const Node& target) {
    const auto index = static_cast<std::uint64_t>(&baseline - baseline_.nodes.data());
    if (partners_[index] == nullptr) {
      partners_[index] = &target;
      return true;
    }
    return partners_[index] != &target &&
           other_pairs_.insert(index << 32 | (&target - target_.nodes.data())).second;
  }

  [[nodiscard]] const Node* wide_child(const Node* wide, const Node& baseline,
                                       const Edge& edge) const {
    const auto position = static_cast<std::size_t>(&edge - baseline.edges.data());
    if (wide == nullptr || position >= wide->edges.size()) return nullptr;
    const Edge& found = wide->edges[position];
    return found.key == edge.key ? &wide_->nodes[found.node] : nullptr;
  }

  void report_type(int visit) {
    const Visit& at = visits_[visit];
    const std::string path = paths().shown(visit);
    // Iterators and grad_fns are recorded by kind, not by their classes' names.
    const bool is_kind = at.baseline->type == "iterator" || at.baseline->type == "grad_fn";
    const std::string check = fmt::format(
        "assert type({}).__name__ {} {}", paths().code(visit),
        is_kind ? "!=" : "==", python_quoted((is_kind ? at.target : at.baseline)->type));
    draw(findings_.add({.path = path,
                        .facet = Facet::kType,
                        .baseline = describe(*at.baseline),
                        .target = describe(*at.target),
                        .check = check},
                       path + " is"),
         {{path, at}});
  }

  bool compare_identity(int visit) {
    const Visit& at = visits_[visit];
    if (at.baseline->id == 0 || at.target->id == 0) return true;
    const int ours = objects_.baseline.try_emplace(at.baseline->id, visit).first->second;
    const int theirs = objects_.target.try_emplace(at.target->id, visit).first->second;
    if (ours != visit || theirs != visit) {
      const int other = ours != visit ? ours : theirs;
      report_identity(visit, paths().shown(other), paths().code(other), visits_[other]);
      return false;
    }
    if (earlier_ == nullptr) return true;
    const int ours_then = find(earlier_->objects_.baseline, at.baseline->id);
    const int theirs_then = find(earlier_->objects_.target, at.target->id);
    if (ours_then == theirs_then) return true;
    const int then = ours_then >= 0 ? ours_then : theirs_then;
    report_identity(visit, "the earlier " + earlier_->paths().shown(then), "_earlier",
                    earlier_->visits_[then])
        .check_setup = "_earlier = " + earlier_->paths().code(then);
    findings_.note_history();
    return false;
  }

  static int find(const std::unordered_map<std::uint64_t, int>& visits, std::uint64_t id) {
    const auto found = visits.find(id);
    return found == visits.end() ? -1 : found->second;
  }

  Divergence& report_identity(int visit, const std::string& other_path,
                              const std::string& other_code, const Visit& other) {
    const Visit& at = visits_[visit];
    const bool is_same_on_baseline = other.baseline->id == at.baseline->id;
    const std::string path = paths().shown(visit);
    const std::string name = other_path == "the earlier " + path ? "before" : other_path;
    const std::string same = "the same object as " + name;
    const std::string apart = name == "before" ? "a new object" : "a separate object from " + name;
    Divergence& divergence =
        findings_.add({.path = path,
                       .facet = Facet::kIdentity,
                       .baseline = is_same_on_baseline ? same : apart,
                       .target = is_same_on_baseline ? apart : same,
                       .check = fmt::format("assert {} is {}{}", paths().code(visit),
                                            is_same_on_baseline ? "" : "not ", other_code)},
                      path + " is");
    draw(divergence, {{other_path, other}, {path, at}});
    return divergence;
  }

  void compare_alias(int visit) {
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

    const std::string path = paths().shown(visit);
    const std::string other_path = paths().shown(other);
    Divergence divergence{.path = path, .facet = Facet::kAlias};
    std::string subject = path;
    if (ours == theirs) {
      const int width = element_size(baseline.dtype);
      const auto distance = [&](std::int64_t bytes) {
        return bytes % width == 0 ? fmt::format("{:+} elements", bytes / width)
                                  : fmt::format("{:+} bytes", bytes);
      };
      subject = fmt::format("in the storage that they share, the offset of {} from {} is", path,
                            other_path);
      divergence.baseline = distance(our_offset);
      divergence.target = distance(their_offset);
      divergence.check = fmt::format("assert {}.data_ptr() - {}.data_ptr() == {}",
                                     paths().code(visit), paths().code(other), our_offset);
    } else {
      const auto side = [&](int partner) {
        return partner == visit ? "has storage of its own"
                                : "shares storage with " + paths().shown(partner);
      };
      divergence.baseline = side(ours);
      divergence.target = side(theirs);
      divergence.check =
          fmt::format("assert {}.untyped_storage().data_ptr() {} {}.untyped_storage().data_ptr()",
                      paths().code(visit), ours != visit ? "==" : "!=", paths().code(other));
    }
    draw(findings_.add(std::move(divergence), subject),
         {{other_path, first}, {path, visits_[visit]}});
  }

  /// Draws the given paths, and others that lead to the same objects or storages.
  void draw(Divergence& divergence, std::vector<std::pair<std::string, Visit>> shown) const {
    if (divergence.message.empty()) return;  // dropped
    const Visit subject = shown.back().second;
    const auto is_related = [](const Node& a, const Node& b) {
      return (a.id != 0 && a.id == b.id) || (storage_of(a) != 0 && storage_of(a) == storage_of(b));
    };
    for (int visit = 1; visit < std::ssize(visits_) && shown.size() < kMostHoldings; ++visit) {
      const Visit& at = visits_[visit];
      if (!is_related(*at.baseline, *subject.baseline) &&
          !is_related(*at.target, *subject.target)) {
        continue;
      }
      std::string path = paths().shown(visit);
      if (std::none_of(shown.begin(), shown.end(),
                       [&](const auto& s) { return s.first == path; })) {
        shown.emplace_back(std::move(path), at);
      }
    }
    for (const auto side : {&Visit::baseline, &Visit::target}) {
      std::vector<std::uint64_t> objects;
      std::vector<std::uint64_t> storages;
      auto& drawing =
          side == &Visit::baseline ? divergence.baseline_objects : divergence.target_objects;
      for (const auto& [path, at] : shown)
        drawing.push_back(holding(path, *(at.*side), objects, storages));
    }
  }

  [[nodiscard]] Paths paths() const { return Paths(visits_); }

  const Snapshot& baseline_;
  const Snapshot& target_;
  const Snapshot* wide_;
  Findings findings_;
  const SnapshotWalk* earlier_ = nullptr;
  std::vector<Visit> visits_;
  std::vector<const Node*> partners_;  // by baseline node, the first target node paired with it
  std::unordered_set<std::uint64_t> other_pairs_;
  FirstVisits objects_;
  FirstVisits storages_;
  int identity_mismatches_ = 0;
};

const Snapshot* snapshot_after(const Observation* run, int statement) {
  if (run == nullptr) return nullptr;
  const auto found = std::find_if(run->snapshots.begin(), run->snapshots.end(),
                                  [&](const Snapshot& s) { return s.statement == statement; });
  return found == run->snapshots.end() ? nullptr : &*found;
}

/// After a statement that raised on one side only, the exception is the whole finding.
bool raised_in(const Observation& run, const Snapshot& snapshot) {
  return run.ending == Ending::kRaised && &snapshot == &run.snapshots.back();
}

}  // namespace

Comparison compare_snapshots(const Observation& baseline, const Observation& target,
                             const Observation* wide, const CompareOptions& options) {
  Comparison comparison;
  std::unique_ptr<SnapshotWalk> earlier;
  const Snapshot* expected_next = nullptr;
  for (const Snapshot& ours : baseline.snapshots) {
    const Snapshot* theirs = snapshot_after(&target, ours.statement);
    // Ids carry over only from one snapshot to the very next.
    if (theirs != expected_next) earlier.reset();
    if (theirs == nullptr) continue;
    if (raised_in(baseline, ours) != raised_in(target, *theirs)) break;
    auto walk = std::make_unique<SnapshotWalk>(ours, *theirs, snapshot_after(wide, ours.statement),
                                               options, comparison);
    walk->run(earlier.get());
    if (!comparison.divergences.empty()) {
      comparison.statement = ours.statement;
      break;
    }
    comparison.earlier_statement = ours.statement;
    earlier = std::move(walk);
    expected_next = theirs + 1;
  }
  std::stable_sort(comparison.divergences.begin(), comparison.divergences.end(),
                   [](const Divergence& a, const Divergence& b) { return a.facet < b.facet; });
  return comparison;
}

}  // namespace lockstep::core
