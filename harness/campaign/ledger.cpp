#include "harness/campaign/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/case_file.h"
#include "core/files.h"
#include "harness/campaign/common_cause.h"

namespace lockstep::harness {
namespace {

constexpr std::size_t kMostWaiting = 500;
constexpr std::int64_t kMostHitsOfAProgram = 1000;
constexpr std::int64_t kMostLeftOut = 10;  // of the invalid, and of the unsupported

bool is_unsupported(core::Verdict verdict) {
  return verdict == core::Verdict::kUnsupported || verdict == core::Verdict::kSkipped;
}

/// A program that contains a known cause may yet have diverged for another, so some are reduced
/// all the same: about the square root of their number. An error from inside the compiler leaves
/// no such doubt, and nor does a wrong node.
bool is_worth_checking(const Group& group, const Hit& hit) {
  const std::string& node = hit.signature.node;
  return group.smallest.hit.signature.site.empty() && (node.empty() || is_common_cause(node)) &&
         std::ssize(group.signatures) * std::ssize(group.signatures) <= 2 * group.count;
}

/// What must not change when a campaign resumes. Weights, which come last, may. And an origin
/// that is typed in again names the `limits` that the target `compiled` then adds once more.
std::string fixed_part_of(std::string origin) {
  constexpr std::string_view kTwice = "limits,limits";
  for (std::size_t at = 0; (at = origin.find(kTwice)) != std::string::npos;) {
    origin.replace(at, kTwice.size(), "limits");
  }
  return origin.substr(0, origin.find(" --weight "));
}

}  // namespace

Ledger::Ledger(const std::string& folder, const std::string& origin)
    : store_(folder, Store::Access::kWrite) {
  const std::vector<Tally> stored = store_.tallies();
  if (stored.size() > 1)
    throw core::InputError({folder}, "it holds merged campaigns, which cannot be resumed");
  if (!stored.empty() && fixed_part_of(stored[0].origin) != fixed_part_of(origin)) {
    throw core::InputError(
        {folder},
        fmt::format("it holds another campaign; resume that with `{}`, or choose another --out",
                    stored[0].origin));
  }
  tally_ = stored.empty() ? Tally{.origin = origin} : stored[0];
  tally_.is_copy = false;
  cut_short_ = tally_.unfinished;
  store_.for_each_reduced([&](Reduced reduced) { groups_.add(std::move(reduced)); });
  for (Hit& hit : store_.hits(tally_.origin)) waiting_[hit.program] = std::move(hit);
}

std::optional<std::int64_t> Ledger::begin_program(const Shard& shard, std::int64_t limit) {
  if (!cut_short_.empty()) return cut_short_.extract(cut_short_.begin()).value();
  while (!shard.owns(tally_.next_program)) ++tally_.next_program;
  if (tally_.next_program >= limit) return std::nullopt;
  tally_.unfinished.insert(tally_.next_program);
  return tally_.next_program++;
}

void Ledger::count_program(std::int64_t number, const fuzz::Features& drawn,
                           core::Verdict verdict) {
  const int invalid = verdict == core::Verdict::kInvalid ? 1 : 0;
  tally_.unfinished.erase(number);
  ++tally_.programs;
  tally_.invalid += invalid;
  if (is_unsupported(verdict)) ++tally_.unsupported;
  for (const std::string& family : fuzz::families_of(drawn)) {
    ++tally_.families[family].first;
    tally_.families[family].second += invalid;
  }
  for (auto first = drawn.begin(); first != drawn.end(); ++first) {
    auto& partners = tally_.pairs[*first];
    for (auto second = first + 1; second != drawn.end(); ++second) ++partners[*second];
  }
}

void Ledger::keep_if_left_out(std::int64_t number, const core::Case& program,
                              const core::Result& result) {
  const bool is_invalid = result.verdict == core::Verdict::kInvalid;
  if (!is_invalid && !is_unsupported(result.verdict)) return;
  if ((is_invalid ? tally_.invalid : tally_.unsupported) > kMostLeftOut) return;
  core::Case kept = program;
  kept.name = fmt::format("{}-{}-{}", core::name_of(result.verdict), tally_.seed, number);
  kept.about = result.reason;
  tally_.left_out[kept.name] = core::to_yaml(kept);
}

void Ledger::count_repeat(Group& group) {
  ++group.count;
  ++group.smallest.count;
  store_.save_count(group.smallest);
}

void Ledger::add_hit(Hit hit) {
  Group* group = groups_.explaining(hit.signature);
  if (group != nullptr &&
      (!is_worth_checking(*group, hit) || waiting_.size() >= kMostWaiting / 2)) {
    count_repeat(*group);
  } else if (waiting_.size() >= kMostWaiting) {
    ++tally_.dropped;
  } else {
    store_.save(tally_.origin, hit);
    waiting_[hit.program] = std::move(hit);
  }
}

void Ledger::add_hits(std::vector<Hit> hits) {
  for (std::int64_t i = 0; i < std::ssize(hits); ++i) {
    if (i > 0) hits[i].program = -(hits[i].program * kMostHitsOfAProgram + i);
    add_hit(std::move(hits[i]));
  }
}

std::optional<Hit> Ledger::take_hit(bool unexplained_only, const std::string& stage) {
  std::map<std::string, int> reductions_by_effect;
  for (const Group& group : groups_.all())
    reductions_by_effect[group.smallest.hit.signature.effect] +=
        static_cast<int>(group.signatures.size());
  std::optional<std::tuple<bool, core::Severity, int, std::size_t, std::int64_t>> best;
  for (auto entry = waiting_.begin(); entry != waiting_.end();) {
    const Hit& hit = entry->second;
    Group* group = groups_.explaining(hit.signature);
    if (group != nullptr && (unexplained_only || !is_worth_checking(*group, hit))) {
      count_repeat(*group);
      store_.remove_hit(tally_.origin, hit.program);
      entry = waiting_.erase(entry);
      continue;
    }
    // Rare effects first, and short programs, which reduce sooner. Not one whose like is under way.
    const std::tuple rank(group != nullptr, hit.signature.severity,
                          reductions_by_effect[hit.signature.effect], hit.case_yaml.size(),
                          hit.program);
    const bool is_under_way =
        std::any_of(in_triage_.begin(), in_triage_.end(),
                    [&](const auto& taken) { return taken.second == hit.signature.effect; });
    const bool is_wanted = stage.empty() || hit.signature.stage == stage;
    if (is_wanted && !is_under_way && (!best || rank < *best)) best = rank;
    ++entry;
  }
  if (!best) return std::nullopt;
  Hit hit = std::move(waiting_.extract(std::get<std::int64_t>(*best)).mapped());
  in_triage_[hit.program] = hit.signature.effect;
  return hit;
}

std::size_t Ledger::unexplained(const std::string& stage) {
  return std::count_if(waiting_.begin(), waiting_.end(), [&](const auto& entry) {
    const Signature& hit = entry.second.signature;
    return (stage.empty() || hit.stage == stage) && groups_.explaining(hit) == nullptr;
  });
}

void Ledger::settle_flaky(const Hit& hit) {
  ++tally_.flaky;
  discard(hit);
}

void Ledger::discard(const Hit& hit) {
  in_triage_.erase(hit.program);
  store_.remove_hit(tally_.origin, hit.program);
}

Group& Ledger::settle(Reduced reduced) {
  reduced.origin = tally_.origin;
  in_triage_.erase(reduced.hit.program);
  store_.remove_hit(tally_.origin, reduced.hit.program);
  store_.save(reduced);
  return groups_.add(std::move(reduced));
}

void Ledger::blame_old_findings(const std::function<void(Reduced&)>& blame) {
  std::vector<Reduced> all;
  store_.for_each_reduced([&](Reduced reduced) { all.push_back(std::move(reduced)); });
  groups_ = {};
  for (Reduced& reduced : all) {
    if (!reduced.finding.empty() && !reduced.hit.signature.has_cause()) {
      blame(reduced);
      store_.save(reduced);
      store_.commit();
    }
    groups_.add(std::move(reduced));
  }
}

void Ledger::commit() {
  // Samples thin out as the campaign ages, so that they stay few.
  if (tally_.progress.empty() || tally_.seconds > tally_.progress.back().first * 1.02) {
    tally_.progress.emplace_back(tally_.seconds, tally_.programs);
  }
  tally_.unreduced = static_cast<std::int64_t>(unexplained() + in_triage_.size());
  store_.save(tally_);
  store_.commit();
}

}  // namespace lockstep::harness
