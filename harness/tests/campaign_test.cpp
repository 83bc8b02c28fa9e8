#include <gmock/gmock.h>

#include "core/case_file.h"
#include "core/tests/temporary_folder.h"
#include "harness/campaign/ledger.h"
#include "harness/campaign/merge.h"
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

TEST(Groups, TellCausesApartByFeaturesAndStage) {
  Groups groups;
  groups.add(reduced_from(hit_with(1, {"hooks.forward"})));
  groups.add(reduced_from(hit_with(2, {"memory.set"})));
  Hit later_stage = hit_with(3, {"memory.set"});
  later_stage.signature.stage = "inductor";
  groups.add(reduced_from(later_stage));
  EXPECT_EQ(groups.all().size(), 3U);
}

TEST(Groups, TrustAnErrorsWordsOnlyIfThereAreEnough) {
  const auto groups_for = [](const std::string& effect) {
    Groups groups;
    groups.add(reduced_from(hit_with(1, {"hooks.forward"}, effect, Severity::kCrash)));
    groups.add(reduced_from(hit_with(2, {"memory.set"}, effect, Severity::kCrash)));
    return groups.all().size();
  };
  EXPECT_EQ(groups_for("crash error raises RuntimeError the view was made in another mode"), 1U);
  EXPECT_EQ(groups_for("crash error raises AssertionError"), 2U);
}

TEST(Groups, DoNotLetAProgramWithTwoCausesHideOneOfThem) {
  Groups groups;
  const std::string wrapper = groups.add(reduced_from(hit_with(1, {"subclass.wrapper"}))).id;
  const std::string copy = groups.add(reduced_from(hit_with(2, {"memory.set"}))).id;
  groups.add(reduced_from(hit_with(3, {"memory.set", "subclass.wrapper"})));
  EXPECT_EQ(groups.add(reduced_from(hit_with(6, {"memory.set"}))).id, copy);
  EXPECT_EQ(groups.add(reduced_from(hit_with(7, {"subclass.wrapper"}))).id, wrapper);
}

TEST(Groups, JoinProgramsWithTheSameDistinctiveFeatures) {
  Groups groups;
  const auto add = [&](fuzz::Features features, const std::string& effect) {
    groups.add(reduced_from(hit_with(1, std::move(features), effect)));
    return groups.all().size();
  };
  add({"memory.out"}, "silent identity:lost");
  EXPECT_EQ(add({"classes.dataclass", "memory.out"}, "silent alias:lost"), 1U);
  EXPECT_EQ(add({"memory.out", "memory.split"}, "silent identity:gained"), 2U);
  EXPECT_EQ(add({"autograd.detach", "hooks.forward", "hooks.tensor"}, "silent state"), 3U);
  EXPECT_EQ(add({"hooks.forward", "hooks.tensor", "setattr.instance_dict"}, "silent state"), 3U);
  EXPECT_EQ(add({"hooks.tensor", "memory.view"}, "silent state"), 4U);
  EXPECT_EQ(add({"hooks.tensor", "memory.view"}, "silent value"), 4U);
  EXPECT_EQ(add({"memory.write", "subclass.wrapper"}, "silent value"), 5U);
  EXPECT_EQ(add({"memory.write", "subclass.wrapper"}, "silent identity:lost"), 6U);
  EXPECT_EQ(add({"memory.pass_through", "memory.set"}, "silent shape"), 7U);
  EXPECT_EQ(add({"hooks.global", "memory.pass_through"}, "silent type"), 7U);
  EXPECT_EQ(add({"autograd.leaf_input", "container.dict"}, "silent stride"), 8U);
  EXPECT_EQ(add({"autograd.requires_grad", "container.special_dict"}, "silent stride"), 8U);
  EXPECT_EQ(add({"autograd.leaf_input", "container.dict", "scenario.repeat", "setattr.delete",
                 "setattr.rebind"},
                "silent stride"),
            9U);
}

TEST(Groups, JoinOtherEffectsOfOneTrigger) {
  Groups groups;
  const auto add = [&](fuzz::Features features, const std::string& effect) {
    groups.add(reduced_from(hit_with(1, std::move(features), effect)));
    return groups.all().size();
  };
  add({"setattr.instance_dict"}, "silent value");
  EXPECT_EQ(add({"setattr.instance_dict", "subclass.wrapper"}, "silent type"), 1U);
  EXPECT_EQ(add({"setattr.instance_dict", "setattr.rebind"}, "silent state"), 2U);
  EXPECT_EQ(add({"autograd.function", "autograd.grad_mode"}, "silent type"), 3U);
  EXPECT_EQ(add({"autograd.function", "autograd.grad_mode", "hooks.forward"}, "silent state"), 3U);
  EXPECT_EQ(add({"memory.write", "subclass.wrapper"}, "silent identity:lost"), 4U);
  EXPECT_EQ(add({"dtensor.mesh", "memory.write"}, "silent identity:lost"), 4U);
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

TEST(Groups, TrustTheCompilersOwnNames) {
  const auto groups_for = [](core::Facet facet, const std::string& first,
                             const std::string& second) {
    Groups groups;
    for (const auto& [source, target] :
         {std::pair("x.set_(y)\n", first), std::pair("del x.weight\n", second)}) {
      Reduced reduced = reduced_from(hit_with(1, {}), source);
      reduced.result.divergences = {{.facet = facet, .mismatch = {.target = {target, target}}}};
      reduced.hit.signature = signature_of(reduced.result, "aot_eager");
      groups.add(reduced);
    }
    return groups.all().size();
  };
  EXPECT_EQ(groups_for(core::Facet::kType, "SymInt", "SymInt"), 1U);
  EXPECT_EQ(groups_for(core::Facet::kType, "SymInt", "FakeTensor"), 2U);
  EXPECT_EQ(groups_for(core::Facet::kType, "Tensor", "Tensor"), 2U);
  EXPECT_EQ(groups_for(core::Facet::kError, "num_in=1 != num_out=2", "num_in=3 != num_out=0"), 1U);
  EXPECT_EQ(groups_for(core::Facet::kError, "num_in=1", "num_in=1"), 2U);
}

TEST(Groups, JoinTheWaysInWhichAnExtraGradientShows) {
  Groups groups;
  const auto add = [&](const std::string& source, core::Divergence divergence) {
    Reduced reduced = reduced_from(hit_with(1, {}), source);
    reduced.result.divergences = {std::move(divergence)};
    reduced.hit.signature = signature_of(reduced.result, "aot_eager");
    groups.add(reduced);
    return groups.all().size();
  };
  add("x.data.add_(1)\n",
      {.path = "x.grad", .facet = core::Facet::kAutograd, .mismatch = {core::Kind::kGradGained}});
  core::Divergence record = {
      .path = "seen", .facet = core::Facet::kState, .mismatch = {core::Kind::kLength}};
  record.statement = "y.backward()";
  EXPECT_EQ(add("x.register_hook(seen.append)\n", record), 1U);
  record.statement = "run()";
  EXPECT_EQ(add("del model.weight\n", record), 2U);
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
