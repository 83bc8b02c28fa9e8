#include "fuzz/features.h"

#include <gmock/gmock.h>

#include <set>

#include "fuzz/generator/generator.h"
#include "fuzz/generator/wrapper_source.h"

namespace lockstep::fuzz {
namespace {

using testing::ElementsAre;

std::string compiled(const std::string& statement) {
  return "import torch\n@torch.compile\ndef f(x):\n    " + statement + "\nf(torch.ones(2))\n";
}

TEST(Features, SpellingsOfOneThingShareAFeature) {
  for (const char* write : {"x.add_(1)", "x *= 2", "x[0] = 3", "x.copy_(x * 2)"}) {
    EXPECT_THAT(features_of(compiled(write)), ElementsAre("memory.write")) << write;
  }
  for (const char* view : {"return x[1:]", "return x.view(-1)", "return x.T"}) {
    EXPECT_THAT(features_of(compiled(view)), ElementsAre("memory.view")) << view;
  }
}

TEST(Features, ArithmeticAndNamesLeaveNoMark) {
  EXPECT_THAT(features_of(compiled("out = grad = x * 2 + x.sum()")), ElementsAre());
}

TEST(Features, PlaceAndNumberOfCallsCount) {
  EXPECT_THAT(features_of(compiled("return x") + "y = f(torch.ones(3))\ny.add_(1)\n"),
              ElementsAre("scenario.repeat", "scenario.write_to_result"));
  EXPECT_THAT(features_of(compiled("class Local: pass")), ElementsAre("classes.closure_class"));
  EXPECT_THAT(features_of(compiled("x.data = x * 2")), ElementsAre("memory.data_assignment"));
}

TEST(Features, AWrappersOwnMethodsAreOneFeature) {
  EXPECT_THAT(features_of(wrapper_source({.name = "Boxed", .has_metadata = true})),
              ElementsAre("subclass.wrapper"));
}

TEST(Features, UnreadableTextHasNone) { EXPECT_THAT(features_of("def ("), ElementsAre()); }

TEST(Features, AllAreInTheCatalogueOnce) {
  std::set<std::string> names;
  for (const FeatureInfo& feature : all_features()) {
    EXPECT_TRUE(names.emplace(feature.name).second) << feature.name;
  }
  for (std::uint64_t index = 0; index < 100; ++index) {
    const Policy policy = {.features = {"limits"}, .family_chance = 1};
    EXPECT_THAT(features_of(generate(policy, index).test_case.source()),
                testing::IsSubsetOf(names));
  }
}

}  // namespace
}  // namespace lockstep::fuzz
