#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reference_engine/target.h"

namespace lockstep::reference {
namespace {

using core::Ending;
using testing::HasSubstr;

std::vector<core::Observation> run(int ranks, const std::string& body,
                                   std::vector<std::string> expect = {}) {
  const std::string imports =
      "import torch\n"
      "import torch.distributed as dist\n"
      "from torch.distributed.tensor import Shard, distribute_tensor, init_device_mesh\n"
      "rank = dist.get_rank()\n";
  return make_target()->run(
      {.source = imports + body, .expect = std::move(expect), .ranks = ranks});
}

TEST(Ranks, EightRanksShareAProductOnATwoDimensionalMesh) {
  const auto ranks = run(8,
                         "mesh = init_device_mesh(DEVICE, (2, 4))\n"
                         "whole = torch.arange(35.0).reshape(5, 7)\n"
                         "spread = distribute_tensor(whole, mesh, [Shard(0), Shard(1)])\n",
                         {"torch.equal((spread @ spread.t()).full_tensor(), whole @ whole.t())",
                          "spread.to_local().shape == (3 - rank // 4, 1 if rank % 4 == 3 else 2)"});
  ASSERT_EQ(ranks.size(), 8);
  for (const core::Observation& rank : ranks) {
    ASSERT_EQ(rank.ending, Ending::kCompleted) << rank.failure.message;
    for (const core::ExpectOutcome& outcome : rank.expects) EXPECT_TRUE(outcome.holds);
  }
}

TEST(Ranks, CollectivesThatDifferAreNamed) {
  for (const core::Observation& rank : run(2, "dist.all_reduce(torch.ones(rank + 1))")) {
    EXPECT_EQ(rank.ending, Ending::kCrashed);
    EXPECT_EQ(rank.failure.line, 5);
    EXPECT_THAT(rank.failure.message, HasSubstr("rank 0 waits in all_reduce(sum) of float32[1]; "
                                                "rank 1 waits in all_reduce(sum) of float32[2]"));
  }
}

TEST(Ranks, ACollectiveThatOneRankSkipsIsAMismatch) {
  const auto ranks = run(2, "if rank == 1:\n    dist.barrier()");
  EXPECT_EQ(ranks[0].ending, Ending::kCompleted);
  EXPECT_EQ(ranks[1].ending, Ending::kCrashed);
  EXPECT_THAT(ranks[1].failure.message, HasSubstr("rank 0 has ended; rank 1 waits in barrier"));
}

TEST(Ranks, ThoseWhoWaitForAFailedRankAreAbandoned) {
  const auto ranks = run(3, "assert rank != 1\ndist.barrier()");
  EXPECT_EQ(ranks[0].ending, Ending::kAbandoned);
  EXPECT_EQ(ranks[1].ending, Ending::kRaised);
  EXPECT_EQ(ranks[2].ending, Ending::kAbandoned);
}

TEST(Ranks, AnOperatorWithoutAShardingRuleIsRefused) {
  const auto ranks =
      run(2, "distribute_tensor(torch.ones(4), init_device_mesh(DEVICE, (2,)), [Shard(0)]).sort()");
  EXPECT_EQ(ranks[0].ending, Ending::kUnsupported);
  EXPECT_THAT(ranks[0].failure.message, HasSubstr("on a DTensor"));
}

TEST(Ranks, ACaseWithoutRanksHasNoProcessGroup) {
  EXPECT_EQ(run(0, "")[0].ending, Ending::kUnsupported);
}

}  // namespace
}  // namespace lockstep::reference
