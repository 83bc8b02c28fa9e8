#include "fuzz/reducer/reduce.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/wrapper_source.h"
#include "fuzz/validity.h"

namespace lockstep::fuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

core::Case case_of(std::string source) { return {.program = {std::move(source)}}; }

Predicate has(std::vector<std::string> parts) {
  return [parts = std::move(parts)](const core::Case& candidate) {
    const std::string source = candidate.source();
    return std::all_of(parts.begin(), parts.end(),
                       [&](const std::string& part) { return source.find(part) != source.npos; });
  };
}

const core::Case kLarge = case_of(R"(import functools
import torch

class Block(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.ones(64))
    def forward(self, t):
        return t * self.weight

def hook(module, args, output, amount):
    return output + amount

@torch.compile(dynamic=True)
def step(x, y, z):
    hidden = block(z)
    with torch.no_grad():
        shifted = x + y
        shifted.unsqueeze_(0)
    y.mul_(3)
    return hidden, shifted, y.sum()

block = Block()
block.register_forward_hook(functools.partial(hook, amount=2))
a, b, c = torch.randn(64), torch.randn(64), torch.randn(64)
one, two, three = step(a, b, c)
one.sum().backward()
again = step(b, a, c)
)");

TEST(Reduce, KeepsOnlyWhatThePredicateNeeds) {
  const Reduction reduced = reduce(kLarge, has({"unsqueeze_"}));
  EXPECT_EQ(reduced.test_case.source(), R"(import torch

@torch.compile
def step(y):
    y.unsqueeze_(0)

b = torch.ones(2)
step(b)
)");
  EXPECT_FALSE(reduced.ran_out);
}

TEST(Reduce, TakesApartModulesThatOnlyHoldAndCall) {
  const core::Case original = case_of(R"(import torch

class Block(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("running", torch.ones(2))

class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.ones(2))
    def forward(self):
        return self.weight.atan2(block.running)

block = Block()
model = Model()
compiled = torch.compile(model)
compiled()
)");
  const auto needing = [&](const std::string& word) {
    return reduce(original, has({".atan2(", "Parameter(", "compiled()", word})).test_case.source();
  };
  EXPECT_THAT(needing("import"), Not(HasSubstr("class")));
  EXPECT_THAT(needing("import"), HasSubstr("def model():\n    return model_weight.atan2("));
  EXPECT_THAT(needing("register_buffer"), HasSubstr("class Block"));
}

TEST(Reduce, RemovesAStatementThatOnlyKeptANeededValueInUse) {
  const core::Case original = case_of(R"(import torch

@torch.compile
def step(x):
    waves = x.cos()
    if hasattr(waves, "bonus"):
        del waves.bonus

step(torch.ones(2))
)");
  EXPECT_THAT(reduce(original, has({".cos()"})).test_case.source(), Not(HasSubstr("bonus")));
}

TEST(Reduce, TriesAgainWhatALargerProgramNeeded) {
  const auto predicate = [](const core::Case& candidate) {
    return has({"unsqueeze_"})(candidate) &&
           (has({"no_grad"})(candidate) || !has({"dynamic"})(candidate));
  };
  EXPECT_THAT(reduce(kLarge, predicate).test_case.source(), Not(HasSubstr("no_grad")));
}

TEST(Reduce, ThePredicateSeesOnlyValidCandidatesAndEachOnce) {
  std::set<std::string> seen;
  const Reduction reduced = reduce(kLarge, [&](const core::Case& candidate) {
    EXPECT_EQ(validity_of(candidate), Validity::kValid) << candidate.source();
    EXPECT_TRUE(seen.insert(candidate.source()).second) << candidate.source();
    return has({"register_forward_hook", "backward"})(candidate);
  });
  EXPECT_EQ(reduced.calls, static_cast<int>(seen.size()));
  EXPECT_THAT(reduced.test_case.source(), Not(HasSubstr("unsqueeze_")));
}

TEST(Reduce, StopsAtItsBudgetWithTheBestSoFar) {
  const Reduction reduced = reduce(kLarge, has({"unsqueeze_"}), {.most_calls = 3});
  EXPECT_EQ(reduced.calls, 3);
  EXPECT_TRUE(reduced.ran_out);
  EXPECT_THAT(reduced.test_case.source(), HasSubstr("unsqueeze_"));
}

