#include "fuzz/generator/generator.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <regex>
#include <set>

#include "fuzz/validity.h"
#include "language/objects/table.h"

namespace lockstep::fuzz {
namespace {

using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

std::vector<Generated> programs(const Policy& policy, std::uint64_t count) {
  std::vector<Generated> list;
  for (std::uint64_t index = 0; index < count; ++index) list.push_back(generate(policy, index));
  return list;
}

std::multiset<std::string> features_used(const Policy& policy, std::uint64_t count) {
  std::multiset<std::string> used;
  for (const Generated& program : programs(policy, count)) {
    used.insert(program.features.begin(), program.features.end());
  }
  return used;
}

TEST(Generator, ProgramsRunToTheirEndAndCompileSomething) {
  for (const Generated& program : programs({.seed = 7, .features = {"limits"}}, 150)) {
    const std::string source = program.test_case.source();
    EXPECT_EQ(validity_of(program.test_case), Validity::kValid) << source;
    EXPECT_THAT(source, HasSubstr("torch.compile"));
  }
}

// The presets use clang and g++, so this fails if a seed depends on the compiler. A deliberate
// change of the generator, or of what the reference engine accepts, needs a new number here.
TEST(Generator, ASeedMeansTheSameEverywhere) {
  std::string text;
  for (const std::uint64_t seed : {0U, 1U, 2U}) {
    for (const Generated& program : programs({.seed = seed}, 100))
      text += program.test_case.source();
  }
  EXPECT_EQ(language::hash_text(text), 1959743229980104512U);
}

TEST(Generator, ProgramsDifferByIndexAndBySeed) {
  std::set<std::string> sources;
  for (const std::uint64_t seed : {0U, 1U}) {
    for (const Generated& program : programs({.seed = seed}, 25)) {
      sources.insert(program.test_case.source());
    }
  }
  EXPECT_EQ(sources.size(), 50U);
}

// A piece that always fails would be taken back silently.
TEST(Generator, EveryFeatureCanBeWritten) {
  for (const FeatureInfo& feature : all_features()) {
    const Policy policy = {.features = {std::string(feature.name), "autograd.leaf_input",
                                        "subclass.metadata", "setattr.layer", "container.dict",
                                        "setattr.object_argument", "scenario.compiled_module"},
                           .rounding_chance = 0.5};
    bool used = false;
    for (std::uint64_t index = 0; index < 400 && !used; ++index) {
      const Features features = generate(policy, index).features;
      used = std::binary_search(features.begin(), features.end(), feature.name);
    }
    EXPECT_TRUE(used) << feature.name;
  }
}

TEST(Generator, DocumentedLimitsAreOffByDefault) {
  const std::multiset<std::string> used = features_used({.features = {"hooks", "autograd"}}, 100);
  for (const FeatureInfo& feature : all_features()) {
    if (feature.is_limit) EXPECT_THAT(used, Not(Contains(feature.name)));
  }
  EXPECT_THAT(features_used({.features = {"hooks", "limits"}}, 100), Contains("hooks.late"));
}

TEST(Generator, AHookLeftOnALayerThatHasRunIsADocumentedLimit) {
  const auto count_of = [](Features features, const std::string& pattern) {
    const std::vector<Generated> list = programs({.features = std::move(features)}, 200);
    const std::regex wanted(pattern);
    return std::count_if(list.begin(), list.end(), [&](const Generated& program) {
      return std::regex_search(program.test_case.source(), wanted);
    });
  };
  const std::string after_a_call = R"(= (\w+)\(.*\n( .*\n)* +\1\.register_forward)";
  EXPECT_EQ(count_of({"hooks.registered_inside"}, after_a_call), 0);
  EXPECT_GT(count_of({"hooks.registered_inside"}, R"(\n +\w+\.register_forward)"), 0);
  EXPECT_GT(count_of({"hooks.registered_inside", "limits"}, after_a_call), 0);
}

TEST(Generator, AFullGraphHasNoDeliberateBreakInItsHooks) {
  const Policy policy = {.features = {"control.fullgraph", "control.graph_break",
                                      "hooks.compiled_module", "scenario.compiled_module"}};
  int full_graphs = 0;
  for (const Generated& program : programs(policy, 500)) {
    const std::string source = program.test_case.source();
    if (source.find("fullgraph=True") == std::string::npos) continue;
    ++full_graphs;
    EXPECT_THAT(source, Not(HasSubstr("graph_break")));
  }
  EXPECT_GT(full_graphs, 3);
}

TEST(Generator, FeaturesNarrowWhatIsDrawn) {
  const std::multiset<std::string> used =
      features_used({.features = {"memory", "-memory.write"}}, 50);
  EXPECT_THAT(used, Contains("memory.view"));
  EXPECT_THAT(used, Not(Contains("memory.write")));
  EXPECT_THAT(families_of({used.begin(), used.end()}),
              testing::ElementsAre("memory", "scenario", "values"));
}

TEST(Generator, AWeightOfZeroLeavesAFamilyOut) {
  EXPECT_THAT(features_used({.weights = {{"memory", 0}}}, 50),
              Each(Not(testing::StartsWith("memory."))));
}

TEST(Generator, AKnownCauseIsDrawnLessOften) {
  const Features cause = {"memory.view", "memory.write"};
  const auto count_with_cause = [&](const Policy& policy) {
    const std::vector<Generated> list = programs(policy, 60);
    return std::count_if(list.begin(), list.end(), [&](const Generated& program) {
      const Features shown = features_of(program.test_case.source());
      return std::includes(shown.begin(), shown.end(), cause.begin(), cause.end());
    });
  };
  Policy policy = {.features = {"memory"}};
  const auto before = count_with_cause(policy);
  policy.known_causes[cause] = 50;
  EXPECT_GT(before, 15);
  EXPECT_LT(count_with_cause(policy), before / 3);
}

TEST(Generator, AUsersConstructorWrapsInputsAndParameters) {
  std::string text;
  for (const Generated& program : programs({.features = {"setattr"}, .wrap = "my.kit:pack"}, 20)) {
    EXPECT_THAT(program.test_case.source(),
                testing::StartsWith("from my.kit import pack as wrap\n"));
    text += program.test_case.source();
  }
  EXPECT_THAT(text, HasSubstr("batch = wrap(torch.tensor("));
  EXPECT_THAT(text, HasSubstr("torch.nn.Parameter(wrap(torch.tensor("));
  EXPECT_THAT(generate({.wrap = "kit:Packed.from_float"}, 0).test_case.source(),
              HasSubstr("wrap = Packed.from_float\n"));
}

TEST(Generator, RefusesABadPolicy) {
  EXPECT_NO_THROW(check({.features = {"hooks", "-memory.view", "limits"}, .wrap = "a.b:C.d"}));
  EXPECT_THROW(check({.features = {"hook"}}), std::invalid_argument);
  EXPECT_THROW(check({.weights = {{"hooks", -1}}}), std::invalid_argument);
  for (const char* wrap : {"kit", "kit:", ":f", "kit:f; import os", "kit..a:f", "kit:f\n"}) {
    EXPECT_THROW(check({.wrap = wrap}), std::invalid_argument) << wrap;
  }
}

}  // namespace
}  // namespace lockstep::fuzz
