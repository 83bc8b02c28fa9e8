// Generates programs, runs each eagerly and compiled, and compares: on our engines, and on PyTorch
// as a campaign's search does. Run it with LOCKSTEP_PYTHON set.

#include <benchmark/benchmark.h>

#include "fuzz/generator/generator.h"
#include "harness/benchmarks/cpu_time.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {
namespace {

void search(benchmark::State& state, const char* target) {
  const TargetOptions options = {.targets = {target}, .judge = {.confirm = false}};
  TargetPool pool(options, {.is_search = true});
  const Pair pair = pool.start(plan_pairs(options)[0]);
  for ([[maybe_unused]] auto iteration : state) {
    const double start = cpu_seconds();
    for (std::int64_t index = 0; index < state.range(0); ++index) {
      benchmark::DoNotOptimize(core::judge(fuzz::generate({}, index).test_case, *pair.baseline,
                                           *pair.target, options.judge));
    }
    state.SetIterationTime(cpu_seconds() - start);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

// The manual time is CPU time, so `items_per_second` is programs per CPU second.
BENCHMARK_CAPTURE(search, compiled, "compiled")->Arg(200)->Arg(5000)->UseManualTime();
BENCHMARK_CAPTURE(search, aot_eager, "torch:aot_eager")->Arg(200)->UseManualTime()->Iterations(1);

}  // namespace
}  // namespace lockstep::harness
