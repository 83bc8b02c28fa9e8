// Parses, runs and observes every case that the reference engine supports, on that engine and on a
// warm PyTorch eager worker. Run it from the repository's root, with LOCKSTEP_PYTHON set.

#include <benchmark/benchmark.h>

#include <cstdlib>

#include "harness/benchmarks/cpu_time.h"
#include "harness/suite/discovery.h"
#include "harness/torch/torch_target.h"
#include "reference_engine/target.h"

namespace lockstep::harness {
namespace {

std::vector<core::Request> supported_cases(core::Watch watch) {
  std::vector<core::Request> requests;
  for (const core::Case& test_case : discover({"cases"}).cases) {
    const core::Request request{
        .source = test_case.source(), .ranks = test_case.ranks, .watch = watch};
    if (reference::make_target()->run(request)[0].ending == core::Ending::kCompleted) {
      requests.push_back(request);
    }
  }
  return requests;
}

void run_suite(benchmark::State& state, core::Target& target) {
  const std::vector<core::Request> requests =
      supported_cases(state.range(0) != 0 ? core::Watch() : core::Watch::end_only());
  const auto run_all = [&] {
    for (const core::Request& request : requests) {
      benchmark::DoNotOptimize(target.run(request));
    }
  };
  run_all();  // To warm up.
  for ([[maybe_unused]] auto iteration : state) {
    const double start = cpu_seconds();
    run_all();
    state.SetIterationTime(cpu_seconds() - start);
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(requests));
  state.counters["programs"] = static_cast<double>(requests.size());
}

void reference_engine(benchmark::State& state) { run_suite(state, *reference::make_target()); }

void pytorch_eager(benchmark::State& state) {
  const char* python = std::getenv("LOCKSTEP_PYTHON");
  run_suite(state, *start_torch({.python = python != nullptr ? python : "python3",
                                 .reuse_processes = true}));
}

// The manual time is CPU time, so `items_per_second` is programs per CPU second.
BENCHMARK(reference_engine)
    ->ArgName("every_statement")
    ->Arg(1)
    ->Arg(0)
    ->UseManualTime()
    ->Iterations(20);
BENCHMARK(pytorch_eager)
    ->ArgName("every_statement")
    ->Arg(1)
    ->Arg(0)
    ->UseManualTime()
    ->Iterations(2);

}  // namespace
}  // namespace lockstep::harness
