#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "fuzz/reducer/gate.h"
#include "fuzz/reducer/passes/passes.h"

namespace lockstep::fuzz {

/// Reduces a syntax tree in few calls of the predicate.
///
/// Each thing that an edit would take away has a risk: the chance that the predicate needs it. A
/// call tries the safest edits together, as many as leave it an even chance, since that is the
/// question whose answer says most. A failure raises the risks involved by Bayes' rule, so a thing
/// that fails alone is known to be needed, and no later edit that removes it costs a call.
class Search {
 public:
  /// What goes with each edit, at no cost, once nothing uses it.
  enum class Sweep : std::uint8_t { kDefinitions, kDefinitionsAndValues };

  Search(Node program, Gate& gate, const ReduceOptions& options,
         Sweep sweep = Sweep::kDefinitionsAndValues);

  /// Until no edit of these passes is left to try. Later runs must begin with the same passes.
  void run(std::span<const passes::Pass> passes);

 private:
  struct Candidate {
    Node program;
    std::set<Need> needs;
    std::string source;
  };

  /// Empty if the edit does nothing to `from`, or removes something that is known to be needed.
  [[nodiscard]] std::optional<Candidate> edited(const Candidate& from, const Edit& edit) const;
  [[nodiscard]] std::optional<Candidate> next_candidate(std::span<const passes::Pass> passes);
  [[nodiscard]] double risk_of(const Need& need) const;
  [[nodiscard]] double chance_of(const std::set<Need>& needs) const;
  void tidy(Node& program) const;
  void adopt(Node program);
  void learn_from_failure(const std::set<Need>& needs);

  Gate& gate_;
  const ReduceOptions& options_;
  Node program_;
  NodeId last_id_ = 0;
  Names outside_;  ///< names that the program uses and never defined
  Names kept_;     ///< names that matter though the program may not read them
  bool compiles_;
  bool sweeps_values_;
  std::map<Need, double> priors_;
  std::map<Need, double> learnt_;
  std::set<NodeId> needed_;
};

}  // namespace lockstep::fuzz
