#include "harness/locate/graph_search.h"

#include <gtest/gtest.h>

#include <random>

namespace lockstep::harness {
namespace {

constexpr int kNodes = 2000;

TEST(Bisect, FindsTheFirstWrongNodeInTensOfCompiles) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int first = static_cast<int>(random() % kNodes);
    const int second = first + static_cast<int>(random() % (kNodes - first));
    int compiles = 0;
    const NodeRange found = bisect({0, kNodes}, [&](NodeRange piece) {
      ++compiles;
      const auto holds = [&](int node) { return piece.first <= node && node < piece.last; };
      return holds(first) || holds(second);
    });
    EXPECT_EQ(found, (NodeRange{first, first + 1}));
    EXPECT_LE(compiles, 22);
  }
}

TEST(Bisect, FindsJustTheGroupThatIsWrongTogether) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const int first = static_cast<int>(random() % (kNodes - 40));
    const NodeRange group{first, first + 2 + static_cast<int>(random() % 30)};
    int compiles = 0;
    const NodeRange found = bisect({0, kNodes}, [&](NodeRange piece) {
      ++compiles;
      return piece.first <= group.first && group.last <= piece.last;
    });
    EXPECT_EQ(found, group);
    EXPECT_LE(compiles, 30);
  }
}

}  // namespace
}  // namespace lockstep::harness
