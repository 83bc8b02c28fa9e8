#include "harness/campaign/triage.h"

#include <algorithm>

#include "core/case_file.h"
#include "harness/campaign/grouping.h"
#include "harness/locate/locate.h"
#include "harness/locate/stages.h"
#include "harness/reproduce/reduction.h"

namespace lockstep::harness {

core::Case case_of(const Hit& hit) { return core::parse_cases(hit.case_yaml, "")[0]; }

Triage::Triage(const TargetOptions& options, std::vector<PairSpec> pairs, const Workload& workload)
    : judging_(options.judge), specs_(std::move(pairs)), pool_(options, workload) {
  // A release that cannot start should be known now, not at the first finding.
  for (const PairSpec& spec : specs_) start(spec);
  searched_ = start(specs_[0]);
}

Pair Triage::start(const PairSpec& spec) {
  const std::lock_guard lock(mutex_);
  const Pair pair = pool_.start(spec);
  if (std::none_of(started_.begin(), started_.end(),
                   [&](const Pair& other) { return other.target == pair.target; })) {
    started_.push_back(pair);
  }
  return pair;
}

core::Result Triage::judge(const core::Case& test_case, const Pair& pair, bool confirm) const {
  core::JudgeOptions options = judging_;
  options.confirm = options.keep_graphs = confirm;
  return core::judge(test_case, *pair.baseline, *pair.target, options);
}

std::string Triage::stage_of(const core::Case& test_case, const core::Result& result) {
  return harness::stage_of(test_case, result, searched_, judging_);
}

std::optional<Reduced> Triage::reduce(const Hit& hit,
                                      const std::function<bool(const Signature&)>& is_repeat) {
  const core::Case original = case_of(hit);
  fuzz::ReduceOptions options;
  options.is_small_enough = [&](const core::Case& candidate) {
    Signature signature = hit.signature;
    signature.features = fuzz::features_of(candidate.source());
    return is_repeat(signature);
  };
  // An earlier stage runs faster, but what is reduced there may no longer show on the target.
  for (const Pair& pair : {at_stage(searched_, hit.signature.stage), searched_}) {
    const core::Result confirmed = judge(original, pair, true);
    if (confirmed.verdict == core::Verdict::kDiverges) {
      const core::Case small =
          reduce_divergence(original, confirmed, pair, judging_, options).test_case;
      Reduced reduced{.hit = hit, .result = judge(small, searched_, true)};
      if (reduced.result.verdict == core::Verdict::kDiverges) {
        reduced.hit.case_yaml = core::to_yaml(small);
        reduced.result.cause = find_node(small, reduced.result, searched_, judging_);
        reduced.hit.signature = signature_of(reduced.result, *reduced.result.cause->stage);
        return reduced;
      }
    }
    if (pair.target == searched_.target) break;
  }
  return std::nullopt;
}

void Triage::try_releases(Reduced& reduced) {
  reduced.shown_by = {reduced.result.target.version};
  for (std::size_t i = 1; i < specs_.size(); ++i) {
    const core::Result result = judge(case_of(reduced.hit), start(specs_[i]), true);
    const std::string& version = result.target.version;
    if (symptom_of(result) == symptom_of(reduced.result)) {
      reduced.shown_by.push_back(version);
    } else if (result.verdict == core::Verdict::kConforms) {
      reduced.not_shown_by.push_back(version);
    } else {
      const bool diverges = result.verdict == core::Verdict::kDiverges;
      reduced.not_shown_by.push_back(version +
                                     (diverges ? " (differs in another way)" : " (cannot run it)"));
    }
  }
}

}  // namespace lockstep::harness
