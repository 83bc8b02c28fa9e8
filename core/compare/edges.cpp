// Which things an object holds, where, and in what order.

#include <algorithm>
#include <map>

#include "core/compare/elements.h"
#include "core/compare/rules.h"
#include "core/compare/walk.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

using EdgePairs = std::vector<std::pair<const Edge*, const Edge*>>;
using Keys = std::vector<std::string>;

bool is_named(Slot slot) {
  return slot == Slot::kVariable || slot == Slot::kAttribute || slot == Slot::kCell ||
         slot == Slot::kParameter || slot == Slot::kBuffer || slot == Slot::kSubmodule;
}

Keys keys_in(const Node& node, Slot slot) {
  Keys keys;
  for (const Edge& edge : node.edges) {
    if (edge.slot == slot) keys.push_back(edge.key);
  }
  return keys;
}

std::int64_t length_of(const Node& container) {
  return std::ranges::count_if(container.edges, [](const Edge& edge) {
    return edge.slot == Slot::kIndex || edge.slot == Slot::kKey || edge.slot == Slot::kEntryKey ||
           edge.slot == Slot::kMember;
  });
}

bool is_zero(const Node& node) {
  if (!node.tensor || !node.tensor->has_elements()) return true;  // nothing says otherwise
  const TensorFacts tensor = node.tensor->data ? *node.tensor : sample_of(*node.tensor);
  const Elements elements(tensor);
  for (std::int64_t i = 0; i < elements.size(); ++i) {
    if (elements[i] != 0) return false;
  }
  return true;
}

class EdgeMatcher {
 public:
  EdgeMatcher(const std::vector<Visit>& visits, int visit, Findings& findings)
      : baseline_(*visits[visit].baseline),
        target_(*visits[visit].target),
        path_(path_to(visits, visit)),
        findings_(findings) {}

  EdgePairs match(const Snapshot& baseline_snapshot, const Snapshot& target_snapshot) {
    std::map<std::pair<Slot, std::string>, const Edge*> unmatched;
    for (const Edge& edge : target_.edges) unmatched[{edge.slot, key_of(edge)}] = &edge;
    const auto take = [&](Slot slot, const Edge& like) -> const Edge* {
      const auto entry = unmatched.extract({slot, key_of(like)});
      return entry ? entry.mapped() : nullptr;
    };
    EdgePairs pairs;
    std::vector<const Edge*> missing;
    for (const Edge& edge : baseline_.edges) {
      if (const Edge* other = take(edge.slot, edge)) {
        pairs.emplace_back(&edge, other);
      } else if (is_named(edge.slot)) {
        missing.push_back(&edge);
      }
    }
    compare_module_order(pairs);
    for (const Edge* edge : missing) {
      const Edge* other = nullptr;
      for (const Slot slot :
           {Slot::kParameter, Slot::kBuffer, Slot::kSubmodule, Slot::kAttribute}) {
        if (other == nullptr) other = take(slot, *edge);
      }
      if (other != nullptr) {
        findings_.add({Kind::kTable,
                       path_along(*edge),
                       {.text = table_of(edge->slot)},
                       {.text = table_of(other->slot)}});
        pairs.emplace_back(edge, other);
      } else {
        report_one_sided(*edge, baseline_snapshot.nodes[edge->node], true);
      }
    }
    for (const auto& [key, edge] : unmatched) {
      if (is_named(edge->slot)) report_one_sided(*edge, target_snapshot.nodes[edge->node], false);
    }
    compare_containers();
    compare_hook_counts();
    return pairs;
  }

 private:
  /// What is under a wrapper's key is held against what is under the plain one.
  static std::string key_of(const Edge& edge) {
    return edge.slot == Slot::kKey ? without_wrapper_names(edge.key) : edge.key;
  }

  [[nodiscard]] Path path_along(const Edge& edge) const {
    Path path = path_;
    path.push_back(step_along(edge, baseline_));
    return path;
  }

