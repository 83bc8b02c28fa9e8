#include "compiled_engine/capture/backward.h"

#include <algorithm>

#include "compiled_engine/autodiff/survivors.h"
#include "compiled_engine/capture/epilogue.h"
#include "compiled_engine/capture/needs.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/dtensor/dtensor.h"

namespace lockstep::compiled {
namespace {

namespace dtensor = reference::dtensor;

Value object_of(Tensor tensor) {
  return tensor && tensor->object != nullptr ? Value(*tensor->object) : Value::none();
}

/// All that a step can reach, in the place of a frame's variables. A tensor without an object must
/// not get one here: a leaf would then copy a gradient that it takes over in eager.
Values roots_of(const BackwardStep& step) {
  Values roots = {Value::boolean(step.is_released)};
  for (const Tensor operand : step.operands) {
    const Tensor base = operand ? operand->view.base : operand;
    const auto first_place = std::ranges::find(step.operands, operand) - step.operands.begin();
    roots.insert(roots.end(), {object_of(operand), Value::integer(operand ? first_place : -1),
                               object_of(base && base->python_dispatch ? base : Tensor())});
  }
  for (reference::Node* member : step.members) {
    // A derivative raises if it reads one that is spoilt.
    for (const reference::SavedTensor* saved : saved_by(*member)) {
      const bool is_written = saved->tensor && *saved->tensor->version != saved->version;
      roots.insert(roots.end(),
                   {Value::boolean(is_written), Value::boolean(saved->was_detached())});
    }
    if (reference::ProgramNode* function = function_of(*member)) {
      const Values held = reference::look_up_backward(*function);
      roots.insert(roots.end(), held.begin(), held.end());
    }
  }
  return roots;
}

Tensor placed_as(Tensor tensor, const dtensor::Spec& spec) {
  return dtensor::make_dtensor(dtensor::local_of(tensor), tensor.layout(), spec);
}

bool is_dtensor(Tensor tensor) { return tensor && dtensor::is_dtensor(tensor); }

/// What a step's gradient is expected to be like: the first tensor that it saved. Or null.
Tensor pattern_of(const BackwardStep& step) {
  const std::size_t grads = step.grads().size();
  return step.operands.front() && step.operands.size() > grads ? step.operands[grads] : Tensor();
}

bool is_placed_otherwise(Tensor grad, Tensor pattern) {
  return is_dtensor(grad) && is_dtensor(pattern) && grad.sizes() == pattern.sizes() &&
         dtensor::spec_of(grad).placements != dtensor::spec_of(pattern).placements;
}

Tensors derive(const BackwardStep& step, const Tensors& grads, Faults faults) {
  Tensors exits = step.derive(grads);
  for (Tensor& exit : exits) {
    if (faults.has(Fault::kCustomBackwardDropped) && runs_program(*step.members.front()) && exit &&
        grads.front() && grads.front().sizes() == exit.sizes()) {
      exit = grads.front();
    }
    if (faults.has(Fault::kPendingGradientNotReduced) && is_dtensor(exit) &&
        dtensor::spec_of(exit).has(dtensor::Placement::Kind::kPartial)) {
      exit = placed_as(exit, dtensor::spec_of(exit).settled());
    }
  }
  return exits;
}

class BackwardStretch final : public CapturedBackward {
 public:
  BackwardStretch(Run& run, std::unique_ptr<Stretch> stretch, Faults faults)
      : run_(run), stretch_(std::move(stretch)), faults_(faults) {}

  std::optional<Tensors> run(const BackwardStep& step) override {
    const std::optional<Match> match =
        check_guards(run_, *stretch_, {.locals = roots_of(step)}, step.operands, faults_);
    return match ? replay_backward(run_, *stretch_, *match, faults_) : std::nullopt;
  }

 private:
  Run& run_;
  std::unique_ptr<Stretch> stretch_;
  Faults faults_;
};

}  // namespace

std::unique_ptr<CapturedBackward> BackwardCapture::capture(const BackwardStep& step) {
  const language::Frame roots = {.locals = roots_of(step)};
  std::unique_ptr<Stretch> stretch = capture_backward(
      run_, roots, step.operands, [&] { return derive(step, step.grads(), options_.faults); },
      options_);
  if (stretch == nullptr || !has_steps_for(*stretch, options_)) return nullptr;
  if (options_.keep_stages) log_.push_back(describe(run_, *stretch, step));
  return std::make_unique<BackwardStretch>(run_, std::move(stretch), options_.faults);
}

Tensors BackwardCapture::receive(const BackwardStep& step) {
  Tensors grads = step.grads();
  const Tensor grad = grads.front();
  const Tensor pattern = pattern_of(step);
  if (options_.faults.has(Fault::kGradientClassAssumed) && pattern) {
    reference::require(grad->python_dispatch == pattern->python_dispatch,
                       "a gradient is not of the class that was traced");
  }
  if (options_.faults.has(Fault::kGradientPlacementAssumed) && is_placed_otherwise(grad, pattern))
    grads.front() = placed_as(grad, dtensor::spec_of(pattern));
  return grads;
}

Step BackwardCapture::step_of(const BackwardStep& step, bool meets_objects) const {
  const Tensor grad = step.operands.front();
  const Tensor pattern = pattern_of(step);
  if (is_placed_otherwise(grad, pattern)) return Step::kGradientsWithOtherPlacements;
  if (pattern && grad->python_dispatch != pattern->python_dispatch)
    return Step::kGradientsOfOtherClasses;
  if (grad && !grad->python_dispatch && !grad.layout().is_contiguous())
    return Step::kGradientsWithOtherStrides;
  if (runs_program(*step.members.front())) return Step::kBackwardThroughFunctions;
  return meets_objects ? Step::kBackwardThroughSubclasses : Step::kBackwardGraphs;
}

void BackwardCapture::note(const std::string& text) { log_.push_back(text); }

}  // namespace lockstep::compiled
