#include <benchmark/benchmark.h>

#include "compiled_engine/region.h"
#include "reference_engine/operators/functions.h"

// A chain of 8 pointwise operators over a million floats, eager and compiled.
namespace lockstep::compiled {
namespace {

using reference::op;

constexpr std::int64_t kElements = 1'000'000;

Tensor chain(Tensor x) { return op("abs", {-(op("relu", {(x * 2 + 1) * x - 3}) / 4)}); }

/// A run frees nothing, so each iteration has one of its own, made outside the timing.
void measure(benchmark::State& state, bool compiles) {
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    reference::Runtime runtime;
    const Tensor input = runtime.call("rand", {reference::Shape{kElements}});
    const auto tracer = RegionTracer::start(runtime, {});
    tracer->add_output(chain(input));
    const auto region = tracer->finish();
    state.ResumeTiming();
    Tensor output = compiles && region->accepts({input}) ? region->run({input}, nullptr)->front()
                                                         : chain(input);
    benchmark::DoNotOptimize(output);
  }
  state.SetItemsProcessed(state.iterations() * kElements);
}

BENCHMARK_CAPTURE(measure, reference, false)->Unit(benchmark::kMillisecond)->Iterations(10);
BENCHMARK_CAPTURE(measure, compiled, true)->Unit(benchmark::kMillisecond)->Iterations(10);

}  // namespace
}  // namespace lockstep::compiled
