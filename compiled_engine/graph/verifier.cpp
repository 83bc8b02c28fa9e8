#include "compiled_engine/graph/graph.h"

namespace lockstep::compiled {
namespace {

using Kind = Instruction::Kind;

class Verifier {
 public:
  Verifier(reference::Runtime& runtime, const Graph& graph, bool functional, std::string_view stage)
      : runtime_(runtime),
        graph_(graph),
        functional_(functional),
        stage_(stage),
        defined_(graph.buffer_sizes.size(), !functional) {}

  void run() {
    for (const BufferId input : graph_.inputs) define(input);
    for (const Instruction& instruction : graph_.instructions) check(instruction);
    for (const BufferId output : graph_.outputs)
      expect(defined_.at(output), "an output is undefined");
  }

 private:
  void expect(bool holds, std::string_view problem) const {
    if (!holds) throw CompilerError(fmt::format("invalid graph after {}: {}", stage_, problem));
  }

  void define(BufferId buffer) {
    expect(!functional_ || !defined_.at(buffer), "a buffer is defined twice");
    defined_.at(buffer) = true;
  }

  void check_bounds(const Ref& ref) const {
    expect(ref.layout.extent() * size_of(ref.layout.dtype) <= graph_.buffer_sizes.at(ref.buffer),
           "a tensor reaches past its buffer");
  }

  void check_call(const Instruction& call) const {
    expect(tensors_in(call.args).size() == call.inputs.size(),
           "a call has the wrong number of inputs");
    if (!functional_) return;
    expect(call.op->effect == reference::Effect::kFresh, "a mutation or a view remains");
    const reference::Layouts layouts = call.op->infer(*InstructionCall(runtime_, call));
    expect(layouts.size() == call.outputs.size(), "a call has the wrong number of outputs");
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      expect(layouts[i].sizes == call.outputs[i].layout.sizes, "an output has the wrong shape");
    }
  }

  void check_update(const Instruction& update) const {
    const Ref& target = update.outputs.at(0);
    expect(graph_.buffer_sizes[update.inputs.at(0).buffer] == graph_.buffer_sizes[target.buffer] &&
               update.inputs.at(1).layout.sizes == target.layout.sizes,
           "an update does not fit its target");
  }

  void check(const Instruction& instruction) {
    for (const Ref& input : instruction.inputs) {
      if (input.buffer == kNoBuffer) continue;
      expect(defined_.at(input.buffer), "a buffer is read before it is defined");
      check_bounds(input);
    }
    if (instruction.kind == Kind::kCall) check_call(instruction);
    if (instruction.kind == Kind::kUpdate) check_update(instruction);
    for (const Instruction& step : instruction.body) check(step);
    // What a loop does not store is gone when it ends.
    for (const Instruction& step : instruction.body) defined_[step.outputs.at(0).buffer] = false;
    for (const Ref& output : instruction.outputs) {
      check_bounds(output);
      define(output.buffer);
    }
  }

  reference::Runtime& runtime_;
  const Graph& graph_;
  bool functional_;
  std::string_view stage_;
  std::vector<bool> defined_;
};

}  // namespace

void verify(reference::Runtime& runtime, const Graph& graph, bool functional,
            std::string_view stage) {
  Verifier(runtime, graph, functional, stage).run();
}

}  // namespace lockstep::compiled
