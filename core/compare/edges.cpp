// Which things an object holds, where, and in what order.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/compare/walk.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

using EdgePairs = std::vector<std::pair<const Edge*, const Edge*>>;
using Keys = std::vector<std::string>;

constexpr std::size_t kMostKeysShown = 12;

std::string_view module_table(Slot slot) {
  switch (slot) {
    case Slot::kParameter:
      return "_parameters";
    case Slot::kBuffer:
      return "_buffers";
    case Slot::kSubmodule:
      return "_modules";
    default:
      return "__dict__";
  }
}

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

/// The keys from a little before `from`.
std::string listed(const Keys& keys, std::size_t from) {
  const std::size_t first = from < kMostKeysShown ? 0 : from - 2;
  const std::size_t last = std::min(keys.size(), first + kMostKeysShown);
  return fmt::format("[{}{}{}]", first > 0 ? "..., " : "",
                     join(Keys(keys.begin() + first, keys.begin() + last), ", "),
                     last < keys.size() ? ", ..." : "");
}

class EdgeMatcher {
 public:
  EdgeMatcher(const std::vector<Visit>& visits, int visit, Findings& findings)
      : baseline_(*visits[visit].baseline),
        target_(*visits[visit].target),
        path_(Paths(visits).shown(visit)),
        code_(Paths(visits).code(visit)),
        findings_(findings) {}

