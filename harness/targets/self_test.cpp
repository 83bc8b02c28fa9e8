#include "harness/targets/self_test.h"

#include <algorithm>

#include "core/compare/comparator.h"
#include "core/compare/endings.h"

namespace lockstep::harness {
namespace {

constexpr double kTimeoutSeconds = 600;

constexpr const char* kCompiled = R"(import torch
out = torch.compile(lambda x: x * 2)(torch.ones(2, device=DEVICE, requires_grad=True))
out.sum().backward()
)";
constexpr const char* kPlanted = R"(import torch
out = torch.full((2,), -1234.5, device=DEVICE)
)";

core::Observation run_to_end(core::Target& target, const char* source) {
  core::Observation run = target.run({.source = source, .timeout_seconds = kTimeoutSeconds})[0];
  if (run.ending == core::Ending::kCompleted) return run;
  throw core::TargetError("a trivial program " +
                          (run.ending == core::Ending::kRaised
                               ? "raises " + core::headline(run.failure)
                               : run.failure.message + "\n" + run.failure.trace));
}

}  // namespace

void self_test(core::Target& target) {
  // Whether the result is right is for the cases to say.
  const core::Observation compiled = run_to_end(target, kCompiled);
  if (target.info().compiles && compiled.counts.graphs == 0 && target.info().device != "lazy") {
    throw core::TargetError("it compiled no graph for a trivial program");
  }
  const core::Comparison planted =
      core::compare_runs(run_to_end(target, kPlanted), compiled, {}, {});
  if (std::none_of(planted.divergences.begin(), planted.divergences.end(),
                   [](const core::Divergence& found) { return found.path == "out"; })) {
    throw core::TargetError("a planted difference was not seen");
  }
}

}  // namespace lockstep::harness
