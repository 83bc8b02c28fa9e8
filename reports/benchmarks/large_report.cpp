// Reports of 10,000 results. The argument is how many in each hundred diverge, and so get a page.

#include <benchmark/benchmark.h>

#include "reports/html.h"
#include "reports/json.h"
#include "reports/junit.h"
#include "reports/tests/samples.h"

namespace lockstep::reports {
namespace {

core::SuiteResults run_for(const benchmark::State& state) {
  return samples::large_run(10'000, static_cast<int>(state.range(0)));
}

/// Leaves its report in out/large-report, where open_report.py can time a browser on it.
void html(benchmark::State& state) {
  const core::SuiteResults suite = run_for(state);
  for (auto _ : state) write_html(suite, "out/large-report");
}

void json_round_trip(benchmark::State& state) {
  const core::SuiteResults suite = run_for(state);
  for (auto _ : state) benchmark::DoNotOptimize(parse_results(to_json(suite), "run.json"));
}

void junit(benchmark::State& state) {
  const core::SuiteResults suite = run_for(state);
  for (auto _ : state) benchmark::DoNotOptimize(to_junit(suite));
}

BENCHMARK(html)->Arg(20)->Arg(100)->Unit(benchmark::kMillisecond);
BENCHMARK(json_round_trip)->Arg(20)->Arg(100)->Unit(benchmark::kMillisecond);
BENCHMARK(junit)->Arg(20)->Arg(100)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace lockstep::reports