  void report_one_sided(const Edge& edge, const Node& held, bool is_on_baseline) {
    if (edge.key == "__class__") return;  // the type has been reported
    if (baseline_.is_partial || target_.is_partial) return;
    if (findings_.is_of_gradients() && (!path_.empty() || is_zero(held))) return;
    Kind kind = is_on_baseline ? Kind::kNameLost : Kind::kNameGained;
    if (baseline_.tensor && edge.key == "grad") {
      kind = is_on_baseline ? Kind::kGradLost : Kind::kGradGained;
    } else if (baseline_.tensor && edge.key == "grad_fn") {
      kind = is_on_baseline ? Kind::kHistoryReadable : Kind::kHistoryUnreadable;
    }
    Mismatch mismatch{kind, path_along(edge)};
    (is_on_baseline ? mismatch.baseline : mismatch.target) = fact_of(held);
    if (kind == Kind::kGradGained)
      mismatch.target.number = is_zero(held) ? 0 : 1;  // campaigns group by it
    findings_.add(std::move(mismatch));
  }

  void compare_module_order(const EdgePairs& pairs) {
    for (const Slot slot : {Slot::kParameter, Slot::kBuffer, Slot::kSubmodule}) {
      const Edge* previous = nullptr;
      for (const auto& [ours, theirs] : pairs) {
        if (ours->slot != slot) continue;
        if (previous != nullptr && theirs < previous) {
          findings_.add({Kind::kOrder,
                         path_along({Slot::kAttribute, table_of(slot), 0}),
                         {.keys = keys_in(baseline_, slot)},
                         {.keys = keys_in(target_, slot)}});
          break;
        }
        previous = theirs;
      }
    }
  }

  void compare_containers() {
    for (const Slot slot : {Slot::kIndex, Slot::kEntryKey, Slot::kKey, Slot::kMember}) {
      Keys ours = keys_in(baseline_, slot);
      Keys theirs = keys_in(target_, slot);
      if (ours == theirs) continue;
      const bool is_by_wrapper =
          !findings_.options().strict &&
          std::ranges::equal(ours, theirs, {}, without_wrapper_names, without_wrapper_names);
      const Kind kind = slot == Slot::kKey      ? Kind::kKeys
                        : slot == Slot::kMember ? Kind::kMembers
                                                : Kind::kLength;
      if (kind == Kind::kLength && length_of(baseline_) == length_of(target_)) continue;
      findings_.add({kind,
                     path_,
                     {.number = length_of(baseline_), .keys = std::move(ours)},
                     {.number = length_of(target_), .keys = std::move(theirs)}},
                    is_by_wrapper ? kWrapperKeysRule : "");
    }
  }

  void compare_hook_counts() {
    std::map<std::string, std::pair<std::int64_t, std::int64_t>> counts;
    const auto table_in = [](const std::string& key) { return key.substr(0, key.find('[')); };
    for (const std::string& key : keys_in(baseline_, Slot::kHook)) ++counts[table_in(key)].first;
    for (const std::string& key : keys_in(target_, Slot::kHook)) ++counts[table_in(key)].second;
    for (const auto& [table, count] : counts) {
      if (count.first == count.second) continue;
      findings_.add({Kind::kHookCount,
                     path_along({Slot::kAttribute, table, 0}),
                     {.number = count.first},
                     {.number = count.second}});
    }
  }

  const Node& baseline_;
  const Node& target_;
  Path path_;
  Findings& findings_;
};

}  // namespace

EdgePairs match_edges(const std::vector<Visit>& visits, int visit, const Snapshot& baseline,
                      const Snapshot& target, Findings& findings) {
  const std::vector<Edge>& ours = visits[visit].baseline->edges;
  const std::vector<Edge>& theirs = visits[visit].target->edges;
  EdgePairs pairs;
  if (ours.size() == theirs.size()) {
    pairs.reserve(ours.size());
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (ours[i].slot != theirs[i].slot || ours[i].key != theirs[i].key) break;
      pairs.emplace_back(&ours[i], &theirs[i]);
    }
    if (pairs.size() == ours.size()) return pairs;
  }
  return EdgeMatcher(visits, visit, findings).match(baseline, target);
}

}  // namespace lockstep::core
