#include "harness/campaign/triage.h"

#include <algorithm>

#include "core/case_file.h"
#include "harness/locate/locate.h"
#include "harness/locate/own_steps.h"
#include "harness/locate/stages.h"
#include "harness/reproduce/reduction.h"
#include "harness/system/stopwatch.h"

namespace lockstep::harness {
namespace {

constexpr std::string_view kPlainestProgram =
    "import torch\ny = torch.compile(lambda x: x * 2)(torch.ones(2, device=DEVICE))\n";

bool is_suspect(const fuzz::Generated& part, const core::Result& result) {
  return std::ranges::any_of(result.divergences, [&](const core::Divergence& found) {
    return std::ranges::any_of(part.paths, [&](const std::string& own) {
      return found.path == own || found.path.starts_with(own + '.') ||
             found.path.starts_with(own + '[');
    });
  });
}

}  // namespace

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

Hit Triage::hit_of(const fuzz::Generated& program, core::Result result) {
  const Stopwatch watch;
  core::JudgeOptions quickly = judging_;
  quickly.confirm = false;
  const std::string stage = stage_of(program.test_case, result, searched_, quickly);
  const bool is_back_end =
      declaration_of(searched_.target->info().name).kind == Declaration::Kind::kBackEnd;
  if (is_back_end && !is_front_end(stage))
    result.cause = find_node_at(stage, program.test_case, result, searched_, judging_);
  blame_seconds_ += watch.seconds();
  return {.signature = signature_of(result, stage),
          .drawn = program.features,
          .case_yaml = core::to_yaml(program.test_case)};
}

std::vector<Hit> Triage::hits_in(const fuzz::Generated& program, const core::Result& result) {
  std::vector<Hit> hits;
  for (const fuzz::Generated& part : program.parts) {
    if (!is_suspect(part, result)) continue;
    core::Result alone = judge(part.test_case, searched_, false);
    if (alone.verdict == core::Verdict::kDiverges) hits.push_back(hit_of(part, std::move(alone)));
  }
  if (hits.empty()) hits.push_back(hit_of(program, result));
  return hits;
}

const CompilerLines& Triage::usual_lines(const std::string& stage) {
  const std::lock_guard lock(mutex_);
  if (const auto known = usual_lines_.find(stage); known != usual_lines_.end())
    return known->second;
  const core::Case plainest{.program = {std::string(kPlainestProgram)}};
  return usual_lines_[stage] = lines_run(plainest, *at_stage(searched_, stage).target, judging_);
}

void Triage::blame(const ReducedCase& small, Reduced& reduced) {
  const Stopwatch watch;
  core::Cause& cause =
      reduced.result.cause.emplace(find_node(small.test_case, reduced.result, searched_, judging_));
  const bool is_own = is_own_compiler(searched_.target->info());
  Signature& signature = reduced.hit.signature;
  signature = signature_of(reduced.result, is_own ? signature.stage : *cause.stage);
  if (is_own)
    signature.step = own_step_key(cause, reduced.result.divergences[0].facet, signature.effect);
  if (!signature.site.empty()) cause.functions = {signature.site};
  if (!signature.has_cause() && is_front_end(signature.stage)) {
    const CompilerLines lines =
        add_suspect_code(small, *at_stage(searched_, signature.stage).target, judging_, cause);
    signature.lines = line_set_of(lines, usual_lines(signature.stage));
    // Dynamo's tell how a program is spelled, more than what is wrong.
    for (const std::string& function : cause.functions.value_or(std::vector<std::string>())) {
      if (function.starts_with("torch/_functorch/")) signature.suspects.push_back(function);
    }
  }
  blame_seconds_ += watch.seconds();
}

void Triage::blame_again(Reduced& reduced) {
  const core::Case stored = case_of(reduced.hit);
  Reduced again{.hit = reduced.hit, .result = judge(stored, searched_, true)};
  if (again.result.verdict != core::Verdict::kDiverges ||
      again.result.severity != reduced.result.severity)
    return;
  // Only for the neighbours: the finding keeps its program.
  ReducedCase small = reduce_divergence(stored, again.result, searched_, judging_);
  small.test_case = stored;
  blame(small, again);
  reduced.hit.signature = std::move(again.hit.signature);
  reduced.result.cause = std::move(again.result.cause);
}

std::optional<Reduced> Triage::reduce(const Hit& hit, const std::function<bool()>& must_stop) {
  const core::Case original = case_of(hit);
  // An earlier stage runs faster, but what is reduced there may no longer show on the target.
  for (const Pair& pair : {at_stage(searched_, hit.signature.stage), searched_}) {
    const core::Result confirmed = judge(original, pair, true);
    if (confirmed.verdict == core::Verdict::kDiverges) {
      const ReducedCase small =
          reduce_divergence(original, confirmed, pair, judging_, {.must_stop = must_stop});
      Reduced reduced{.hit = hit, .result = judge(small.test_case, searched_, true)};
      if (reduced.result.verdict == core::Verdict::kDiverges) {
        reduced.hit.case_yaml = core::to_yaml(small.test_case);
        blame(small, reduced);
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
