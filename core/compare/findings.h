#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/compare/comparator.h"

namespace lockstep::core {

/// Takes the mismatches of one pair of runs, sets aside what the evidence explains, and keeps the
/// rest.
class Findings {
 public:
  Findings(const CompareOptions& options, const Evidence& evidence, Comparison& comparison)
      : options_(options), evidence_(evidence), comparison_(comparison) {}

  /// From now on every mismatch, however small, goes here and nowhere else.
  void measure_into(Spreads& spreads) { spreads_ = &spreads; }
  [[nodiscard]] bool is_measuring() const { return spreads_ != nullptr; }

  /// The mismatches to come are of this snapshot of the baseline.
  void begin(const Snapshot& snapshot);

  [[nodiscard]] const CompareOptions& options() const { return options_; }
  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  /// Gradients are compared as numbers alone; their variables show the rest.
  [[nodiscard]] bool is_of_gradients() const { return call() && call()->backward > 0; }

  /// `rule` is one that already covers it. Returns the divergence, until the next call, if it is
  /// kept.
  Divergence* add(Mismatch mismatch, std::string_view rule = {},
                  std::optional<Spread> spread = std::nullopt);

  /// Whether noise or drift would explain a wrong value of this size.
  [[nodiscard]] bool explains(const Path& path, const Spread& spread) const;

  void note_history() { comparison_.uses_history = true; }
  void note_possible_rounding() { comparison_.wants_float64 = true; }
  void note_inexact(double relative_error);
  void note_agreeing(DigestPair digests) { comparison_.agreeing.insert(std::move(digests)); }
  void note_unseen(DigestPair digests, std::int64_t bytes);
  /// Only a sample of a tensor was compared.
  void note_sampled();
  void doubt(int call_number) { comparison_.doubted_calls.insert(call_number); }

 private:
  [[nodiscard]] const std::optional<Call>& call() const { return snapshot_->call; }
  [[nodiscard]] Place place_of(Facet facet, std::string path) const;
  [[nodiscard]] std::string_view excuse_for(const Place& place, const Spread& spread) const;
  bool has_room_for(const Divergence& divergence);

  const CompareOptions& options_;
  const Evidence& evidence_;
  Comparison& comparison_;
  Spreads* spreads_ = nullptr;
  const Snapshot* snapshot_ = nullptr;
  bool may_have_drifted_ = false;
  std::set<std::tuple<std::string, Kind, std::string>> kept_;  // by rule, kind and full path
  std::map<std::pair<std::string, Facet>, int> counts_;        // by rule and facet
};

}  // namespace lockstep::core
