#include "compiled_engine/program.h"

#include <algorithm>

#include "compiled_engine/cpu/loop.h"
#include "compiled_engine/cuda/fused_kernel.h"
#include "reference_engine/cuda/launcher.h"
#include "reference_engine/dispatch/runtime.h"

namespace lockstep::compiled {

using Kind = Instruction::Kind;
using reference::Storage;
using reference::Tensor;

class Program::Execution {
 public:
  Execution(const Program& program, reference::Runtime& runtime,
            const std::vector<Storage*>& inputs)
      : program_(program),
        graph_(program.graph_),
        runtime_(runtime),
        inputs_(inputs),
        scratch_(program.slot_count_) {}

  std::vector<Memory> run() {
    for (std::size_t i = 0; i < graph_.instructions.size(); ++i) {
      const Instruction& instruction = graph_.instructions[i];
      switch (instruction.kind) {
        case Kind::kConstant:
          define(instruction.outputs.front(), instruction.elements);
          break;
        case Kind::kCall:
          call(instruction);
          break;
        case Kind::kUpdate:
          update(instruction);
          break;
        case Kind::kFused:
          for (const Ref& output : instruction.outputs) clear(output);
          program_.loops_[i]->run(
              runtime_, [this](BufferId buffer) -> Memory& { return storage(buffer).memory; });
          break;
      }
    }
    return take_outputs();
  }

 private:
  Storage& storage(BufferId buffer) {
    const std::size_t slot = program_.slots_[buffer];
    return slot < inputs_.size() ? *inputs_[slot] : scratch_[slot];
  }

  reference::TensorImpl tensor(const Ref& ref) {
    return {.runtime = &runtime_, .storage = &storage(ref.buffer), .layout = ref.layout};
  }

  /// Makes room for an output, with zeros wherever the output will leave gaps.
  void clear(const Ref& output) {
    Storage& slot = storage(output.buffer);
    slot.size = graph_.buffer_sizes[output.buffer];
    const Device device = graph_.device_of(output);
    if (slot.memory.device() != device) slot.memory = runtime_.new_memory(device);
    if (graph_.covers(output)) return slot.memory.resize(slot.size);
    slot.memory.reset(slot.size);
  }

  void define(const Ref& output, const reference::Elements& elements) {
    clear(output);
    reference::TensorImpl target = tensor(output);
    Tensor(&target).write(elements);
  }

  /// What no loop computes goes to the reference's kernel.
  void call(const Instruction& instruction) {
    reference::Layouts layouts;
    for (const Ref& output : instruction.outputs) {
      runtime_.charge_work(output.layout.numel());
      layouts.push_back(output.layout);
    }
    const InstructionCall bound(runtime_, instruction,
                                [this](BufferId buffer) -> Storage& { return storage(buffer); });
    if (!layouts.empty() && graph_.device_of(instruction.outputs.front()) == Device::kCuda) {
      return call_on_gpu(*bound, layouts, instruction.outputs);
    }
    const std::vector<reference::Elements> results = instruction.op->compute(*bound, layouts);
    for (std::size_t i = 0; i < results.size(); ++i) define(instruction.outputs[i], results[i]);
  }

  void call_on_gpu(const reference::Call& call, const reference::Layouts& layouts,
                   const std::vector<Ref>& outputs) {
    std::vector<reference::TensorImpl> targets;
    for (const Ref& output : outputs) {
      clear(output);
      targets.push_back(tensor(output));
    }
    reference::Tensors results;
    for (reference::TensorImpl& target : targets) results.emplace_back(&target);
    runtime_.options().gpu->compute(call, layouts, results);
  }

