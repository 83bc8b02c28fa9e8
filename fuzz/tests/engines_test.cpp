// The generator, mutators and kept corpus against the two engines.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "compiled_engine/engine.h"
#include "core/case_file.h"
#include "core/files.h"
#include "core/text.h"
#include "fuzz/generator/generator.h"
#include "fuzz/libfuzzer/case_file_check.h"
#include "fuzz/libfuzzer/differential_check.h"
#include "fuzz/mutators/mutate.h"
#include "fuzz/reducer/reduce.h"

namespace lockstep::fuzz {
namespace {

/// Our compiler has none of PyTorch's documented limits.
const Policy kEverything = {.features = {"limits"}};

std::vector<std::string> corpus(const std::string& target) {
  std::vector<std::string> inputs;
  for (const auto& file : std::filesystem::directory_iterator("fuzz/corpus/" + target)) {
    std::ifstream bytes(file.path(), std::ios::binary);
    inputs.emplace_back(std::istreambuf_iterator<char>(bytes), std::istreambuf_iterator<char>());
  }
  EXPECT_GE(inputs.size(), 5U);
  return inputs;
}

TEST(Engines, AgreeOnGeneratedProgramsAndTheirMutants) {
  DifferentialCheck check;
  for (std::uint64_t index = 0; index < 60; ++index) {
    const core::Case program = generate(kEverything, index).test_case;
    const core::Result result = check.judge(program);
    EXPECT_EQ(result.verdict, core::Verdict::kConforms) << complaint_about(result) << result.reason;
    EXPECT_EQ(complaint_about(check.judge(mutate({program}, index).value_or(program))), "");
  }
}

TEST(Engines, GeneratedProgramsMeanTheSameOnTheLazyDevice) {
  DifferentialCheck check("", true);
  const Policy policy = {.features = {"limits"}, .weights = {{"device", 2}}};
  for (std::uint64_t index = 0; index < 60; ++index) {
    const core::Result result = check.judge(generate(policy, index).test_case);
    EXPECT_EQ(result.verdict, core::Verdict::kConforms) << complaint_about(result) << result.reason;
  }
}

TEST(Engines, NineInTenProgramsWithoutADeliberateBreakHaveNone) {
  constexpr int kPrograms = 200;
  const Policy policy = {
      .features = {"-control.graph_break", "-control.branch_on_data", "-control.disable"}};
  DifferentialCheck check;
  int unbroken = 0;
  for (int index = 0; index < kPrograms; ++index) {
    const core::CompileCounts counts = check.judge(generate(policy, index).test_case).counts;
    unbroken += counts.graphs > 0 && counts.breaks == 0 ? 1 : 0;
  }
  EXPECT_GE(unbroken, kPrograms * 9 / 10);
}

/// Of the programs of a family that take a backward pass through a subclass or a DTensor, the
/// share in which every node that a compiled call made runs in a graph.
double share_with_compiled_backward(const std::string& family, int programs) {
  const Policy policy = {.features = {"limits"}, .weights = {{family, 25}, {"autograd", 3}}};
  const auto target = compiled::make_target();
  int compiled = 0;
  for (std::uint64_t index = 0, seen = 0; std::cmp_less(seen, programs); ++index) {
    const core::Case program = generate(policy, index).test_case;
    const std::string source = program.source();
    const bool has_subclass = program.ranks > 0 || source.find("__torch_dispatch__") != source.npos;
    if (!has_subclass || source.find("backward(") == source.npos) continue;
    std::string text;
    for (const core::Observation& rank : target->run({.source = source,
                                                      .ranks = program.ranks,
                                                      .watch = core::Watch::end_only(),
                                                      .keep_graphs = true})) {
      text += core::join(rank.graphs, "");
    }
    const bool is_eager = text.find("runs eagerly") != text.npos;
    if (!is_eager && text.find("\npasses on ") == text.npos) continue;
    ++seen;
    compiled += is_eager ? 0 : 1;
  }
  testing::Test::RecordProperty(family, compiled);
  return static_cast<double>(compiled) / programs;
}

TEST(Engines, NineInTenBackwardPassesThroughASubclassRunNoNodeEagerly) {
  EXPECT_GE(share_with_compiled_backward("subclass", 100), 0.9);
  EXPECT_GE(share_with_compiled_backward("dtensor", 100), 0.9);
}

TEST(Inputs, HaveTheRanksOfTheirMeshesAndMostBlindEditsStayValid) {
  const Policy policy = {.weights = {{"dtensor", 8}}, .ranks = {1, 2, 4, 6}};
  DifferentialCheck check;
  std::string donor;
  int valid = 0;
  for (std::uint64_t index = 0; index < 40; ++index) {
    const core::Case program = generate(policy, index).test_case;
    EXPECT_EQ(case_of_input(program.source()).ranks, program.ranks);
    const std::string edited = index % 2 == 0 ? edit_blindly(program.source(), index)
                                              : splice_blindly(program.source(), donor, index);
    const core::Result result = check.judge(case_of_input(edited));
    EXPECT_EQ(complaint_about(result), "");
    valid += edited != program.source() && result.counts.graphs > 0 ? 1 : 0;
    donor = program.source();
  }
  EXPECT_GT(valid, 20);
}

TEST(Inputs, MayBreakTheSubclassContractButAFaultInLoweringIsStillSeen) {
  const core::Case broken =
      case_of_input(core::read_text("docs/examples/my_subclass.py", core::kMostCaseBytes) +
                    "y = torch.compile(lambda x: x * 2)(Sealed(torch.ones(2), 'secret'))\n");
  EXPECT_TRUE(breaks_subclass_contract(DifferentialCheck().judge(broken)));

  DifferentialCheck faulty("parts-out-of-order");
  int seen = 0;
  for (std::uint64_t index = 0; index < 300 && seen == 0; ++index) {
    const core::Result result = faulty.judge(generate({.features = {"subclass"}}, index).test_case);
    seen += result.verdict == core::Verdict::kDiverges && !breaks_subclass_contract(result) ? 1 : 0;
  }
  EXPECT_EQ(seen, 1);
}

TEST(Inputs, MayReshapeAGradientInAHook) {
  const core::Result result = DifferentialCheck().judge(case_of_input(R"(import torch
weight = torch.ones(4, requires_grad=True)
weight.register_hook(lambda grad: grad * 2)
weight.register_hook(lambda grad: grad.unsqueeze_(0) * 5)
weight.register_hook(lambda grad: grad * 2)
(weight * 2).sum().backward()
)"));
  EXPECT_EQ(result.verdict, core::Verdict::kInvalid);
  EXPECT_NE(result.reason.find("cannot be broadcast"), std::string::npos) << result.reason;
}

TEST(Corpus, ProgramsConform) {
  DifferentialCheck check;
  for (const std::string& source : corpus("differential")) {
    const core::Result result = check.judge(case_of_input(source));
    EXPECT_EQ(result.verdict, core::Verdict::kConforms) << complaint_about(result) << result.reason;
  }
}

TEST(Corpus, CaseFilesLoadOrAreRefused) {
  for (const std::string& yaml : corpus("case_loader")) EXPECT_EQ(check_case_file(yaml), "");
}

#ifndef __SANITIZE_ADDRESS__  // thousands of programs would take minutes there
TEST(PlantedFaults, AreAllFoundAndReducedFromNoSeeds) {
  constexpr std::uint64_t kMostPrograms = 10'000;
  std::vector<core::Case> programs;
  for (const compiled::FaultInfo& fault : compiled::all_faults()) {
    DifferentialCheck check{std::string(fault.name)};
    const bool on_lazy = needs_lazy_device(fault.fault);
    DifferentialCheck faultless("", on_lazy);
    // As in a campaign, reduction must not end in a program that itself tells devices apart.
    const Predicate diverges = [&](const core::Case& program) {
      return check.judge(program).verdict == core::Verdict::kDiverges &&
             (!on_lazy || complaint_about(faultless.judge(program)).empty());
    };
    std::uint64_t index = 0;
    for (; index < kMostPrograms; ++index) {
      if (index == programs.size()) programs.push_back(generate(kEverything, index).test_case);
      if (diverges(programs[index])) break;
    }
    EXPECT_LT(index, kMostPrograms) << fault.name;
    if (index == kMostPrograms) continue;
    const core::Case reduced = reduce(programs[index], diverges).test_case;
    RecordProperty(std::string(fault.name), static_cast<int>(index + 1));
    EXPECT_LE(core::split_lines(reduced.source()).size(), 45U) << reduced.source();
    // The fault is to blame, and not a real bug.
    EXPECT_EQ(complaint_about(faultless.judge(reduced)), "") << fault.name;
  }
}
#endif

}  // namespace
}  // namespace lockstep::fuzz
