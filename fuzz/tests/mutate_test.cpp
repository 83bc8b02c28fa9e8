#include "fuzz/mutators/mutate.h"

#include <gmock/gmock.h>

#include <set>

#include "compiled_engine/engine.h"
#include "fuzz/generator/generator.h"
#include "fuzz/syntax/tree.h"
#include "fuzz/validity.h"

namespace lockstep::fuzz {
namespace {

core::Case case_of(std::string source) { return {.name = "seed", .program = {std::move(source)}}; }

const core::Case kPlain = case_of(R"(import torch
@torch.compile
def double(x):
    y = x * 2
    return y
data = torch.ones(2, 2)
out = double(data)
)");

TEST(Mutate, NeighboursAreValidAndVaried) {
  std::vector<core::Case> seeds;
  for (std::uint64_t index = 0; index < 10; ++index) seeds.push_back(generate({}, index).test_case);
  std::set<std::string> sources;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const std::optional<core::Case> mutant = mutate(seeds, seed);
    ASSERT_TRUE(mutant);
    EXPECT_EQ(validity_of(*mutant), Validity::kValid) << mutant->source();
    EXPECT_EQ(mutate(seeds, seed)->source(), mutant->source());
    sources.insert(mutant->source());
  }
  EXPECT_GE(sources.size(), 48U);
}

TEST(Mutate, ExpectLinesDoNotCarryOver) {
  core::Case seed = kPlain;
  seed.expect = {{"out.sum().item() == 8"}};
  EXPECT_TRUE(mutate({seed}, 1)->expect.empty());
}

TEST(Mutate, OnlyAMutantWithoutABreakForbidsBreaks) {
  const core::Case original = case_of(R"(import torch
@torch.compile(fullgraph=True)
def f(a):
    b = a + 1
    return b
out = f(torch.ones(2))
)");
  int lenient = 0;
  int strict = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::string source = mutate({original}, seed)->source();
    EXPECT_EQ(compiled::make_target()->run({.source = source})[0].ending, core::Ending::kCompleted)
        << source;
    ++(source.find("fullgraph=True") == std::string::npos ? lenient : strict);
  }
  EXPECT_GT(lenient, 0);
  EXPECT_GT(strict, 100);
}

TEST(Mutate, ASpliceBringsItsDefinitions) {
  const core::Case donor = case_of(R"(import math
def exotic(t):
    return t * math.floor(2.5)
def f(a):
    b = exotic(a)
    return b
)");
  int spliced = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const std::string source = mutate(kPlain, donor, seed)->source();
    if (source.find("exotic") == std::string::npos) continue;
    EXPECT_THAT(source, testing::HasSubstr("import math"));
    ++spliced;
  }
  EXPECT_GT(spliced, 3);
}

TEST(Mutate, AWrappersContractIsLeftAlone) {
  const auto wrapper_of = [](const core::Case& test_case) {
    for (const Node program = *try_parse(test_case.source()); const Node& node : program.children) {
      if (is_wrapper_subclass(node)) return node;
    }
    return Node();
  };
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const core::Case original = generate({.features = {"subclass.wrapper"}}, seed).test_case;
    const Node after = wrapper_of(*mutate({original}, seed));
    if (!after.empty()) EXPECT_TRUE(after == wrapper_of(original));
  }
}

TEST(Mutate, GivesNothingWithoutAReadableSeed) {
  EXPECT_FALSE(mutate({}, 0));
  EXPECT_FALSE(mutate({case_of("def (")}, 0));
}

}  // namespace
}  // namespace lockstep::fuzz
