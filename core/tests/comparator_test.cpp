// The arithmetic and the graph algorithm. harness/tests/observation_test.cpp covers every facet on
// real PyTorch objects.

#include "core/compare/comparator.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/tests/observations.h"

namespace lockstep::core {
namespace {

Comparison compare(const Node& baseline, const Node& target, const CompareOptions& options = {}) {
  return compare_runs(holding_x(baseline), holding_x(target), {}, options);
}

bool agree(const Node& baseline, const Node& target, const CompareOptions& options = {}) {
  return compare(baseline, target, options).divergences.empty();
}

TEST(Values, FloatsUseTheDefaultsOfTorchTesting) {
  EXPECT_TRUE(agree(floats({1000}), floats({1000.001F})));
  EXPECT_FALSE(agree(floats({1000}), floats({1000.002F})));
  EXPECT_FALSE(agree(doubles({1}), doubles({1.000001})));
  EXPECT_TRUE(agree(floats({1}), floats({1.05F}), {.tolerance = {.rtol = 0.1}}));
}

TEST(Values, IntegersAndThePlacesOfNanAndInfinityAreExact) {
  const std::int64_t large = std::int64_t{1} << 62;
  const CompareOptions loose{.tolerance = {.rtol = 1, .atol = 1e30}};
  EXPECT_FALSE(agree(tensor_node(1, "int64", std::vector{large}),
                     tensor_node(1, "int64", std::vector{large + 1}), loose));
  EXPECT_TRUE(agree(floats({NAN, INFINITY, 0.0F}), floats({-NAN, INFINITY, -0.0F})));
  EXPECT_FALSE(agree(floats({NAN}), floats({1}), loose));
  EXPECT_FALSE(agree(floats({INFINITY}), floats({3e38F}), loose));
  EXPECT_FALSE(agree(floats({INFINITY}), floats({-INFINITY}), loose));
}

TEST(Values, ALargeTensorShowsItsFirstDifference) {
  std::vector<float> values(100, 1);
  const Node baseline = floats(values);
  values[70] = values[90] = 2.5;
  const Divergence found = compare(baseline, floats(values)).divergences.at(0);
  EXPECT_EQ(
      found.message,
      "x[70] is 1.0 in eager but 2.5 when compiled; 2 of 100 elements differ, the first at [70]");
  EXPECT_EQ(found.values->largest_error, 1.5);
  EXPECT_EQ(found.values->target.at(70 - found.values->first_column), 2.5);
}

TEST(Values, PythonComplexNumbersAreComparedByPart) {
  const auto complex = [](const char* text) { return Node{.type = "complex", .text = text}; };
  EXPECT_TRUE(agree(complex("2j"), complex("(-0+2j)")));
  EXPECT_FALSE(agree(complex("(1+2j)"), complex("(1-2j)")));
}

TEST(Values, TheToleranceScalesDownWithTinyValues) {
  EXPECT_FALSE(agree(floats({7e-28F}), floats({0})));
  EXPECT_TRUE(agree(floats({7e-28F, 1e-34F}), floats({7e-28F, 0})));
}

TEST(Values, PythonFloatsFromFloat32TensorsHaveItsTolerance) {
  const auto number = [](double value) {
    return Node{.type = "float", .text = fmt::format("{}", value)};
  };
  EXPECT_TRUE(agree(number(0.3F), number(std::nextafter(std::nextafter(0.3F, 1.0F), 1.0F))));
  EXPECT_FALSE(agree(number(0.3), number(0.3000002)));
}

TEST(Keys, OfAWrapperAreFreeButWhatTheyHoldIsNot) {
  const auto saved = [](const std::string& key, float value) {
    Observation run = holding_x({.id = 9, .type = "dict", .edges = {{Slot::kKey, key, 2}}});
    run.snapshots[0].nodes.push_back(floats({value}));
    return run;
  };
  const auto against = [&](float value, const CompareOptions& options) {
    return compare_runs(saved("'w'", 1), saved("'_orig_mod.w'", value), {}, options);
  };
  EXPECT_TRUE(against(1, {}).divergences.empty());
  EXPECT_EQ(against(1, {}).tolerated.at(0).rule, "wrapper-keys");
  EXPECT_EQ(against(1, {.strict = true}).divergences.at(0).mismatch.kind, Kind::kKeys);
  EXPECT_EQ(against(2, {}).divergences.at(0).path, "x['w']");
}

TEST(Strides, OfAViewAreFreeButForTheirOrder) {
  Node baseline = floats({1, 2, 3, 4});
  baseline.tensor->shape = {2, 2};
  baseline.tensor->strides = {8, 2};
  baseline.tensor->is_view = true;
  Node target = baseline;
  target.tensor->strides = {2, 1};
  EXPECT_TRUE(agree(baseline, target));
  EXPECT_EQ(compare(baseline, target).tolerated.at(0).rule, "view-strides");
  EXPECT_FALSE(agree(baseline, target, {.strict = true}));
  baseline.tensor->is_view = false;
  EXPECT_FALSE(agree(baseline, target));
  baseline.tensor->is_view = true;
  target.tensor->strides = {1, 2};
  EXPECT_FALSE(agree(baseline, target));
}

TEST(Strides, OfDimensionsOfLengthOneAreNotCompared) {
  Node target = floats({1});
  target.tensor->strides = {{7}};
  EXPECT_TRUE(agree(floats({1}), target, {.strict = true}));
}

/// Lists that hold each other at random, all reachable through a chain.
Observation random_graph(std::mt19937& random, std::uint32_t size) {
  Observation run = holding_x({});
  std::vector<Node>& nodes = run.snapshots[0].nodes;
  nodes.resize(size + 1);
  for (std::uint32_t i = 1; i <= size; ++i) {
    const auto other = static_cast<std::uint32_t>(1 + random() % size);
    nodes[i] = {i, "list", "", {{Slot::kIndex, "0", i % size + 1}, {Slot::kIndex, "1", other}}};
  }
  return run;
}

TEST(Identity, IgnoresHowObjectsAreNumberedAndSeesAnyEdgeMoved) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const auto size = static_cast<std::uint32_t>(2 + random() % 20);
    const Observation baseline = random_graph(random, size);
    Observation target = baseline;
    std::vector<Node>& nodes = target.snapshots[0].nodes;
    for (std::uint32_t i = 1; i <= size; ++i) nodes[i].id = 1000 - i;
    EXPECT_TRUE(compare_runs(baseline, target, {}, {}).divergences.empty());

    Edge& moved = nodes[1 + random() % size].edges[1];
    moved.node = moved.node % size + 1;
    EXPECT_EQ(compare_runs(baseline, target, {}, {}).divergences.at(0).facet, Facet::kIdentity);
  }
}

}  // namespace
}  // namespace lockstep::core
