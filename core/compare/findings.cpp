#include "core/compare/findings.h"

#include <algorithm>
#include <cmath>

#include "core/compare/rules.h"

namespace lockstep::core {
namespace {

/// Each facet has its own limit, so that a flood of one cannot crowd out a wrong value.
constexpr int kMostPerFacet = 8;
/// Where known failures are to list them, or noise is to be named.
constexpr int kMostListedPerFacet = 500;
/// Two runs that are closer than this differ by rounding, as under atomic additions. That is no
/// licence for any value at all. But they give one sample of how far a number moves, which may be
/// small by luck.
constexpr double kRoundingSpread = 1e-3;
constexpr double kSpreadMultiple = 1000;
/// Where no twin checks the calls, drift must not hide what they would have shown.
constexpr double kUncheckedDriftMultiple = 16;
constexpr Spread kUnbounded{HUGE_VAL, HUGE_VAL};

}  // namespace

void Findings::begin(const Snapshot& snapshot) {
  snapshot_ = &snapshot;
  may_have_drifted_ = comparison_.inexactness > 0;
  if (options_.goes_on) return;
  std::erase_if(counts_, [](const auto& count) { return count.first.first.empty(); });
}

Place Findings::place_of(Facet facet, std::string path) const {
  if (!call()) return {snapshot_->statement, 0, 0, facet, std::move(path)};
  return {0, call()->number, call()->backward, facet, std::move(path)};
}

std::string_view Findings::excuse_for(const Place& place, const Spread& spread) const {
  const auto covers = [&](const Spread& seen) {
    return seen.relative > kRoundingSpread || spread.largest <= kSpreadMultiple * seen.largest;
  };
  const auto noise = evidence_.noise.find(place);
  if (noise != evidence_.noise.end() && covers(noise->second)) return kNoiseRule;
  const auto drift = evidence_.drift.find(place);
  if (!may_have_drifted_ || drift == evidence_.drift.end()) return {};
  const bool is_drift = options_.has_twins
                            ? covers(drift->second)
                            : spread.largest <= kUncheckedDriftMultiple * drift->second.largest;
  return is_drift ? kDriftRule : std::string_view();
}

bool Findings::explains(const Path& path, const Spread& spread) const {
  return !excuse_for(place_of(Facet::kValue, shown(path)), spread).empty();
}

bool Findings::has_room_for(const Divergence& divergence) {
  const bool is_listed = divergence.rule.empty() ? options_.goes_on : divergence.rule == kNoiseRule;
  int& count = counts_[{divergence.rule, divergence.facet}];
  if (count == (is_listed ? kMostListedPerFacet : kMostPerFacet)) return false;
  // A difference is seen again after every later statement, and noise in every call.
  const std::string path = divergence.rule.empty() ? divergence.full_path() : divergence.path;
  if (!kept_.emplace(divergence.rule, divergence.mismatch.kind, path).second) return false;
  ++count;
  return true;
}

Divergence* Findings::add(Mismatch mismatch, std::string_view rule, std::optional<Spread> spread) {
  const Facet facet = facet_of(mismatch.kind);
  const bool is_of_numbers = facet == Facet::kValue || facet == Facet::kShape ||
                             facet == Facet::kDtype || mismatch.kind == Kind::kNameLost ||
                             mismatch.kind == Kind::kNameGained;
  if (is_of_gradients() && !is_of_numbers) return nullptr;
  std::string path = shown(mismatch.path);
  const Place place = place_of(facet, path);
  if (is_measuring()) {
    (*spreads_)[place] = spread.value_or(kUnbounded);
    return nullptr;
  }
  if (options_.unpromised.contains(facet)) rule = kContractRule;
  if (rule.empty() && call() && call()->is_unreliable) {
    doubt(call()->number);
    return nullptr;
  }
  if (rule.empty()) {
    rule = excuse_for(place, spread.value_or(kUnbounded));
    if (!rule.empty() && call()) doubt(call()->number);
  }
  const int line = call() && call()->source_line > 0 ? call()->source_line : snapshot_->line;
  Divergence divergence{.source_line = line,
                        .source_end_line = call() ? line : snapshot_->end_line,
                        .path = std::move(path),
                        .facet = facet,
                        .rule = std::string(rule),
                        .mismatch = std::move(mismatch),
                        .statement_index = snapshot_->statement,
                        .call = call(),
                        .is_of_call = call().has_value()};
  if (!has_room_for(divergence)) return nullptr;
  return &(rule.empty() ? comparison_.divergences : comparison_.tolerated)
              .emplace_back(std::move(divergence));
}

void Findings::note_inexact(double relative_error) {
  constexpr double kLeast = 1e-16;
  if (call()) comparison_.inexactness = std::max({comparison_.inexactness, relative_error, kLeast});
}

void Findings::note_sampled() {
  if (call()) doubt(call()->number);
}

void Findings::note_unseen(DigestPair digests, std::int64_t bytes) {
  if (call() && options_.has_twins) return doubt(call()->number);
  comparison_.unseen.emplace_back(std::move(digests), bytes);
}

}  // namespace lockstep::core
