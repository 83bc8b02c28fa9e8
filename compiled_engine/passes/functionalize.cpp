#include <utility>

#include "compiled_engine/passes/passes.h"

namespace lockstep::compiled {
namespace {

using Kind = Instruction::Kind;
using reference::Effect;

class Functionalizer {
 public:
  Functionalizer(reference::Runtime& runtime, const Graph& traced, Faults faults)
      : runtime_(runtime),
        faults_(faults),
        sizes_(traced.buffer_sizes),
        devices_(traced.buffer_devices),
        current_(sizes_.size(), kNoBuffer),
        first_(current_) {}

  Graph run(Graph traced) {
    for (const BufferId input : traced.inputs) graph_.inputs.push_back(redefine(input));
    for (Instruction& instruction : traced.instructions) {
      const Effect effect = instruction.op != nullptr ? instruction.op->effect : Effect::kFresh;
      if (effect == Effect::kFresh)
        add_fresh(std::move(instruction));
      else if (effect == Effect::kInPlace || effect == Effect::kOut)
        add_write(std::move(instruction));
    }
    for (const BufferId output : traced.outputs) graph_.outputs.push_back(value_of(output));
    return std::move(graph_);
  }

 private:
  BufferId redefine(BufferId memory) {
    current_[memory] = graph_.add_buffer(sizes_[memory], devices_[memory]);
    if (first_[memory] == kNoBuffer) first_[memory] = current_[memory];
    return current_[memory];
  }

  /// Memory that nothing has written, such as that of `set_()` after a `resize_`, holds zeros.
  BufferId value_of(BufferId memory) {
    if (current_[memory] == kNoBuffer) {
      const Ref nothing{redefine(memory),
                        reference::contiguous_layout({0}, reference::DType::kUInt8)};
      graph_.instructions.push_back({.kind = Kind::kConstant, .outputs = {nothing}});
    }
    return current_[memory];
  }

  void read_inputs(Instruction& instruction) {
    if (instruction.op != nullptr && instruction.op->ignores_self_data) {
      instruction.inputs.front().buffer = kNoBuffer;
    }
    for (Ref& input : instruction.inputs) {
      if (input.buffer == kNoBuffer) continue;
      const BufferId memory = input.buffer;
      input.buffer = value_of(memory);
      if (faults_.has(Fault::kViewReadsStaleBase) && input.layout.offset > 0)
        input.buffer = first_[memory];
    }
  }

  void add_fresh(Instruction instruction) {
    read_inputs(instruction);
    for (Ref& output : instruction.outputs) output.buffer = redefine(output.buffer);
    graph_.instructions.push_back(std::move(instruction));
  }

  /// The functional form of the operator, then an update of each target's buffer.
  void add_write(Instruction call) {
    const std::vector<Ref> targets = std::exchange(call.outputs, {});
    const reference::Layouts results = call.op->infer(*InstructionCall(runtime_, call));
    if (call.op->effect == Effect::kOut) {
      call.args.resize(call.args.size() - targets.size());
      call.inputs.resize(call.inputs.size() - targets.size());
    }
    call.op = call.op->functional;
    read_inputs(call);
    const Device device = devices_[targets.front().buffer];
    for (const Layout& result : results) {
      call.outputs.push_back(
          {graph_.add_buffer(result.extent() * size_of(result.dtype), device), result});
    }
    const std::vector<Ref> values = call.outputs;
    graph_.instructions.push_back(std::move(call));
    for (std::size_t i = 0; i < targets.size(); ++i) add_update(targets[i], values[i]);
  }

  void add_update(Ref target, const Ref& value) {
    const BufferId memory = target.buffer;
    if (faults_.has(Fault::kPartialWriteLosesRest) && !target.layout.is_dense())
      current_[memory] = kNoBuffer;
    if (faults_.has(Fault::kWriteIgnoresOffset)) target.layout.offset = 0;
    const Ref before{value_of(memory), target.layout};
    target.buffer = redefine(memory);
    graph_.instructions.push_back(
        {.kind = Kind::kUpdate, .inputs = {before, value}, .outputs = {target}});
  }

  reference::Runtime& runtime_;
  Faults faults_;
  std::vector<std::int64_t> sizes_;
  std::vector<Device> devices_;
  Graph graph_;
  // For each buffer of the traced graph, its latest and its earliest value.
  std::vector<BufferId> current_;
  std::vector<BufferId> first_;
};

}  // namespace

Graph functionalize(reference::Runtime& runtime, Graph traced, Faults faults) {
  Functionalizer functionalizer(runtime, traced, faults);
  return functionalizer.run(std::move(traced));
}

}  // namespace lockstep::compiled
