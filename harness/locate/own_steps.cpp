#include "harness/locate/own_steps.h"

#include "compiled_engine/steps.h"
#include "harness/locate/stages.h"
#include "harness/reproduce/reduction.h"

namespace lockstep::harness {

bool is_own_compiler(const core::TargetInfo& target) {
  return declaration_of(target.name).kind == Declaration::Kind::kCompiled;
}

core::Cause find_own_step(const core::Case& test_case, const core::Result& result, const Pair& pair,
                          core::JudgeOptions judging) {
  judging.confirm = judging.keep_graphs = judging.goes_on = false;
  core::Cause cause;
  for (const compiled::StepInfo& step : compiled::all_steps()) {
    const core::Result shown =
        core::judge(test_case, *pair.baseline, *stopping_after(step.name(), pair.target), judging);
    if (symptom_of(shown) != symptom_of(result)) continue;
    if (step.step == compiled::Step::kNothing) {
      cause.search.emplace_back("It shows while nothing is compiled.");
      return cause;
    }
    cause.stage = step.stage;
    if (!step.pass.empty()) cause.pass = step.pass;
    cause.search.emplace_back("It does not show when the compiler stops one step earlier.");
    return cause;
  }
  cause.search.emplace_back("It did not show again.");
  return cause;
}

std::string own_step_key(const core::Cause& cause, core::Facet facet, const std::string& effect) {
  for (const compiled::StepInfo& step : compiled::all_steps()) {
    if (cause.stage != step.stage || cause.pass.value_or("") != step.pass) continue;
    // Graphs give contents alone. What shares memory is the epilogue's work, which has no switch.
    if (facet == core::Facet::kAlias && step.step < compiled::Step::kNoOps) return effect;
    return step.is_broad ? step.name() + ": " + effect : step.name();
  }
  return {};
}

}  // namespace lockstep::harness
