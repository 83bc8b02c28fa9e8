#include "harness/locate/stages.h"

#include <algorithm>
#include <functional>

#include "harness/reproduce/reduction.h"

namespace lockstep::harness {
namespace {

/// Changes each request on its way to another target.
class Adjusted final : public core::Target {
 public:
  Adjusted(std::shared_ptr<core::Target> inner, std::function<void(core::Request&)> adjust)
      : inner_(std::move(inner)), adjust_(std::move(adjust)) {}

  [[nodiscard]] const core::TargetInfo& info() const override { return inner_->info(); }

  std::vector<core::Observation> run(const core::Request& given) override {
    core::Request request = given;
    adjust_(request);
    return inner_->run(request);
  }

 private:
  std::shared_ptr<core::Target> inner_;
  std::function<void(core::Request&)> adjust_;
};

}  // namespace

std::vector<std::string> stages_of(const std::string& target, const std::string& device) {
  std::vector<std::string> stages = declaration_of(target).stages;
  if (stages.empty()) stages = {device == "cpu" ? target : device};
  return stages;
}

std::shared_ptr<core::Target> stopping_after(std::string stage,
                                             std::shared_ptr<core::Target> whole) {
  return std::make_shared<Adjusted>(
      std::move(whole),
      [stage = std::move(stage)](core::Request& request) { request.stage = stage; });
}

Pair at_stage(const Pair& pair, const std::string& stage) {
  const core::TargetInfo& target = pair.target->info();
  const std::vector<std::string> stages = stages_of(target.name, target.device);
  if (std::find(stages.begin(), stages.end() - 1, stage) == stages.end() - 1) return pair;
  return {pair.baseline, stopping_after(stage, pair.target)};
}

std::string stage_of(const core::Case& test_case, const core::Result& result, const Pair& pair,
                     core::JudgeOptions judging) {
  const auto afresh = [confirms = judging.confirm](core::Request& request) {
    request.confirming |= confirms;
  };
  judging.confirm = judging.keep_graphs = judging.goes_on = false;
  const core::TargetInfo& target = pair.target->info();
  const std::vector<std::string> stages = stages_of(target.name, target.device);
  const auto shows = [&](const std::string& stage) {
    const Pair staged = at_stage(pair, stage);
    Adjusted baseline(staged.baseline, afresh);
    Adjusted stopped(staged.target, afresh);
    return symptom_of(core::judge(test_case, baseline, stopped, judging)) == symptom_of(result);
  };
  // A stage holds those before it, so one run clears them all.
  if (stages.size() < 2 || !shows(stages.end()[-2])) return stages.back();
  return *std::find_if(stages.begin(), stages.end() - 2, shows);
}

}  // namespace lockstep::harness
