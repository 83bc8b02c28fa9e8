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

constexpr const char* kRight = R"(import torch
out = torch.full((2,), 2.0)
)";

core::Observation run_to_end(core::Target& target, const char* source, const char* stage = "") {
  core::Observation run =
      target.run({.source = source, .timeout_seconds = kTimeoutSeconds, .stage = stage})[0];
  if (run.ending == core::Ending::kCompleted) return run;
  throw core::TargetError("a trivial program " +
                          (run.ending == core::Ending::kRaised
                               ? "raises " + core::headline(run.failure)
                               : run.failure.message + "\n" + run.failure.trace));
}

}  // namespace

void self_test(core::Target& target) {
  // Whether the result is right is for the cases to say.
  // Where eager runs beside the compiler, the difference is planted in what the compiler returns.
  const bool has_eager_beside = !target.info().unpromised.empty();
  const core::Observation compiled =
      run_to_end(target, kCompiled, has_eager_beside ? "planted" : "");
  if (target.info().compiles && compiled.counts.graphs == 0 && target.info().device != "lazy") {
    throw core::TargetError("it compiled no graph for a trivial program");
  }
  const core::Comparison planted = core::compare_runs(
      run_to_end(target, has_eager_beside ? kRight : kPlanted), compiled, {}, {});
  if (std::none_of(planted.divergences.begin(), planted.divergences.end(),
                   [](const core::Divergence& found) {
                     return found.path == "out" && found.facet == core::Facet::kValue;
                   })) {
    throw core::TargetError("a planted difference was not seen");
  }
}

}  // namespace lockstep::harness
