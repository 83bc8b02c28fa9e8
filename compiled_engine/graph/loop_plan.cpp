#include "compiled_engine/graph/loop_plan.h"

#include <algorithm>

#include "reference_engine/operators/pointwise.h"

namespace lockstep::compiled {

using reference::PointwisePlan;

bool LoopPlan::is_reduction(const Instruction& step) {
  return step.op->schema.name == "sum" || step.op->schema.name == "mean";
}

const reference::Shape& LoopPlan::domain_of(const Instruction& step) {
  return (is_reduction(step) ? step.inputs : step.outputs).front().layout.sizes;
}

std::vector<bool> LoopPlan::reduced_dims(const Instruction& step) {
  const bool names_dims = step.args[1].is_integers() && !step.args[1].integers().empty();
  const auto rank = std::ssize(domain_of(step));
  return names_dims && rank > 0 ? reference::dim_mask(step.args[1].integers(), rank)
                                : std::vector<bool>(rank, true);
}

reference::DType LoopPlan::dtype_of(reference::Runtime& runtime, const Instruction& step) {
  return step.op->pointwise ? PointwisePlan(*InstructionCall(runtime, step)).dtype
                            : step.outputs.front().layout.dtype;
}

LoopPlan::LoopPlan(reference::Runtime& runtime, const Instruction& fused, Faults faults)
    : domain(domain_of(fused.body.front())) {
  for (const Instruction& step : fused.body) {
    const Ref& result = step.outputs.front();
    const bool is_stored = std::ranges::count(fused.outputs, result) > 0;
    if (is_reduction(step)) {
      if (is_stored) add_sum(step);
      continue;
    }
    const Register reg = add_step(runtime, step, faults);
    computed_.emplace_back(result.buffer, reg);
    if (is_stored) stores.push_back({reg, result});
  }
}

LoopPlan::Register LoopPlan::operand(const Ref& ref) {
  for (const auto& [buffer, reg] : computed_) {
    if (buffer == ref.buffer) return reg;
  }
  const Ref broadcast{ref.buffer, expanded_layout(ref.layout, domain)};
  for (const Transfer& load : loads) {
    if (load.ref == broadcast) return load.reg;
  }
  return loads.emplace_back(Transfer{register_count++, broadcast}).reg;
}

LoopPlan::Register LoopPlan::add_step(reference::Runtime& runtime, const Instruction& step,
                                      Faults faults) {
  const Operator& op = *step.op;
  const InstructionCall call(runtime, step);
  const std::optional<PointwisePlan> plan =
      op.pointwise ? std::optional<PointwisePlan>(*call) : std::nullopt;
  std::array<Register, 3> in{};
  auto input = step.inputs.begin();
  const std::size_t count = plan ? numeric_arguments(op) : 1;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (i >= count) {
      in[i] = in[0];
    } else if (step.args[i].is_tensor()) {
      in[i] = operand(*input++);
    } else {
      const bool is_dropped =
          faults.has(Fault::kFusedAlphaIgnored) && op.schema.parameters[i].name == "alpha";
      in[i] = register_count++;
      constants.emplace_back(in[i], is_dropped ? 1 : plan->number(*call, i).real());
    }
  }
  const reference::DType result = step.outputs.front().layout.dtype;
  steps.push_back({op.schema.name, plan ? plan->dtype : result, result, register_count++, in});
  return steps.back().out;
}

void LoopPlan::add_sum(const Instruction& step) {
  const Ref& result = step.outputs.front();
  const std::int64_t terms = reference::numel_of(domain) / result.layout.numel();
  sums.push_back({operand(step.inputs.front()), reduced_dims(step), result,
                  step.op->schema.name == "mean" ? static_cast<double>(terms) : 1});
}

}  // namespace lockstep::compiled
