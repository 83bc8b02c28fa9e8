#include "core/examination.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace lockstep::core {
namespace {

/// Whether a count or a choice flips under one nudge is chance, so harder ones follow.
constexpr std::array<double, 3> kNudgeMultiples = {1, 30, 1000};
/// Of large tensors that are held at once, on each side, beyond the first.
constexpr std::int64_t kMostFetchedBytes = 128 << 20;

void for_each_large_tensor(Runs& runs, const std::function<void(TensorFacts&)>& visit) {
  for (Observation& run : runs) {
    for (auto* snapshots : {&run.snapshots, &run.calls}) {
      for (Snapshot& snapshot : *snapshots) {
        for (Node& node : snapshot.nodes) {
          if (node.tensor && node.tensor->summary) visit(*node.tensor);
        }
      }
    }
  }
}

void forget_elements(Runs& runs, const std::vector<std::string>& digests) {
  for_each_large_tensor(runs, [&](TensorFacts& tensor) {
    if (std::ranges::count(digests, tensor.summary->digest) > 0) tensor.data.reset();
  });
}

void take_elements(Runs& runs, std::optional<Runs> from, const std::vector<std::string>& digests) {
  if (!from) return;
  std::map<std::string, std::shared_ptr<const std::string>> elements;
  for_each_large_tensor(*from, [&](const TensorFacts& tensor) {
    if (tensor.data && std::ranges::count(digests, tensor.summary->digest) > 0)
      elements[tensor.summary->digest] = tensor.data;
  });
  for_each_large_tensor(runs, [&](TensorFacts& tensor) {
    if (const auto found = elements.find(tensor.summary->digest); found != elements.end())
      tensor.data = found->second;
  });
}

}  // namespace

Examination::Examination(Runs baseline, Runs target, Looker look, CompareOptions options)
    : baseline_(std::move(baseline)),
      target_(std::move(target)),
      look_(std::move(look)),
      options_(std::move(options)),
      evidence_(baseline_.size()) {}

std::vector<Comparison> Examination::conclude() {
  std::vector<Comparison> comparisons;
  do {
    comparisons.clear();
    for (std::size_t rank = 0; rank < baseline_.size(); ++rank)
      comparisons.push_back(
          compare_runs(baseline_[rank], target_[rank], evidence_[rank], options_));
  } while (gather(comparisons));
  return comparisons;
}

bool Examination::gather(const std::vector<Comparison>& comparisons) {
  bool wants_float64 = false;
  bool differs = false;
  bool has_unseen = false;
  double inexactness = 0;
  for (const Comparison& comparison : comparisons) {
    wants_float64 |= comparison.wants_float64;
    differs |= !comparison.divergences.empty();
    has_unseen |= !comparison.unseen.empty();
    inexactness = std::max(inexactness, comparison.inexactness);
  }
  const int most_nudges = differs && options_.has_twins ? kNudgeMultiples.size() : 1;
  if (wants_float64 && !std::exchange(has_widened_, true)) {
    widen();
  } else if (differs && !std::exchange(has_varied_, true)) {
    if (const auto varied = look_(Look::kVaried, {})) add_noise(*varied);
  } else if ((differs || has_unseen) && inexactness > 0 && nudges_ < most_nudges) {
    nudge(inexactness);
  } else if (has_unseen) {
    // Asked for by its digest, a tensor of noise would not come back.
    if (std::exchange(has_varied_, true) || !options_.may_be_noisy) {
      fetch(comparisons);
    } else if (const auto varied = look_(Look::kVaried, {})) {
      add_noise(*varied);
    }
  } else {
    return false;
  }
  return true;
}

void Examination::widen() {
  wide_ = look_(Look::kWide, fetched_).value_or(Runs());
  for (std::size_t rank = 0; rank < wide_.size(); ++rank) {
    if (wide_[rank].path == baseline_[rank].path) evidence_[rank].wide = &wide_[rank];
  }
}

void Examination::add_noise(const Runs& again) {
  for (std::size_t rank = 0; rank < again.size(); ++rank)
    evidence_[rank].noise.merge(spreads_between(baseline_[rank], again[rank]));
}

void Examination::nudge(double inexactness) {
  const bool is_first = nudges_ == 0;
  const double error = std::max(std::min(inexactness, 1e-5), 1e-7) * kNudgeMultiples.at(nudges_++);
  const Runs nudged = look_(Look::kNudged, {.nudge = error}).value_or(Runs());
  for (std::size_t rank = 0; rank < nudged.size(); ++rank) {
    Spreads spreads = spreads_between(baseline_[rank], nudged[rank]);
    std::erase_if(spreads,
                  [&](const auto& at) { return !is_first && std::isfinite(at.second.largest); });
    evidence_[rank].drift.merge(spreads);
  }
}

void Examination::fetch(const std::vector<Comparison>& comparisons) {
  const bool keeps = std::ranges::any_of(
      comparisons, [](const Comparison& comparison) { return !comparison.divergences.empty(); });
  if (!keeps) {
    for (Runs* runs : {&baseline_, &target_, &wide_}) forget_elements(*runs, fetched_.wanted);
  }
  fetched_.wanted.clear();
  std::int64_t bytes = 0;
  for (std::size_t rank = 0; rank < comparisons.size(); ++rank) {
    Evidence& evidence = evidence_[rank];
    evidence.settled.insert(comparisons[rank].agreeing.begin(), comparisons[rank].agreeing.end());
    for (const auto& [digests, size] : comparisons[rank].unseen) {
      if (bytes > 0 && bytes + size > kMostFetchedBytes) break;
      if (!evidence.asked_for.insert(digests).second) continue;
      bytes += size;
      fetched_.wanted.insert(fetched_.wanted.end(), {digests.first, digests.second});
    }
  }
  take_elements(baseline_, look_(Look::kBaseline, fetched_), fetched_.wanted);
  take_elements(target_, look_(Look::kTarget, fetched_), fetched_.wanted);
  if (!wide_.empty()) take_elements(wide_, look_(Look::kWide, fetched_), fetched_.wanted);
}

}  // namespace lockstep::core