  EdgePairs match(const Snapshot& baseline_snapshot, const Snapshot& target_snapshot) {
    std::map<std::pair<Slot, std::string_view>, const Edge*> unmatched;
    for (const Edge& edge : target_.edges) unmatched[{edge.slot, edge.key}] = &edge;
    const auto take = [&](Slot slot, const Edge& like) -> const Edge* {
      const auto entry = unmatched.extract({slot, like.key});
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
        report_other_table(*edge, *other);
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
  void report(const std::string& path, const std::string& subject, std::string baseline,
              std::string target, std::string check, Facet facet = Facet::kState) {
    findings_.add({.path = path,
                   .facet = facet,
                   .baseline = std::move(baseline),
                   .target = std::move(target),
                   .check = std::move(check)},
                  subject);
  }

  void report_other_table(const Edge& ours, const Edge& theirs) {
    const std::string path = Paths::extend(path_, ours, false);
    report(path, path + " is kept", fmt::format("in {}", module_table(ours.slot)),
           fmt::format("in {}", module_table(theirs.slot)), "assert " + holds(ours));
  }

  void report_one_sided(const Edge& edge, const Node& held, bool is_on_baseline) {
    if (edge.key == "__class__") return;  // the type has been reported
    const std::string path = Paths::extend(path_, edge, false);
    const std::string code = Paths::extend(code_, edge, true);
    std::string present = describe(held);
    std::string absent = "missing";
    Facet facet = Facet::kState;
    std::string check = (is_on_baseline ? "assert " : "assert not ") + holds(edge);
    if (baseline_.tensor && edge.key == "grad") {
      facet = Facet::kAutograd;
      absent = "None";
      check = fmt::format("assert {} is {}None", code, is_on_baseline ? "not " : "");
    } else if (baseline_.tensor && edge.key == "grad_fn") {
      facet = Facet::kAutograd;
      absent = "readable";
      check = !is_on_baseline ? code + "  # must not raise"
                              : fmt::format("unittest.TestCase().assertRaises({}, lambda: {})",
                                            held.text, code);
    }
    if (!is_on_baseline) std::swap(present, absent);
    report(path, path + " is", present, absent, check, facet);
  }

  /// Python for whether the object holds the edge's name.
  [[nodiscard]] std::string holds(const Edge& edge) const {
    const std::string name = python_quoted(edge.key);
    if (edge.slot == Slot::kVariable) return name + " in globals()";
    if (edge.slot == Slot::kCell) {
      return fmt::format("{} in inspect.getclosurevars(inspect.unwrap({})).nonlocals", name, code_);
    }
    if (edge.slot != Slot::kAttribute) {
      return fmt::format("{} in {}.{}", name, unwrapped(code_), module_table(edge.slot));
    }
    // Not hasattr where there is a dict: the class, or a module's tables, may have the name too.
    return fmt::format("({0} in vars({1}) if hasattr({2}, '__dict__') else hasattr({2}, {0}))",
                       name, unwrapped(code_), code_);
  }

  void compare_module_order(const EdgePairs& pairs) {
    for (const Slot slot : {Slot::kParameter, Slot::kBuffer, Slot::kSubmodule}) {
      const Edge* previous = nullptr;
      for (const auto& [ours, theirs] : pairs) {
        if (ours->slot != slot) continue;
        if (previous != nullptr && theirs < previous) {
          const Keys keys = keys_in(baseline_, slot);
          const std::string table = "." + std::string(module_table(slot));
          report(path_ + table, "the order of " + path_ + table + " is", listed(keys, 0),
                 listed(keys_in(target_, slot), 0),
                 fmt::format("assert \" \".join({}{}) == {}", unwrapped(code_), table,
                             python_quoted(join(keys, " "))));
          break;
        }
        previous = theirs;
      }
    }
  }

  void compare_containers() {
    for (const Slot slot : {Slot::kIndex, Slot::kEntryKey, Slot::kKey, Slot::kMember}) {
      const Keys ours = keys_in(baseline_, slot);
      const Keys theirs = keys_in(target_, slot);
      if (ours == theirs) continue;
      if (slot == Slot::kIndex || slot == Slot::kEntryKey) {
        const std::size_t length = ours.size() + keys_in(baseline_, Slot::kKey).size();
        report(path_, path_ + " has", counted(ours.size(), "item"), counted(theirs.size(), "item"),
               fmt::format("assert len({}) == {}", code_, length));
        continue;
      }
      const auto first = static_cast<std::size_t>(
          std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end()).first -
          ours.begin());
      report(path_, path_ + (slot == Slot::kKey ? " has the keys" : " holds"), listed(ours, first),
             listed(theirs, first), keys_check(slot, ours, theirs, first));
    }
  }

  [[nodiscard]] std::string keys_check(Slot slot, const Keys& ours, const Keys& theirs,
                                       std::size_t first) const {
    if (ours.size() != theirs.size() && keys_in(baseline_, Slot::kEntryKey).empty()) {
      return fmt::format("assert len({}) == {}", code_, ours.size());
    }
    if (slot == Slot::kKey && keys_in(baseline_, Slot::kEntryKey).empty()) {
      return fmt::format("assert repr(list({})[{}]) == {}", code_, first,
                         python_quoted(ours[first]));
    }
    const bool is_ours =
        first < ours.size() && std::count(theirs.begin(), theirs.end(), ours[first]) == 0;
    return fmt::format(
        "assert {} {} map(repr, {})",
        python_quoted(is_ours ? ours[first] : theirs[std::min(first, theirs.size() - 1)]),
        is_ours ? "in" : "not in", code_);
  }

  void compare_hook_counts() {
    std::map<std::string, std::pair<std::size_t, std::size_t>> counts;
    const auto table_of = [](const std::string& key) { return key.substr(0, key.find('[')); };
    for (const std::string& key : keys_in(baseline_, Slot::kHook)) ++counts[table_of(key)].first;
    for (const std::string& key : keys_in(target_, Slot::kHook)) ++counts[table_of(key)].second;
    for (const auto& [table, count] : counts) {
      if (count.first == count.second) continue;
      const std::string path = path_ + "." + table;
      report(path, path + " has", counted(count.first, "hook"), counted(count.second, "hook"),
             fmt::format("assert len({}.{} or ()) == {}", unwrapped(code_), table, count.first));
    }
  }

  const Node& baseline_;
  const Node& target_;
  std::string path_;
  std::string code_;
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
