#include <gmock/gmock.h>

#include "core/case_file.h"
#include "core/files.h"
#include "core/judge.h"
#include "core/tests/temporary_folder.h"
#include "harness/campaign/ledger.h"
#include "harness/campaign/merge.h"
#include "reference_engine/target.h"
#include "reports/json.h"

namespace lockstep::harness {
namespace {

using core::Severity;
using testing::HasSubstr;

constexpr std::int64_t kNoLimit = 1000;

Hit hit_with(std::int64_t program, fuzz::Features features,
             const std::string& effect = "silent value", Severity severity = Severity::kSilent) {
  return {.program = program,
          .signature = {severity, effect, "eager", std::move(features)},
          .case_yaml = core::to_yaml({.program = {"x = 1\n"}})};
}

Reduced reduced_from(const Hit& hit, const std::string& source = "x = 1\n") {
  return {.hit = hit,
          .result = {
              .source = source,
              .verdict = core::Verdict::kDiverges,
              .severity = hit.signature.severity,
              .divergences = {{.source_line = 1, .source_end_line = 1, .message = "x differs"}}}};
}

TEST(Groups, KeepTheirNameAndShowTheirSmallestMember) {
  Groups groups;
  const std::string id =
      groups.add(reduced_from(hit_with(1, {"memory.view", "memory.write"}), "longer = 1\n")).id;
  const Group& group = groups.add(reduced_from(hit_with(2, {"memory.view", "memory.write"})));
  EXPECT_EQ(group.id, id);
  EXPECT_THAT(id, testing::StartsWith("value-view-write-"));
  EXPECT_EQ(group.smallest.hit.program, 2);
  EXPECT_EQ(group.count, 2);
}

TEST(Groups, WithoutACauseJoinOnlyWhatLooksTheSameAtOneStage) {
  Groups groups;
  groups.add(reduced_from(hit_with(1, {"memory.set"})));
  groups.add(reduced_from(hit_with(2, {"hooks.forward", "memory.set"})));
  Hit later_stage = hit_with(3, {"memory.set"});
  later_stage.signature.stage = "inductor";
  groups.add(reduced_from(later_stage));
  EXPECT_EQ(groups.all().size(), 3U);
}

TEST(Groups, GoByTheWrongOperatorWhereThatIsKnown) {
  Groups groups;
  const auto add = [&](fuzz::Features features, const std::string& node) {
    Hit hit = hit_with(1, std::move(features));
    hit.signature.node = node;
    return groups.add(reduced_from(hit)).id;
  };
  const std::string gelu = add({"memory.set"}, "aten.gelu.default");
  EXPECT_NE(add({"memory.set"}, "aten.tanh.default"), gelu);
  EXPECT_EQ(add({"hooks.forward"}, "aten.gelu.default"), gelu);
  EXPECT_THAT(gelu, testing::MatchesRegex("value-gelu-[0-9a-f]{6}"));
}

TEST(Groups, GoByTheCompilersFunctionThatRaised) {
  Groups groups;
  const auto add = [&](const std::string& source, const std::string& file) {
    Reduced reduced = reduced_from(hit_with(1, {}, "", Severity::kCrash), source);
    core::Divergence& error = reduced.result.divergences[0];
    error.facet = core::Facet::kError;
    error.mismatch = {.kind = core::Kind::kErrorGained, .target = {.text = "KeyError: no entry"}};
    error.trace = "  File \"" + file +
                  "\", line 4, in lookup\n    return table[key]\n"
                  "  File \"torch/_ops.py\", line 9, in __call__\nKeyError: no entry";
    reduced.hit.signature = signature_of(reduced.result, "aot_eager");
    return groups.add(reduced).id;
  };
  const std::string guards = add("x.set_(y)\n", "torch/_dynamo/guards.py");
  EXPECT_EQ(add("del x.weight\n", "torch/_dynamo/guards.py"), guards);
  EXPECT_EQ(add("x.set_(y)\n", "torch/_dynamo/codegen.py"), guards + "-2");
  // The same words from eager's code are the consequence of any fault.
  EXPECT_NE(add("x.resize_(1)\n", "torch/autograd/graph.py"),
            add("del x.weight\n", "torch/autograd/graph.py"));
}

TEST(Groups, GoByTheCompilersLinesAndKeepALookAlikeApart) {
  Groups groups;
  const auto add = [&](const std::string& feature, int first, int last) {
    Hit hit = hit_with(1, {feature});
    for (int line = first; line < last; ++line) hit.signature.lines.push_back(line);
    return groups.add(reduced_from(hit)).id;
  };
  const std::string first = add("memory.set", 0, 5000);
  EXPECT_EQ(add("hooks.forward", 50, 5050), first);
  EXPECT_NE(add("memory.set", 100, 5100), first) << "it is like a member, but not like the first";
  EXPECT_NE(add("memory.set", 0, 8000), first) << "it needs much more of the compiler";
}

TEST(Groups, GoByASharedSuspectOnlyWithTheSameEffect) {
  Groups groups;
  std::uint32_t line = 0;
  const auto add = [&](const std::string& effect, std::vector<std::string> suspects) {
    Hit hit = hit_with(1, {}, effect);
    hit.signature.lines = {++line};
    hit.signature.suspects = std::move(suspects);
    return groups.add(reduced_from(hit)).id;
  };
  const std::string first = add("silent identity", {"merge", "wrap"});
  EXPECT_EQ(add("silent identity", {"handle", "merge"}), first);
  EXPECT_NE(add("silent identity", {"guard", "wrap"}), first);
  EXPECT_NE(add("silent alias", {"merge"}), first);
  const std::string value = add("silent value", {"merge"});
  EXPECT_NE(add("silent value", {"merge"}), value);
}

TEST(Groups, InTheFrontEndGoByTheOneOperatorBesideWrites) {
  const auto node = [](std::vector<std::string> group) {
    core::Result result = reduced_from(hit_with(1, {})).result;
    result.cause = core::Cause{.group = std::move(group)};
    return signature_of(result, "aot_eager").node;
  };
  EXPECT_EQ(node({"torch.nn.functional.dropout", "Tensor.add_"}), "torch.nn.functional.dropout");
  EXPECT_EQ(node({"operator.getitem", "Tensor.add_"}), "");
  EXPECT_EQ(node({"Tensor.unfold", "Tensor.flip"}), "");
}

TEST(Groups, KeepARealGradientApartFromZerosForNone) {
  const auto node = [](const std::string& gradient) {
    const core::Case program{.program = {"import torch\nx = torch.ones(2, requires_grad=True)\n"
                                         "if DEVICE != 'cpu': x.grad = torch." +
                                         gradient + "(2)\n"}};
    const auto lazy = reference::make_target("reference", {}, {reference::Device::kLazy});
    return signature_of(core::judge(program, *reference::make_target(), *lazy), "aot_eager").node;
  };
  EXPECT_EQ(node("zeros"), "zeros_for_none");
  EXPECT_EQ(node("ones"), "");
}

TEST(Groups, ShowASilentMemberBeforeASmallerError) {
  Groups groups;
  for (Hit hit : {hit_with(1, {}, "crash error", Severity::kCrash), hit_with(2, {"memory.set"})}) {
    hit.signature.step = "journal: cells";
    groups.add(reduced_from(hit, std::string(hit.program, '\n')));
  }
  ASSERT_EQ(groups.all().size(), 1U);
  EXPECT_EQ(groups.all()[0].smallest.hit.program, 2);
}

/// Format 1 had put the first two programs in one finding, by rules that are gone.
TEST(Ledger, KeepsTheFindingsOfFormat1) {
  for (const bool is_summary_late : {false, true}) {
    const core::TemporaryFolder folder;
    reports::CampaignSummary summary;
    {
      Ledger ledger(folder.path(), "origin");
      ledger.settle(reduced_from(hit_with(1, {"hooks.forward", "memory.set"}), "longer = 1\n"));
      const Reduced shown = ledger.settle(reduced_from(hit_with(2, {"memory.set"}))).smallest;
      summary.findings = {{.id = "old-name", .count = 2, .result = shown.result}};
      if (is_summary_late) ledger.settle(reduced_from(hit_with(3, {"memory.out"}), "y = 1\n"));
      ledger.commit();
    }
    Database(folder.path() + "/campaign.sqlite").run("PRAGMA user_version = 1");
    core::write_file(folder.path() + "/summary.json", reports::to_json(summary));
    for (int resumed = 0; resumed < 2; ++resumed) {
      Ledger ledger(folder.path(), "origin");
      const std::deque<Group>& groups = ledger.groups().all();
      ASSERT_EQ(groups.size(), is_summary_late ? 3U : 1U);
      const Group& kept = groups[is_summary_late ? 1 : 0];
      EXPECT_EQ(std::tuple(kept.id, kept.smallest.hit.program, kept.count),
                std::tuple("old-name", 2, is_summary_late ? 1 : 2));
      ledger.commit();
    }
  }
}

TEST(Ledger, ReducesWhatNothingExplainsFirstAndSilentBeforeErrors) {
  const core::TemporaryFolder folder;
  Ledger ledger(folder.path(), "origin");
  ledger.settle(reduced_from(hit_with(0, {"memory.set"})));
  ledger.add_hit(hit_with(1, {"hooks.forward", "memory.set"}));
  ledger.add_hit(hit_with(2, {"hooks.forward"}, "refusal error", Severity::kRefusal));
  ledger.add_hit(hit_with(3, {"hooks.forward"}, "silent alias"));
  for (const int program : {3, 2, 1}) EXPECT_EQ(ledger.take_hit(false).value().program, program);
}

TEST(Ledger, OfABundlesHitsTheNewOnesAreKeptBesideAKnownNode) {
  const core::TemporaryFolder folder;
  Ledger ledger(folder.path(), "origin");
  const auto at_node = [](std::int64_t program, const char* node) {
    Hit hit = hit_with(program, {"operator.flip"});
    hit.signature.node = node;
    return hit;
  };
  ledger.settle(reduced_from(at_node(0, "aten.flip.default")));
  ledger.add_hits({at_node(1, "aten.flip.default"), at_node(1, "aten.roll.default"),
                   at_node(1, "aten.tril.default")});
  ledger.add_hits({at_node(2, "aten.flip.default")});
  EXPECT_EQ(ledger.groups().all().at(0).count, 3);
  EXPECT_EQ(ledger.waiting(), 2U);
}

TEST(Ledger, HitsOfOtherStagesWaitWhileOneIsAskedFor) {
  const core::TemporaryFolder folder;
  Ledger ledger(folder.path(), "origin");
  ledger.add_hit(hit_with(1, {"memory.set"}));
  EXPECT_FALSE(ledger.take_hit(false, "inductor"));
  EXPECT_EQ(ledger.take_hit(false).value().program, 1);
}

TEST(Ledger, AFloodOfRepeatsIsCountedAndNotKept) {
  const core::TemporaryFolder folder;
  Ledger ledger(folder.path(), "origin");
  ledger.settle(reduced_from(hit_with(0, {"memory.set"})));
  for (int program = 1; program < 1000; ++program)
    ledger.add_hit(hit_with(program, {"memory.set"}));
  EXPECT_LE(ledger.waiting(), 250U);
  EXPECT_FALSE(ledger.take_hit(true));
  EXPECT_EQ(ledger.groups().all().at(0).count, 1000);
}

TEST(Ledger, ResumesFromItsLastCommit) {
  const core::TemporaryFolder folder;
  {
    Ledger ledger(folder.path(), "origin");
    for (int program = 0; program < 3; ++program) ledger.begin_program({}, kNoLimit);
    ledger.count_program(0, {"a.x", "b.y"}, core::Verdict::kInvalid);
    ledger.count_program(2, {"a.x"}, core::Verdict::kDiverges);
    ledger.add_hit(hit_with(2, {"memory.set"}));
    ledger.take_hit(false);
    ledger.commit();
    ledger.count_program(1, {}, core::Verdict::kConforms);
  }
  Ledger ledger(folder.path(), "origin");
  EXPECT_EQ(ledger.tally().programs, 2);
  EXPECT_EQ(ledger.tally().families.at("a"), (std::pair<std::int64_t, std::int64_t>(2, 1)));
  EXPECT_EQ(ledger.begin_program({}, kNoLimit), 1);
  EXPECT_EQ(ledger.begin_program({}, kNoLimit), 3);
  EXPECT_EQ(ledger.take_hit(false).value().program, 2);
}

TEST(Ledger, RefusesABusyFolderAnotherCampaignAndANewerFormat) {
  const core::TemporaryFolder folder;
  const auto refusal = [&](const std::string& origin) -> std::string {
    try {
      Ledger(folder.path(), origin).commit();
    } catch (const core::InputError& error) {
      return error.what();
    }
    return "";
  };
  {
    const Ledger running(folder.path(), "--seed 1");
    EXPECT_THAT(refusal("--seed 1"), HasSubstr("another campaign is running"));
  }
  EXPECT_EQ(refusal("--seed 1"), "");
  EXPECT_THAT(refusal("--seed 2"), HasSubstr("resume that with `--seed 1`"));
  Database(folder.path() + "/campaign.sqlite").run("PRAGMA user_version = 99");
  EXPECT_THAT(refusal("--seed 1"), HasSubstr("format 99 is newer"));
}

TEST(Merge, GroupsAcrossShardsAndChangesNothingTheSecondTime) {
  const core::TemporaryFolder folder;
  std::vector<std::string> shards;
  for (const std::string name : {"one", "two"}) {
    shards.push_back(folder.path() + "/" + name);
    Ledger ledger(shards.back(), name);
    ledger.count_program(0, {}, core::Verdict::kDiverges);
    ledger.settle(reduced_from(hit_with(0, {"memory.set"})));
    ledger.settle(reduced_from(hit_with(1, {"hooks." + name})));
    ledger.commit();
  }
  const std::string merged = folder.path() + "/merged";
  merge_campaigns(shards, merged);
  const reports::CampaignSummary summary = reports::read_summary(merged + "/summary.json");
  EXPECT_EQ(summary.programs, 2);
  ASSERT_EQ(summary.findings.size(), 3U);
  EXPECT_EQ(summary.findings[0].count, 2);

  merge_campaigns({shards[1], merged, shards[0], shards[1]}, merged);
  EXPECT_EQ(reports::to_json(reports::read_summary(merged + "/summary.json")),
            reports::to_json(summary));
}

TEST(Merge, KeepsThatACaseRaisesAndCountsWhatDidNotRepeat) {
  const core::TemporaryFolder folder;
  const std::string shard = folder.path() + "/shard";
  {
    Ledger ledger(shard, "origin");
    Reduced reduced = reduced_from(hit_with(0, {}), "x = 1\nraise KeyError\n");
    reduced.result.raised = {.line = 2, .end_line = 2, .type = "KeyError"};
    ledger.settle(reduced);
    ledger.settle_flaky(hit_with(1, {}));
    ledger.commit();
  }
  EXPECT_THAT(merge_campaigns({shard}, folder.path()).closing_words,
              HasSubstr("1 divergence did not repeat"));
  EXPECT_THAT(reports::read_summary(folder.path() + "/summary.json").findings.at(0).result.script,
              HasSubstr("try:\n    raise KeyError\nexcept"));
}

}  // namespace
}  // namespace lockstep::harness
