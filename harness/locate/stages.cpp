#include "harness/locate/stages.h"

#include <algorithm>

#include "harness/reproduce/reduction.h"

namespace lockstep::harness {
namespace {

class Staged final : public core::Target {
 public:
  Staged(std::shared_ptr<core::Target> whole, std::string stage)
      : whole_(std::move(whole)), stage_(std::move(stage)) {}

  [[nodiscard]] const core::TargetInfo& info() const override { return whole_->info(); }

  std::vector<core::Observation> run(const core::Request& given) override {
    core::Request request = given;
    request.stage = stage_;
    return whole_->run(request);
  }

 private:
  std::shared_ptr<core::Target> whole_;
  std::string stage_;
};

class Fresh final : public core::Target {
 public:
  Fresh(core::Target& target, bool is_on) : target_(target), is_on_(is_on) {}

  [[nodiscard]] const core::TargetInfo& info() const override { return target_.info(); }

  std::vector<core::Observation> run(const core::Request& given) override {
    core::Request request = given;
    request.confirming |= is_on_;
    return target_.run(request);
  }

 private:
  core::Target& target_;
  bool is_on_;
};

}  // namespace

std::vector<std::string> stages_of(const std::string& target, const std::string& device) {
  std::vector<std::string> stages = declaration_of(target).stages;
  if (stages.empty()) stages = {device == "cpu" ? target : device};
  return stages;
}

std::shared_ptr<core::Target> stopping_after(std::string stage,
                                             std::shared_ptr<core::Target> whole) {
  return std::make_shared<Staged>(std::move(whole), std::move(stage));
}

Pair at_stage(const Pair& pair, const std::string& stage) {
  const core::TargetInfo& target = pair.target->info();
  const std::vector<std::string> stages = stages_of(target.name, target.device);
  if (std::find(stages.begin(), stages.end() - 1, stage) == stages.end() - 1) return pair;
  return {pair.baseline, std::make_shared<Staged>(pair.target, stage)};
}

std::string stage_of(const core::Case& test_case, const core::Result& result, const Pair& pair,
                     core::JudgeOptions judging) {
  const bool confirms = judging.confirm;
  judging.confirm = judging.keep_graphs = judging.goes_on = false;
  const core::TargetInfo& target = pair.target->info();
  const std::vector<std::string> stages = stages_of(target.name, target.device);
  const auto shows = [&](const std::string& stage) {
    const Pair staged = at_stage(pair, stage);
    Fresh baseline(*staged.baseline, confirms);
    Fresh stopped(*staged.target, confirms);
    return symptom_of(core::judge(test_case, baseline, stopped, judging)) == symptom_of(result);
  };
  // A stage holds those before it, so one run clears them all.
  if (stages.size() < 2 || !shows(stages.end()[-2])) return stages.back();
  return *std::find_if(stages.begin(), stages.end() - 2, shows);
}

}  // namespace lockstep::harness