  void update(const Instruction& instruction) {
    reference::TensorImpl value = tensor(instruction.inputs[1]);
    const bool on_gpu = graph_.device_of(instruction.outputs.front()) == Device::kCuda;
    const reference::Elements elements = on_gpu ? reference::Elements() : Tensor(&value).read();
    reference::TensorImpl target = tensor(instruction.outputs.front());
    const Storage& before = storage(instruction.inputs[0].buffer);
    if (target.storage != &before) *target.storage = before;
    if (!on_gpu) return Tensor(&target).write(elements);
    reference::cuda::Launcher launcher(runtime_);
    const reference::cuda::Operand source = launcher.operand(Tensor(&value));
    launcher.copy(launcher.operand(Tensor(&target)), source);
  }

  /// Each output gets memory of its own, even if two are the same value or one is an input.
  std::vector<Memory> take_outputs() {
    std::vector<int> takers(program_.slot_count_);
    for (const BufferId output : graph_.outputs) ++takers[program_.slots_[output]];
    std::vector<Memory> outputs;
    for (const BufferId output : graph_.outputs) {
      const std::size_t slot = program_.slots_[output];
      Memory& memory = storage(output).memory;
      outputs.push_back(--takers[slot] == 0 && slot >= inputs_.size() ? std::move(memory)
                                                                      : Memory(memory));
    }
    return outputs;
  }

  const Program& program_;
  const Graph& graph_;
  reference::Runtime& runtime_;
  const std::vector<Storage*>& inputs_;
  std::vector<Storage> scratch_;
};

Program::Program(reference::Runtime& runtime, Graph graph, Faults faults, bool writes_in_place)
    : graph_(std::move(graph)) {
  for (const Instruction& instruction : graph_.instructions) {
    std::unique_ptr<Loop>& loop = loops_.emplace_back();
    if (instruction.kind != Kind::kFused) continue;
    LoopPlan plan(runtime, instruction, faults);
    if (graph_.device_of(instruction.body.front().outputs.front()) == Device::kCuda) {
      loop = std::make_unique<FusedKernel>(plan);
    } else {
      loop = std::make_unique<CpuLoop>(std::move(plan));
    }
  }
  plan_memory(faults, writes_in_place);
}

void Program::plan_memory(Faults faults, bool writes_in_place) {
  std::vector<int> readers(graph_.buffer_sizes.size());
  for (const Instruction& instruction : graph_.instructions) {
    for (const Ref& input : instruction.inputs) {
      if (input.buffer != kNoBuffer) ++readers[input.buffer];
    }
  }
  // Inputs and outputs are read after the last instruction, too.
  for (const BufferId input : graph_.inputs) ++readers[input];
  for (const BufferId output : graph_.outputs) ++readers[output];

  slots_.resize(readers.size());
  for (const BufferId input : graph_.inputs) slots_[input] = slot_count_++;
  std::vector<std::size_t> free_slots;
  for (const Instruction& instruction : graph_.instructions) {
    const BufferId base =
        instruction.kind == Kind::kUpdate ? instruction.inputs[0].buffer : kNoBuffer;
    const bool in_place = writes_in_place && base != kNoBuffer &&
                          slots_[base] >= graph_.inputs.size() &&
                          (readers[base] == 1 || faults.has(Fault::kBufferReusedWhileLive));
    for (const Ref& output : instruction.outputs) {
      if (in_place) {
        slots_[output.buffer] = slots_[base];
        ++readers[base];  // Its slot is not free: it lives on as the output's.
        if (faults.has(Fault::kBufferReusedWhileLive)) ++readers[output.buffer];
      } else if (free_slots.empty()) {
        slots_[output.buffer] = slot_count_++;
      } else {
        slots_[output.buffer] = free_slots.back();
        free_slots.pop_back();
      }
    }
    for (const Ref& input : instruction.inputs) {
      if (input.buffer != kNoBuffer && --readers[input.buffer] == 0)
        free_slots.push_back(slots_[input.buffer]);
    }
  }
}

std::vector<Memory> Program::run(reference::Runtime& runtime,
                                 const std::vector<Storage*>& inputs) const {
  return Execution(*this, runtime, inputs).run();
}

}  // namespace lockstep::compiled
