#include <benchmark/benchmark.h>

#include "fuzz/generator/generator.h"
#include "fuzz/mutators/mutate.h"
#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {
namespace {

constexpr std::uint64_t kSample = 1000;

/// Calls, subscripts and arithmetic in the text, outside a wrapper subclass's own methods.
double mean_operators(const Policy& policy) {
  double count = 0;
  for (std::uint64_t index = 0; index < kSample; ++index) {
    const Node program = *try_parse(generate(policy, index).test_case.source());
    walk_editable(program, [&](const Node& node, const Node&) {
      count += node.is(Syntax::kCall) || node.is(Syntax::kBinary) || node.is(Syntax::kSubscript) ||
               node.is(Syntax::kAugmentedAssign);
    });
  }
  return count / kSample;
}

void generate_programs(benchmark::State& state) {
  const Policy policy = {.most_steps = static_cast<int>(state.range(0))};
  std::uint64_t index = 0;
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(generate(policy, index++));
  state.SetItemsProcessed(state.iterations());
  state.counters["operators"] = mean_operators(policy);
}
BENCHMARK(generate_programs)->Arg(Policy().most_steps)->Iterations(5000);

void mutate_programs(benchmark::State& state) {
  std::vector<core::Case> seeds;
  for (std::uint64_t index = 0; index < kSample; ++index)
    seeds.push_back(generate({}, index).test_case);
  std::uint64_t seed = 0;
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(mutate(seeds, seed++));
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(mutate_programs)->Iterations(1000);

}  // namespace
}  // namespace lockstep::fuzz
