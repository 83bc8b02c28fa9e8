#include "core/twins.h"

#include <algorithm>

#include "core/compare/rules.h"
#include "core/examination.h"

namespace lockstep::core {
namespace {

constexpr std::size_t kMostDivergences = 500;
constexpr std::size_t kMostTolerated = 16;

}  // namespace

void check_against_twin(int number, const Twins& twins, const CompareOptions& options,
                        TwinFindings& findings) {
  if (findings.divergences.size() >= (options.goes_on ? kMostDivergences : 1)) return;
  const auto look = [&](Look side, const LookOptions& how) -> std::optional<Runs> {
    std::optional<Snapshot> seen = side == Look::kNudged ? std::nullopt : twins(side, how);
    if (!seen) return std::nullopt;
    return Runs{{.calls = {std::move(*seen)}}};
  };
  std::optional<Runs> compiled = look(Look::kTarget, {});
  std::optional<Runs> eager = compiled ? look(Look::kBaseline, {}) : std::nullopt;
  if (!eager) {
    findings.lost.insert(number);
    return;
  }
  CompareOptions alone = options;
  alone.has_twins = alone.may_be_noisy = false;
  Comparison found =
      std::move(Examination(std::move(*eager), std::move(*compiled), look, alone).conclude()[0]);
  findings.checked.insert(number);
  for (Divergence& divergence : found.divergences) {
    divergence.on_equal_inputs = true;
    findings.divergences.push_back(std::move(divergence));
  }
  for (Divergence& divergence : found.tolerated) {
    if (divergence.rule == kNoiseRule && divergence.path == "result") findings.lost.insert(number);
    const bool is_new = std::ranges::none_of(findings.tolerated, [&](const Divergence& other) {
      return other.path == divergence.path && other.rule == divergence.rule;
    });
    if (is_new && findings.tolerated.size() < kMostTolerated)
      findings.tolerated.push_back(std::move(divergence));
  }
}

}  // namespace lockstep::core