TEST(Reduce, StopsWhenItIsToldTo) {
  int asked = 0;
  const Reduction reduced =
      reduce(kLarge, has({"unsqueeze_"}), {.must_stop = [&] { return ++asked > 2; }});
  EXPECT_EQ(reduced.calls, 2);
  EXPECT_TRUE(reduced.ran_out);
}

TEST(Reduce, LeavesTheOriginalIfNothingCanGo) {
  const Reduction reduced = reduce(kLarge, [](const core::Case&) { return false; });
  EXPECT_EQ(reduced.test_case.source(), kLarge.source());
  EXPECT_FALSE(reduced.ran_out);
}

TEST(Reduce, DropsExpectLinesAndSettingsUnlessTheyAreNeeded) {
  core::Case original = kLarge;
  original.expect = {{"two.dim() == 2"}};
  original.config = {{"needless", "1"}, {"needed", "2"}};
  const core::Case reduced = reduce(original, [](const core::Case& candidate) {
                               return !candidate.expect.empty() && !candidate.config.empty() &&
                                      candidate.config.back().first == "needed";
                             }).test_case;
  EXPECT_EQ(reduced.config.size(), 1U);
  EXPECT_EQ(validity_of(reduced), Validity::kValid);
  EXPECT_THAT(reduced.source(), Not(HasSubstr("Block")));
}

TEST(Reduce, AWrapperBecomesThePlainestThatKeepsItsContract) {
  const std::string source = "import torch\nfrom torch.utils._pytree import tree_leaves\n" +
                             std::string(kWrapperImports) +
                             wrapper_source({"Boxed", WrapperDesign::Second::kOptional, true}) +
                             "out = torch.compile(torch.neg)(Boxed(torch.ones(2), None, 4))\n";
  const std::string reduced = reduce(case_of(source), has({"(Boxed(torch"})).test_case.source();
  EXPECT_THAT(reduced, Not(HasSubstr("extra")));
  EXPECT_THAT(reduced, HasSubstr("return_and_correct_aliasing(func"));
  EXPECT_THAT(reduced,
              HasSubstr("payload.stride(), payload.storage_offset(), dtype=payload.dtype"));
}

TEST(Reduce, AScriptOutsideTheSubsetIsReducedToo) {
  const core::Case script = case_of(R"(import numpy
async def unused():
    await nothing()
match numpy.pi:
    case 3:
        first = 1
        second = 2
def wanted(a):
    noise = numpy.zeros(3)
    return numpy.sinc(a)
result = wanted(2)
)");
  const auto find_statements = [](const std::string& source) {
    std::vector<LineRange> ranges;
    const std::vector<std::string_view> lines = core::split_lines(source);
    for (int line = 1; line <= static_cast<int>(lines.size()); ++line) {
      if (lines[line - 1].starts_with(' ')) {
        ranges.back().last = line;
      } else {
        ranges.push_back({line, line});
      }
    }
    return ranges;
  };
  const Reduction reduced =
      reduce(script, has({"import numpy", "sinc", "result"}), {.find_statements = find_statements});
  EXPECT_THAT(reduced.test_case.source(), Not(testing::ContainsRegex("async|match|noise")));
}

// Calls are what a reduction costs, so their number is held down like the size of the result.
TEST(Reduce, GeneratedProgramsTakeFewCalls) {
  int programs = 0;
  int calls = 0;
  std::size_t lines = 0;
  const Predicate predicate = has({".mul_("});
  for (std::uint64_t index = 0; programs < 5; ++index) {
    const core::Case original = generate({}, index).test_case;
    if (!predicate(original)) continue;
    const Reduction reduced = reduce(original, predicate);
    ++programs;
    calls += reduced.calls;
    lines += core::split_lines(reduced.test_case.source()).size();
  }
  EXPECT_LE(calls, 30 * programs);
  EXPECT_LE(lines, 15U * programs);
}

}  // namespace
}  // namespace lockstep::fuzz
