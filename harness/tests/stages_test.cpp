#include "harness/locate/stages.h"

#include <gtest/gtest.h>

#include "reference_engine/target.h"

namespace lockstep::harness {
namespace {

/// Wrong from its first stage on, which a used process hides.
class Forgetful final : public core::Target {
 public:
  [[nodiscard]] const core::TargetInfo& info() const override { return info_; }

  std::vector<core::Observation> run(const core::Request& given) override {
    core::Request request = given;
    if (request.stage.empty() || request.confirming) request.source = "x = 2\n";
    return engine_->run(request);
  }

 private:
  core::TargetInfo info_{.name = "torch:mine:back_end"};
  std::shared_ptr<core::Target> engine_ = reference::make_target();
};

TEST(Stages, ABackEndIsBlamedOnlyIfFreshProcessesClearTheStagesBeforeIt) {
  const Pair pair{reference::make_target(), std::make_shared<Forgetful>()};
  const core::Case program{.program = {"x = 1\n"}};
  const core::Result result = core::judge(program, *pair.baseline, *pair.target, {});
  ASSERT_EQ(result.verdict, core::Verdict::kDiverges);
  EXPECT_EQ(stage_of(program, result, pair, {.confirm = false}), "mine:back_end");
  EXPECT_EQ(stage_of(program, result, pair, {}), "eager");
}

}  // namespace
}  // namespace lockstep::harness
