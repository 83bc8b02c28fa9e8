// Pairs the snapshots of two runs, in the order in which they were taken.

#include "core/compare/comparator.h"

#include <algorithm>
#include <memory>

#include "core/compare/endings.h"
#include "core/compare/walk.h"
#include "core/target.h"
#include "core/wording/checks.h"

namespace lockstep::core {
namespace {

const Snapshot* snapshot_after(const Observation* run, int statement) {
  if (run == nullptr) return nullptr;
  const auto found = std::ranges::find(run->snapshots, statement, &Snapshot::statement);
  return found == run->snapshots.end() ? nullptr : &*found;
}

/// After a statement that raised on one side only, the exception is the whole finding.
bool raised_in(const Observation& run, const Snapshot& snapshot) {
  return run.ending == Ending::kRaised && &snapshot == &run.snapshots.back();
}

class CallIndex {
 public:
  explicit CallIndex(const Observation* run) {
    if (run == nullptr) return;
    for (const Snapshot& snapshot : run->calls)
      by_number_[{snapshot.call->number, snapshot.call->backward}] = &snapshot;
  }

  /// The snapshot of the same call, made in the same place.
  [[nodiscard]] const Snapshot* like(const Snapshot& other) const {
    const Call& call = *other.call;
    const auto found = by_number_.find({call.number, call.backward});
    if (found == by_number_.end()) return nullptr;
    const Call& own = *found->second->call;
    const bool is_alike = own.callee == call.callee && own.line == call.line &&
                          found->second->statement == other.statement;
    return is_alike ? found->second : nullptr;
  }

 private:
  std::map<std::pair<int, int>, const Snapshot*> by_number_;
};

class RunWalk {
 public:
  RunWalk(const Observation& baseline, const Observation& target, const Evidence& evidence,
          const CompareOptions& options)
      : baseline_(baseline),
        target_(target),
        wide_(evidence.wide),
        options_(options),
        baseline_calls_(&baseline),
        wide_calls_(wide_),
        findings_(options, evidence, comparison_) {}

  void measure_into(Spreads& spreads) { findings_.measure_into(spreads); }

  Comparison run() && {
    std::unique_ptr<SnapshotWalk> earlier;
    const Snapshot* expected_next = nullptr;
    for (const Snapshot& ours : baseline_.snapshots) {
      const Snapshot* theirs = snapshot_after(&target_, ours.statement);
      // Ids carry over only from one snapshot to the very next.
      if (theirs != expected_next) earlier.reset();
      if (theirs == nullptr) continue;
      if (raised_in(baseline_, ours) != raised_in(target_, *theirs)) break;
      compare_calls_through(ours.statement);
      auto walk = std::make_unique<SnapshotWalk>(ours, *theirs,
                                                 snapshot_after(wide_, ours.statement), findings_);
      const bool differs = compare(ours, [&] { walk->run(earlier.get()); });
      if (comparison_.statement < 0)
        (differs ? comparison_.statement : comparison_.earlier_statement) = ours.statement;
      if (has_diverged() && !options_.goes_on) break;
      earlier = std::move(walk);
      expected_next = theirs + 1;
    }
    compare_calls_through(Watch::kEnd);
    // An engine records only so many.
    for (int number = last_recorded_ + 1; number <= target_.counts.calls; ++number)
      findings_.doubt(number);
    return std::move(comparison_);
  }

 private:
  [[nodiscard]] bool has_diverged() const { return !comparison_.divergences.empty(); }

  /// Whether `look` finds a new divergence at this moment.
  bool compare(const Snapshot& moment, const auto& look) {
    std::vector<Divergence>& found = comparison_.divergences;
    const auto before = std::ssize(found);
    findings_.begin(moment);
    look();
    std::stable_sort(found.begin() + before, found.end(),
                     [](const Divergence& a, const Divergence& b) { return a.facet < b.facet; });
    return std::ssize(found) > before;
  }

  void compare_calls_through(int statement) {
    for (; next_call_ < target_.calls.size() && target_.calls[next_call_].statement <= statement;
         ++next_call_) {
      const Snapshot& theirs = target_.calls[next_call_];
      last_recorded_ = std::max(last_recorded_, theirs.call->number);
      if (has_diverged() && !options_.goes_on) {
        comparison_.calls_passed_over += theirs.call->backward == 0 ? 1 : 0;
        continue;
      }
      const Snapshot* ours = baseline_calls_.like(theirs);
      // Once the runs have made other calls, a call's number no longer says which it is.
      have_parted_ |= ours == nullptr && theirs.call->backward == 0;
      if (ours == nullptr || have_parted_ || (has_diverged() && options_.has_twins)) {
        findings_.doubt(theirs.call->number);
      } else {
        compare(theirs, [&] { compare_call(*ours, theirs); });
      }
    }
  }

  void compare_call(const Snapshot& ours, const Snapshot& theirs) {
    if (auto mismatch = compare_errors(ours.raised, theirs.raised)) {
      if (Divergence* added = findings_.add(std::move(*mismatch)); added && theirs.raised) {
        added->trace = theirs.raised->trace;
        added->severity = severity_of(*theirs.raised, options_.asks_for_full_graph);
      }
      return;
    }
    if (!ours.fingerprint.empty() && ours.fingerprint == theirs.fingerprint) return;
    if (ours.nodes.empty() || theirs.nodes.empty()) {
      findings_.note_inexact(0);
      return findings_.doubt(theirs.call->number);
    }
    SnapshotWalk(ours, theirs, wide_calls_.like(ours), findings_).run(nullptr);
  }

  const Observation& baseline_;
  const Observation& target_;
  const Observation* wide_;
  const CompareOptions& options_;
  CallIndex baseline_calls_;
  CallIndex wide_calls_;
  Comparison comparison_;
  Findings findings_;
  std::size_t next_call_ = 0;
  int last_recorded_ = 0;
  bool have_parted_ = false;
};

}  // namespace

Comparison compare_runs(const Observation& baseline, const Observation& target,
                        const Evidence& evidence, const CompareOptions& options) {
  Comparison comparison = RunWalk(baseline, target, evidence, options).run();
  for (auto* list : {&comparison.divergences, &comparison.tolerated}) {
    for (Divergence& divergence : *list) {
      put_into_words(divergence, options.sides);
      write_check(divergence);
    }
  }
  return comparison;
}

Spreads spreads_between(const Observation& first, const Observation& second) {
  const CompareOptions exact{.tolerance = {.rtol = 0, .atol = 0}, .strict = true};
  const Evidence none;
  Spreads spreads;
  RunWalk walk(first, second, none, exact);
  walk.measure_into(spreads);
  std::move(walk).run();
  return spreads;
}

}  // namespace lockstep::core
