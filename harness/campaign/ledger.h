#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/case.h"
#include "harness/campaign/grouping.h"
#include "harness/campaign/store.h"
#include "harness/suite/shard.h"

namespace lockstep::harness {

/// A running campaign's state, kept in step with its store: what has been tried, what waits for
/// triage, and what was found. Not safe for several threads.
class Ledger {
 public:
  /// Resumes from the folder if a campaign of this origin is there, and refuses any other.
  Ledger(const std::string& folder, const std::string& origin);

  Tally& tally() { return tally_; }
  Groups& groups() { return groups_; }
  [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }

  /// The next program of this shard below `limit`; first those that a kill cut short.
  std::optional<std::int64_t> begin_program(const Shard& shard, std::int64_t limit);
  void count_program(std::int64_t number, const fuzz::Features& drawn, core::Verdict verdict);
  /// Keeps a program that was counted as invalid or unsupported, if it is among the first of those.
  void keep_if_left_out(std::int64_t number, const core::Case& program, const core::Result& result);

  /// Queues a hit, or counts it as a repeat of the group that explains it.
  void add_hit(Hit hit);
  /// The same for those of one program, which all bear its number.
  void add_hits(std::vector<Hit> hits);
  /// Takes the most promising hit off the queue, of this stage if one is given. It stays in the
  /// store until it is settled.
  std::optional<Hit> take_hit(bool unexplained_only, const std::string& stage = {});
  [[nodiscard]] std::size_t unexplained(const std::string& stage = {});
  /// The hit did not repeat.
  void settle_flaky(const Hit& hit);
  /// The hit is not wanted.
  void discard(const Hit& hit);
  Group& settle(Reduced reduced);
  /// Findings of format 1 were stored without the causes by which new programs join them.
  void blame_old_findings(const std::function<void(Reduced&)>& blame);

  void commit();

 private:
  void count_repeat(Group& group);

  Store store_;
  Tally tally_;
  Groups groups_;
  std::set<std::int64_t> cut_short_;
  std::map<std::int64_t, Hit> waiting_;
  std::map<std::int64_t, std::string> in_triage_;  // the effect of each hit that was taken
};

}  // namespace lockstep::harness
