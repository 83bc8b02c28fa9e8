// Generated programs, and the reducer, against real PyTorch.

#include <gmock/gmock.h>

#include "core/text.h"
#include "fuzz/generator/generator.h"
#include "harness/reproduce/reduction.h"

namespace lockstep::harness {
namespace {

using core::Verdict;

Pair start(const std::string& target) {
  const TargetOptions options = {.targets = {target}};
  return TargetPool(options, {.has_ranks = true, .is_search = true}).start(plan_pairs(options)[0]);
}

TEST(GeneratedPrograms, AreValidOnPyTorchWhichAgreesWithTheReferenceAndItself) {
  const Pair pair = start("reference");
  core::Target& torch = *pair.baseline;
  for (std::uint64_t index = 0; index < 600; ++index) {
    const core::Case program = fuzz::generate({.seed = 1}, index).test_case;
    core::Target& other = index % 4 == 0 ? torch : *pair.target;
    const core::Result result = core::judge(program, torch, other, {.strict = true});
    EXPECT_EQ(result.verdict, Verdict::kConforms)
        << result.source << result.reason
        << (result.divergences.empty() ? "" : result.divergences[0].message);
  }
}

TEST(GeneratedPrograms, WithDTensorsAgreeBetweenTheReferenceAndGloo) {
  const Pair pair = start("reference");
  for (std::uint64_t index = 0; index < 40; ++index) {
    const fuzz::Policy policy = {.features = {"dtensor"}, .ranks = {index < 30 ? 2 : 4}};
    const core::Case program = fuzz::generate(policy, index).test_case;
    const core::Result result = core::judge(program, *pair.baseline, *pair.target);
    EXPECT_EQ(result.verdict, Verdict::kConforms)
        << result.source << result.reason
        << (result.divergences.empty() ? "" : result.divergences[0].message);
  }
}

TEST(Reduction, ShrinksAScriptThatOurParserCannotRead) {
  const core::Case script = {.name = "script", .program = {R"(import asyncio
import statistics
import torch

async def fetch(
    delay,
):
    await asyncio.sleep(delay)

def model(x):
    spread = statistics.mean([1, 2, 3])
    x.mul_(spread)
    return x + torch.compiler.is_compiling()

phase = 2j
out = torch.compile(model)(torch.randn(64, 64))
)"}};
  const Pair pair = start("torch:eager");
  const core::Result before = core::judge(script, *pair.baseline, *pair.target);
  ASSERT_EQ(symptom_of(before), "silent value");
  const core::Case reduced = reduce_divergence(script, before, pair, {}).test_case;
  EXPECT_EQ(symptom_of(core::judge(reduced, *pair.baseline, *pair.target)), "silent value");
  EXPECT_THAT(reduced.source(), testing::Not(testing::ContainsRegex("async|2j|64")));
  EXPECT_LE(core::split_lines(reduced.source()).size(), 9U) << reduced.source();
}

TEST(Reduction, PassesOverEditsThatBreakTheSyntax) {
  const Pair pair = start("torch:eager");
  for (const std::string noise :
       {"async def unused():  # its block must not be left empty\n    return 1\n",
        "import statistics\nfor _ in range(2):\n    one = statistics.mean([1])\n    break\n"}) {
    const core::Case script = {
        .program = {"import torch\none = 1\n" + noise +
                    "out = torch.compile(lambda x: x + "
                    "torch.compiler.is_compiling())(torch.ones(2) * one)\n"}};
    const core::Result before = core::judge(script, *pair.baseline, *pair.target);
    const core::Case reduced = reduce_divergence(script, before, pair, {}).test_case;
    EXPECT_EQ(symptom_of(core::judge(reduced, *pair.baseline, *pair.target)), "silent value");
    EXPECT_THAT(reduced.source(), testing::Not(testing::ContainsRegex("async|break")));
  }
}

}  // namespace
}  // namespace lockstep::harness
