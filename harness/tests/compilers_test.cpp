// What a campaign does for a compiler of exported programs.

#include <gmock/gmock.h>

#include <cmath>

#include "core/files.h"
#include "harness/campaign/appetite.h"
#include "harness/campaign/grouping.h"
#include "harness/targets/declaration.h"

namespace lockstep::harness {
namespace {

using testing::ElementsAre;

Reduced wrong_at(const std::string& op, const std::vector<double>& right,
                 const std::vector<double>& got, double rtol = 1.3e-6) {
  core::ValueDifference values{.baseline = right, .target = got};
  for (std::size_t i = 0; i < right.size(); ++i) {
    values.differs.push_back(right[i] != got[i]);
    values.count += right[i] != got[i] ? 1 : 0;
    if (!std::isnan(right[i]))
      values.largest_error = std::max(values.largest_error, std::abs(right[i] - got[i]));
  }
  Reduced reduced;
  core::Result& result = reduced.result;
  result.source = "def operation(x):\n    return x." + op + "()\n";
  result.target.unpromised = {"autograd"};
  result.verdict = core::Verdict::kDiverges;
  result.severity = core::Severity::kSilent;
  result.divergences = {{.values = values, .mismatch = {.rtol = rtol}}};
  result.cause = {.stage = "tvm", .op = "aten." + op + ".default"};
  reduced.hit.signature = signature_of(result, "tvm");
  return reduced;
}

TEST(CommonCause, IsOneFindingAndHidesNoOtherWrongValue) {
  Groups groups;
  const auto add = [&](const Reduced& reduced) { return groups.add(reduced).id; };
  const std::string nan = add(wrong_at("relu", {NAN, 1}, {0, 1}));
  EXPECT_THAT(nan, testing::HasSubstr("dropped-nan"));
  EXPECT_EQ(add(wrong_at("clamp", {NAN}, {-1})), nan);
  EXPECT_NE(groups.explaining(wrong_at("amax", {NAN}, {2}).hit.signature), nullptr);
  EXPECT_NE(add(wrong_at("relu", {NAN, 1}, {0, 2})), nan);

  const std::string single = add(wrong_at("add", {0.1}, {0.1F}, 1e-10));
  EXPECT_EQ(add(wrong_at("mul", {0.3}, {0.3F}, 1e-10)), single);
  EXPECT_NE(add(wrong_at("mul", {0.3, 1}, {0.3F, 1.01}, 1e-10)), single);
}

TEST(CommonCause, TakesInIntegersThatWereNarrowedOrSaturatedAndNoOthers) {
  Groups groups;
  const auto add = [&](const Reduced& reduced) { return groups.add(reduced).id; };
  const std::string narrow = add(wrong_at("flatten", {0x1p32 - 1}, {-1}, 0));
  EXPECT_EQ(add(wrong_at("permute", {-0x1p63}, {0}, 0)), narrow);
  EXPECT_NE(add(wrong_at("permute", {-0x1p63, 1}, {0, 2}, 0)), narrow);
  EXPECT_NE(add(wrong_at("dot", {0x1p40 + 1}, {0x1p40}, 0)), narrow);
  EXPECT_NE(add(wrong_at("exp", {0x1p40}, {0})), narrow);

  const std::string saturated = add(wrong_at("mul", {59}, {255}, 0));
  EXPECT_EQ(add(wrong_at("add", {-4}, {127}, 0)), saturated);
  EXPECT_NE(add(wrong_at("sum", {1000}, {255}, 0)), saturated);
  EXPECT_NE(add(wrong_at("mul", {59, 1}, {255, 2}, 0)), saturated);
}

TEST(CommonCause, TakesInAnotherErrorButNotOneThatIsGainedOrLost) {
  const auto node = [](core::Kind kind, const std::string& stage) {
    const core::Result result{.severity = core::Severity::kCrash,
                              .divergences = {{.mismatch = {kind}}}};
    return signature_of(result, stage).node;
  };
  EXPECT_EQ(node(core::Kind::kErrorClass, "inductor"), "other_error");
  EXPECT_EQ(node(core::Kind::kErrorClass, "eager"), "");
  for (const core::Kind kind :
       {core::Kind::kErrorGained, core::Kind::kErrorLost, core::Kind::kDeath})
    EXPECT_EQ(node(kind, "inductor"), "");
}

class AppetiteTest : public testing::Test {
 protected:
  void learn(const std::string& op, const std::string& dtype, bool was_compiled) {
    const std::string text = "def operation(x):\n    return torch." + op +
                             "(x)\nx = torch.ones(1, dtype=torch." + dtype + ")\n";
    appetite.learn({{.program = {text}}, {"operator.call"}}, was_compiled);
  }

  Appetite appetite;
};

TEST_F(AppetiteTest, KeepsToWhatWasTakenWhileTooLittleCompilesAndStillExplores) {
  for (const char* op :
       {"add", "sub", "mul", "div", "sin", "cos", "tan", "exp", "log", "abs", "neg", "erf"}) {
    learn(op, "float32", true);
  }
  learn("svd", "float32", false);
  EXPECT_THAT(appetite.diet().familiar, testing::IsEmpty());
  for (int i = 0; i < 10; ++i) learn("svd", "float32", false);
  EXPECT_THAT(appetite.diet().familiar,
              testing::AllOf(testing::SizeIs(12), testing::Not(testing::Contains("operator.svd"))));
  learn("svd", "float32", false);  // the 24th, whatever numbers a shard gives them
  EXPECT_THAT(appetite.diet().familiar, testing::IsEmpty());
}

TEST_F(AppetiteTest, SteersAwayFromWhatIsRefusedAndFromNothingElse) {
  learn("svd", "float32", false);
  for (int i = 0; i < 20; ++i) learn("add", "float32", true);
  for (int i = 0; i < 3; ++i) learn("sub", "complex64", false);
  const auto rare = testing::AllOf(testing::Gt(0), testing::Lt(0.1));
  EXPECT_THAT(appetite.diet().shares,
              ElementsAre(testing::Pair("operator.sub", rare), testing::Pair("operator.svd", rare),
                          testing::Pair("torch.complex64", rare)));
}

TEST(Declaration, GivesTheStagesAndRefusesAMisspeltName) {
  EXPECT_THAT(declaration_of("tvm").stages, ElementsAre("export", "tvm"));
  EXPECT_THAT(declaration_of("torch:tvm").stages,
              ElementsAre("eager", "aot_eager", "aot_autograd", "tvm"));
  EXPECT_THAT(declaration_of("adapter:a.b:C").stages, ElementsAre("export", "adapter:a.b:C"));
  EXPECT_THROW(declaration_of("adapter:a.b"), core::InputError);
  EXPECT_THROW(declaration_of("onnx"), core::InputError);
}

}  // namespace
}  // namespace lockstep::harness
