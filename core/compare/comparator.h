#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/case.h"
#include "core/divergence.h"
#include "core/observation.h"
#include "core/wording/sentences.h"

namespace lockstep::core {

struct CompareOptions {
  Tolerance tolerance;
  bool strict = false;
  Sides sides;
  /// Where these differ, a name of the one device equals a name of the other.
  std::string baseline_device = "cpu";
  std::string target_device = "cpu";
  std::set<Facet> unpromised;
  /// The usual tolerance of float64 would let a result pass that was rounded to float32.
  bool tells_single_from_double = false;
  bool asks_for_full_graph = false;  // so Dynamo may refuse to break a graph
  bool goes_on = false;              // past the first statement that differs
  /// Calls that two whole runs cannot settle will be checked against twins.
  bool has_twins = false;
  bool may_be_noisy = true;  // in its large tensors, often enough to look for that first
};

/// A statement, or a call and a backward pass through it; then a facet and a path.
using Place = std::tuple<int, int, int, Facet, std::string>;

/// How far apart two runs of the baseline are at one place.
struct Spread {
  double largest = 0;   // infinite for what is no floating-point number
  double relative = 0;  // to the largest element
};
using Spreads = std::map<Place, Spread>;

using DigestPair = std::pair<std::string, std::string>;

/// What further runs have shown.
struct Evidence {
  const Observation* wide = nullptr;
  Spreads noise;                   // between the baseline and a varied run
  Spreads drift;                   // between the baseline and a nudged run
  std::set<DigestPair> settled;    // large tensors that were compared whole, and agree
  std::set<DigestPair> asked_for;  // if their elements are still missing, samples decide
};

struct Comparison {
  /// Those of the first statement that differs and of its first wrong call, the most telling first.
  /// `source_line` is set; `where` and `statement` are left to the caller, who has the case.
  std::vector<Divergence> divergences;
  std::vector<Divergence> tolerated;
  int statement = -1;          // the first after which the variables differ
  int earlier_statement = -1;  // the last before it after which they were seen to agree
  bool uses_history = false;   // a divergence needs that earlier snapshot to be seen
  bool wants_float64 = false;  // a divergence may be rounding
  /// The largest relative error that was let pass in a call. From then on the runs may drift.
  double inexactness = 0;
  std::set<int> doubted_calls;  // by number: not compared, or perhaps on other inputs
  int calls_passed_over = 0;    // after a divergence
  /// Large tensors whose digests differ, with their bytes. Nothing is decided without them.
  std::vector<std::pair<DigestPair, std::int64_t>> unseen;
  std::set<DigestPair> agreeing;  // large tensors that were compared whole
};

/// Compares the snapshots that both runs took, after calls and after statements.
Comparison compare_runs(const Observation& baseline, const Observation& target,
                        const Evidence& evidence, const CompareOptions& options);

/// Every place at which two runs of the baseline differ at all.
Spreads spreads_between(const Observation& first, const Observation& second);

}  // namespace lockstep::core
