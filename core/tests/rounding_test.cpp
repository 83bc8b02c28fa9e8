#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "core/compare/values.h"
#include "core/tests/observations.h"

namespace lockstep::core {
namespace {

constexpr double kSingle = 0x1p-23;
constexpr double kBrain = 0x1p-7;

bool is_rounding(const Node& baseline, const Node& target, Node wide, Precision precision = {}) {
  wide.tensor->precision = precision;
  const ValueComparison found = compare_values(*baseline.tensor, *target.tensor, &*wide.tensor, {});
  EXPECT_TRUE(found.difference);
  return found.is_rounding;
}

Node brain_float(float value) {
  const auto bits = static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(value) >> 16);
  return tensor_node(1, "bfloat16", std::vector{bits});
}

Node boolean(bool value) { return tensor_node(1, "bool", std::vector<char>{value ? '\1' : '\0'}); }

TEST(Rounding, IsAnErrorNoWorseThanAFewTimesTheBaselines) {
  EXPECT_TRUE(is_rounding(floats({1.0001F}), floats({0.9997F}), doubles({1})));
  EXPECT_FALSE(is_rounding(floats({1.0001F}), floats({0.999F}), doubles({1})));
  EXPECT_FALSE(is_rounding(floats({1}), floats({1.001F}), doubles({1})));
}

TEST(Rounding, OfAHugeElementExcusesNoSmallOne) {
  EXPECT_FALSE(is_rounding(floats({1e9F, 1}), floats({1e9F, 2}), doubles({1e9 + 30, 1})));
}

TEST(Rounding, ABaselineFarFromTheWideRunProvesNothing) {
  EXPECT_FALSE(is_rounding(floats({-25}), floats({-24}), doubles({0.25}), {kSingle, 1}));
  EXPECT_FALSE(is_rounding(floats({-25}), floats({0.25}), doubles({0.25}), {kSingle, 1}));
}

TEST(Rounding, GrowsWithTheSizeAndNumberOfTerms) {
  const Precision cancelled{kSingle, 5000, 500};
  EXPECT_TRUE(is_rounding(floats({1e-3F}), floats({-2e-3F}), doubles({1e-4}), cancelled));
  EXPECT_FALSE(is_rounding(floats({1e-3F}), floats({1}), doubles({1e-4}), cancelled));
  EXPECT_TRUE(is_rounding(floats({66000}), floats({66001}), doubles({66000}), {kSingle, 600, 4e4}));
  EXPECT_FALSE(is_rounding(floats({66000}), floats({66001}), doubles({66000}), {kSingle, 600, 4}));
}

TEST(Rounding, InHalfPrecisionTheWideAnswerIsLegalAndNoOther) {
  EXPECT_TRUE(is_rounding(brain_float(3), brain_float(2), doubles({2}), {kBrain}));
  EXPECT_FALSE(is_rounding(brain_float(3), brain_float(1), doubles({2}), {kBrain}));
  EXPECT_FALSE(is_rounding(brain_float(0), brain_float(0.699F), doubles({0}), {kBrain}));
  EXPECT_TRUE(is_rounding(boolean(false), boolean(true), boolean(true), {kBrain}));
  EXPECT_FALSE(is_rounding(boolean(false), boolean(true), boolean(false), {kBrain}));
  EXPECT_FALSE(is_rounding(boolean(false), boolean(true), boolean(true), {kSingle}));
}

TEST(Rounding, CoversIndependentErrorsOfOneSizeAndNeverOnePercent) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const auto draw = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
    std::vector<double> truth(20 + random() % 5000);
    std::vector<float> baseline;
    std::vector<float> target;
    for (double& value : truth) {
      value = 100 * draw();
      baseline.push_back(static_cast<float>(value + 3e-4 * draw()));
      target.push_back(static_cast<float>(value + 3e-4 * draw()));
    }
    EXPECT_TRUE(is_rounding(floats(baseline), floats(target), doubles(truth), {kSingle})) << seed;
    target[random() % target.size()] += 1;
    EXPECT_FALSE(is_rounding(floats(baseline), floats(target), doubles(truth), {kSingle})) << seed;
  }
}

}  // namespace
}  // namespace lockstep::core
