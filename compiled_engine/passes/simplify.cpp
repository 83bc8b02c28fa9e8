#include <algorithm>
#include <map>
#include <numeric>

#include "compiled_engine/passes/passes.h"

namespace lockstep::compiled {
namespace {

using Kind = Instruction::Kind;
using Buffers = std::vector<BufferId>;

/// Visits the instructions in order. Where `replace` gives buffers that hold the same bytes as an
/// instruction's outputs, the instruction goes and its readers get those.
void rewrite(Graph& graph, const std::function<Buffers(const Instruction&)>& replace) {
  Buffers renamed(graph.buffer_sizes.size());
  std::iota(renamed.begin(), renamed.end(), 0);
  std::vector<Instruction> kept;
  kept.reserve(graph.instructions.size());  // So that `replace` may remember addresses.
  for (Instruction& each : graph.instructions) {
    Instruction& instruction = kept.emplace_back(std::move(each));
    for (Ref& input : instruction.inputs) {
      if (input.buffer != kNoBuffer) input.buffer = renamed[input.buffer];
    }
    const Buffers equals = replace(instruction);
    for (std::size_t i = 0; i < equals.size(); ++i)
      renamed[instruction.outputs[i].buffer] = equals[i];
    if (!equals.empty()) kept.pop_back();
  }
  graph.instructions = std::move(kept);
  for (BufferId& output : graph.outputs) output = renamed[output];
}

/// The input whose elements an instruction only passes on, if there is one.
const Ref* passed_on(const Instruction& instruction) {
  if (instruction.kind == Kind::kUpdate) return &instruction.inputs[1];
  if (instruction.kind != Kind::kCall) return nullptr;
  const std::string& name = instruction.op->name;
  if (name == "copy") return &instruction.inputs[1];
  // Adding zero is not among these: it turns -0.0 into 0.0.
  const bool scales_by_one = (name == "mul.Tensor" || name == "div.Tensor") &&
                             instruction.args[0].is_tensor() && instruction.args[1].is_scalar() &&
                             instruction.args[1].scalar() == 1;
  return scales_by_one || name == "clone" || name == "_to_copy" ? &instruction.inputs[0] : nullptr;
}

bool compute_the_same(const Graph& graph, const Instruction& a, const Instruction& b,
                      Faults faults) {
  const auto same_argument = [faults](const reference::Arg& x, const reference::Arg& y) {
    return x.identical(y) ||
           (faults.has(Fault::kCseIgnoresNumbers) && x.is_scalar() && y.is_scalar());
  };
  const auto same_result = [&](const Ref& x, const Ref& y) {
    return x.layout == y.layout && graph.buffer_sizes[x.buffer] == graph.buffer_sizes[y.buffer] &&
           graph.device_of(x) == graph.device_of(y);
  };
  return a.inputs == b.inputs && std::ranges::equal(a.args, b.args, same_argument) &&
         std::ranges::equal(a.outputs, b.outputs, same_result);
}

bool has_effect(const Instruction& instruction, Faults faults) {
  const Operator* op = instruction.op;
  if (op == nullptr) return false;
  return (op->random && !faults.has(Fault::kDceDropsRandom)) ||
         (op->checks_data && !faults.has(Fault::kDceDropsChecks));
}

}  // namespace

void remove_no_ops(Graph& graph, Faults faults) {
  rewrite(graph, [&](const Instruction& instruction) -> Buffers {
    const Ref* source = passed_on(instruction);
    if (source == nullptr) return {};
    const Ref& result = instruction.outputs.front();
    Layout layout = source->layout;
    if (faults.has(Fault::kRelayoutTakenForNoOp)) layout.strides = result.layout.strides;
    const bool same_bytes =
        layout == result.layout && graph.covers(result) && graph.covers(*source) &&
        graph.buffer_sizes[source->buffer] == graph.buffer_sizes[result.buffer] &&
        graph.device_of(*source) == graph.device_of(result);
    return same_bytes ? Buffers{source->buffer} : Buffers{};
  });
}

void merge_common_subexpressions(Graph& graph, Faults faults) {
  // Only the latest few calls that share an operator and a first input are compared.
  constexpr std::size_t kWindow = 16;
  std::map<std::pair<const Operator*, BufferId>, std::vector<const Instruction*>> seen;
  rewrite(graph, [&](const Instruction& call) -> Buffers {
    if (call.kind != Kind::kCall || (call.op->random && !faults.has(Fault::kCseMergesRandom)))
      return {};
    auto& candidates = seen[{call.op, call.inputs.empty() ? kNoBuffer : call.inputs[0].buffer}];
    for (const Instruction* earlier : candidates) {
      if (!compute_the_same(graph, *earlier, call, faults)) continue;
      Buffers results;
      for (const Ref& output : earlier->outputs) results.push_back(output.buffer);
      return results;
    }
    if (candidates.size() == kWindow) candidates.erase(candidates.begin());
    candidates.push_back(&call);
    return {};
  });
}

void remove_dead_code(Graph& graph, Faults faults) {
  std::vector<bool> live(graph.buffer_sizes.size());
  for (const BufferId output : graph.outputs) live[output] = true;
  std::vector<Instruction> kept;
  for (auto each = graph.instructions.rbegin(); each != graph.instructions.rend(); ++each) {
    const bool is_used =
        std::ranges::any_of(each->outputs, [&](const Ref& ref) { return live[ref.buffer]; });
    if (!is_used && !has_effect(*each, faults)) continue;
    for (const Ref& input : each->inputs) {
      if (input.buffer != kNoBuffer) live[input.buffer] = true;
    }
    kept.push_back(std::move(*each));
  }
  std::ranges::reverse(kept);
  graph.instructions = std::move(kept);
}

}  // namespace lockstep::compiled
