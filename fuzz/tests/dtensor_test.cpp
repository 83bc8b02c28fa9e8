// Programs with ranks: generated, checked for validity, rewritten and reduced.

#include <gmock/gmock.h>

#include <set>

#include "fuzz/generator/generator.h"
#include "fuzz/libfuzzer/differential_check.h"
#include "fuzz/reducer/reduce.h"
#include "fuzz/syntax/layout.h"
#include "fuzz/syntax/undistribute.h"
#include "fuzz/validity.h"

namespace lockstep::fuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kImports =
    "import torch\n"
    "from torch.distributed.tensor import DTensor, Replicate, Shard\n"
    "from torch.distributed.tensor import distribute_tensor, init_device_mesh\n";

core::Case on_a_grid(const std::string& body) {
  return {.ranks = 4,
          .program = {kImports + "mesh = init_device_mesh(DEVICE, (2, 2))\n" +
                      "x = distribute_tensor(torch.ones(4, 4), mesh, [Replicate(), Shard(1)])\n" +
                      body}};
}

TEST(DTensorPrograms, TheEnginesAgreeOnEveryNumberOfRanks) {
  const Policy policy = {.weights = {{"dtensor", 100}}, .ranks = {1, 2, 3, 4, 5, 6, 7, 8}};
  DifferentialCheck check;
  std::set<int> ranks;
  for (std::uint64_t index = 0; index < 40; ++index) {
    const core::Case program = generate(policy, index).test_case;
    ranks.insert(program.ranks);
    const core::Result result = check.judge(program);
    EXPECT_EQ(result.verdict, core::Verdict::kConforms) << complaint_about(result) << result.reason;
  }
  EXPECT_THAT(ranks, testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

TEST(DTensorPrograms, AreAFewOfTheDefaultOnesAndLeaveTheRestAlone) {
  int with_ranks = 0;
  for (std::uint64_t index = 0; index < 100; ++index) {
    const core::Case program = generate({}, index).test_case;
    const core::Case plain = generate({.features = {"-dtensor"}}, index).test_case;
    EXPECT_EQ(plain.ranks, 0);
    EXPECT_EQ(program.source() == plain.source(), program.ranks == 0);
    with_ranks += program.ranks == 2 ? 1 : 0;
  }
  EXPECT_THAT(with_ranks, testing::AllOf(testing::Ge(1), testing::Le(10)));
}

TEST(DTensorPrograms, ABadPolicyIsRefused) {
  EXPECT_THROW(check({.ranks = {2, 9}}), std::invalid_argument);
  EXPECT_THROW(check({.ranks = {0}}), std::invalid_argument);
  EXPECT_THROW(check({.features = {"dtensor.grid"}, .wrap = "kit:pack"}), std::invalid_argument);
}

TEST(DTensorPrograms, AreValidOnlyIfEveryRankIs) {
  EXPECT_EQ(validity_of(on_a_grid("x.full_tensor()")), Validity::kValid);
  EXPECT_EQ(validity_of(on_a_grid("assert mesh.get_rank() < 3\nx.full_tensor()")),
            Validity::kInvalid);
  EXPECT_EQ(validity_of(on_a_grid("if mesh.get_rank() == 3: x.full_tensor()")), Validity::kInvalid);
  EXPECT_EQ(validity_of(on_a_grid("if mesh.get_rank() == 3: import numpy\nx.full_tensor()")),
            Validity::kUnknown);
}

TEST(Undistribute, LeavesWholeTensors) {
  Node program =
      *try_parse(on_a_grid("y = x.redistribute(mesh, [Shard(0), Shard(0)]) * 2\n"
                           "z = DTensor.from_local(y.full_tensor(), mesh, [Replicate()])")
                     .source());
  EXPECT_EQ(undistribute(program), std::nullopt);
  EXPECT_THAT(lay_out(program), testing::EndsWith("x = torch.ones(4, 4)\ny = x * 2\nz = y\n"));
}

TEST(Undistribute, NamesWhatDependsOnRanks) {
  for (const auto& [body, word] : {std::pair{"y = x.to_local()", "to_local"},
                                   {"y = x * mesh.size()", "mesh"},
                                   {"y = x.placements[0].is_shard()", "placements"},
                                   {"y = DTensor.from_local(x, None, [Shard(0)])", "DTensor"},
                                   {"y = x + torch.distributed.get_rank()", "distributed"}}) {
    Node program = *try_parse(on_a_grid(body).source());
    EXPECT_EQ(undistribute(program), word) << body;
  }
}

TEST(ReduceRanks, DropsRanksThatPlayNoPart) {
  const Predicate has_cos = [](const core::Case& candidate) {
    return candidate.source().find(".cos()") != std::string::npos;
  };
  const core::Case reduced = reduce(on_a_grid("y = x.cos().to_local()"), has_cos).test_case;
  EXPECT_EQ(reduced.ranks, 0);
  EXPECT_THAT(reduced.source(), Not(HasSubstr("distributed")));
}

TEST(ReduceRanks, KeepsTheOneAxisThatMatters) {
  const Predicate is_cut = [](core::Case candidate) {
    candidate.expect = {{"x.to_local().numel() < x.numel()"}};
    return validity_of(candidate) == Validity::kValid;
  };
  const core::Case reduced = reduce(on_a_grid(""), is_cut).test_case;
  EXPECT_EQ(reduced.ranks, 2);
  EXPECT_THAT(reduced.source(), testing::AllOf(HasSubstr("(2,)"), HasSubstr("[Shard(1)]")));
}

}  // namespace
}  // namespace lockstep::fuzz
