#include "harness/targets/whole_tensors.h"

#include <gmock/gmock.h>

#include "fuzz/generator/generator.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {
namespace {

using core::Verdict;
using testing::HasSubstr;

core::Result judge(const core::Case& program) {
  const TargetOptions options = {.targets = {"reference"}, .against = "whole"};
  const Pair pair = TargetPool(options, {}).start(plan_pairs(options)[0]);
  return core::judge(program, *pair.baseline, *pair.target);
}

core::Result judge(const std::string& body) {
  return judge({.ranks = 2,
                .program = {"import torch\n"
                            "from torch.distributed.tensor import Replicate, Shard\n"
                            "from torch.distributed.tensor import distribute_tensor, DeviceMesh\n"
                            "mesh = DeviceMesh(DEVICE, [0, 1])\n"
                            "x = distribute_tensor(torch.ones(3, 2), mesh, [Shard(0)])\n" +
                            body}});
}

// Without writes: the test below shows what DTensor does with some of those.
TEST(WholeTensors, GeneratedProgramsComputeWhatWholeTensorsDo) {
  const fuzz::Policy policy = {.features = {"dtensor", "-dtensor.write"}, .ranks = {2, 3, 4, 8}};
  int compared = 0;
  for (std::uint64_t index = 0; index < 30; ++index) {
    const core::Result result = judge(fuzz::generate(policy, index).test_case);
    EXPECT_THAT(result.verdict, testing::AnyOf(Verdict::kConforms, Verdict::kUnsupported))
        << result.source << result.reason;
    compared += result.verdict == Verdict::kConforms ? 1 : 0;
  }
  EXPECT_GE(compared, 12);
}

// As in PyTorch, the row is gathered into new memory first.
TEST(WholeTensors, FindsThatAWriteToARowOfAShardedTensorIsLost) {
  const core::Result result = judge("x[0].add_(1)");
  ASSERT_EQ(result.verdict, Verdict::kDiverges) << result.reason;
  EXPECT_EQ(result.divergences[0].path, "gathered_tensors['x']");
  EXPECT_EQ(result.divergences[0].facet, core::Facet::kValue);
  EXPECT_EQ(judge("x[:, 0].add_(1)").verdict, Verdict::kConforms);
}

TEST(WholeTensors, ComparesGradients) {
  const core::Result result =
      judge("w = torch.nn.Parameter(x)\n(w * w.sum().item()).sum().backward()");
  ASSERT_EQ(result.verdict, Verdict::kDiverges) << result.reason;
  EXPECT_EQ(result.divergences[0].path, "gathered_tensors['w.grad']");
}

TEST(WholeTensors, ASubclassOfParameterCountsOnBothSides) {
  EXPECT_EQ(judge("class Own(torch.nn.Parameter): pass\nw = Own(x)").verdict, Verdict::kConforms);
}

TEST(WholeTensors, DeclinesAProgramThatCanTellTheDifference) {
  for (const auto& [body, why] :
       {std::pair{"y = x.to_local()", "`to_local` has no meaning"},
        {"x.redistribute(mesh, [Replicate()]).add_(1)", "whether a redistribution copies"}}) {
    const core::Result result = judge(body);
    EXPECT_EQ(result.verdict, Verdict::kUnsupported);
    EXPECT_THAT(result.reason, HasSubstr(why));
  }
  EXPECT_THAT(judge(core::Case{.program = {"x = 1"}}).reason, HasSubstr("without `ranks`"));
}

TEST(WholeTensors, AnErrorOnWholeTensorsKeepsItsLine) {
  const core::Result result = judge("\n\nx.view(7)\ny = 1");
  EXPECT_EQ(result.verdict, Verdict::kInvalid);
  EXPECT_THAT(result.reason, HasSubstr(":8: "));
}

}  // namespace
}  // namespace lockstep::harness
