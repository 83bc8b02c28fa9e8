#include <algorithm>
#include <utility>

#include "compiled_engine/cpu/loop.h"
#include "compiled_engine/cuda/fused_kernel.h"
#include "compiled_engine/passes/passes.h"

namespace lockstep::compiled {
namespace {

using reference::DType;

constexpr std::size_t kMostSteps = 64;

class Fuser {
 public:
  Fuser(reference::Runtime& runtime, const Graph& graph, Faults faults)
      : runtime_(runtime), graph_(graph), faults_(faults), last_read_(graph.buffer_sizes.size()) {
    for (std::size_t i = 0; i < graph.instructions.size(); ++i) {
      for (const Ref& input : graph.instructions[i].inputs) {
        if (input.buffer != kNoBuffer) last_read_[input.buffer] = i;
      }
    }
    for (const BufferId output : graph.outputs) last_read_[output] = graph.instructions.size();
  }

  std::vector<Instruction> run(std::vector<Instruction> instructions) {
    for (std::size_t i = 0; i < instructions.size(); ++i) {
      Instruction& instruction = instructions[i];
      const bool fusable = can_fuse(instruction);
      if (!fusable || !can_join(instruction)) close_loop(i);
      (fusable ? body_ : fused_).push_back(std::move(instruction));
    }
    close_loop(instructions.size());
    return std::move(fused_);
  }

 private:
  [[nodiscard]] Device device_of(const Instruction& step) const {
    return graph_.device_of(step.outputs.front());
  }

  [[nodiscard]] bool can_fuse(const Instruction& step) const {
    if (step.kind != Instruction::Kind::kCall || step.inputs.empty()) return false;
    const Operator& op = *step.op;
    const bool on_gpu = device_of(step) == Device::kCuda;
    const auto has_function = on_gpu ? FusedKernel::has_function : CpuLoop::has_function;
    const bool is_simple = op.pointwise ? op.pointwise->variant == nullptr : op.name == "clone";
    if (!LoopPlan::is_reduction(step) && !(is_simple && has_function(op.schema.name))) return false;
    const DType dtype = LoopPlan::dtype_of(runtime_, step);
    // Registers hold floats or doubles, so an operand must convert to `dtype` without rounding.
    const auto can_load = [&](const Ref& input) {
      const DType own = input.layout.dtype;
      return (own == dtype || own == DType::kFloat32 || own == DType::kBool) &&
             (graph_.device_of(input) == Device::kCuda) == on_gpu;
    };
    return (dtype == DType::kFloat32 || dtype == DType::kFloat64) &&
           reference::numel_of(LoopPlan::domain_of(step)) > 0 &&
           std::ranges::all_of(step.inputs, can_load);
  }

  [[nodiscard]] const Instruction* producer_of(const Ref& ref) const {
    const auto found = std::ranges::find(
        body_, ref.buffer, [](const Instruction& step) { return step.outputs[0].buffer; });
    return found == body_.end() ? nullptr : &*found;
  }

  /// A step may read an earlier one's result only element for element, as it is computed.
  [[nodiscard]] bool can_join(const Instruction& step) const {
    if (body_.empty()) return true;
    if (body_.size() == kMostSteps ||
        LoopPlan::domain_of(step) != LoopPlan::domain_of(body_.front()))
      return false;
    if (device_of(step) != device_of(body_.front())) return false;
    if (device_of(step) == Device::kCuda && !FusedKernel::can_join(body_, step)) return false;
    return std::ranges::all_of(step.inputs, [&](const Ref& input) {
      const Instruction* producer = producer_of(input);
      if (producer == nullptr) return true;
      return !LoopPlan::is_reduction(*producer) &&
             (input == producer->outputs[0] || faults_.has(Fault::kFusionIgnoresLayout));
    });
  }

  void close_loop(std::size_t next) {
    if (body_.empty()) return;
    Instruction loop{.kind = Instruction::Kind::kFused};
    for (const Instruction& step : body_) {
      for (const Ref& input : step.inputs) {
        if (producer_of(input) == nullptr) loop.inputs.push_back(input);
      }
      if (last_read_[step.outputs[0].buffer] >= next) loop.outputs.push_back(step.outputs[0]);
    }
    loop.body = std::exchange(body_, {});
    fused_.push_back(std::move(loop));
  }

  reference::Runtime& runtime_;
  const Graph& graph_;
  Faults faults_;
  std::vector<std::size_t> last_read_;
  std::vector<Instruction> body_;
  std::vector<Instruction> fused_;
};

}  // namespace

void fuse(reference::Runtime& runtime, Graph& graph, Faults faults) {
  Fuser fuser(runtime, graph, faults);
  graph.instructions = fuser.run(std::move(graph.instructions));
}

}  // namespace lockstep::compiled
