#include "reference_engine/observe/call_recorder.h"

#include "core/path.h"
#include "language/builtins/callables.h"
#include "language/builtins/helpers.h"
#include "language/vm/frame.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/library/compile.h"
#include "reference_engine/library/wrappers.h"
#include "reference_engine/nn/module.h"

namespace lockstep::reference {
namespace {

using core::Slot;
using language::Value;

constexpr std::size_t kMostRecentCalls = 4;
constexpr int kMostRecordedCalls = 1000;

std::string name_of(language::Run& run, Value callable) {
  const auto* function = callable.as<language::Function>();
  return function != nullptr ? function_name(run, *function) : type_of(callable).name();
}

/// Nodes are numbered breadth first, so the first edge to one is on its shortest path.
core::Path path_to(const core::Snapshot& snapshot, std::uint32_t node) {
  for (std::uint32_t owner = 0; owner < node; ++owner) {
    for (const core::Edge& edge : snapshot.nodes[owner].edges) {
      if (edge.node != node) continue;
      core::Path path = path_to(snapshot, owner);
      path.push_back({edge.slot, edge.key});
      return path;
    }
  }
  return {};
}

}  // namespace

CallRecorder*& recorder_of(language::Run& run) { return run.state<CallRecorder*>(); }

Value CallRecorder::call(Value callable, Value entry, const language::Args& args) {
  if (is_inside_) return language::call(run_, entry, args);
  const ScopedValue inside(is_inside_, true);
  callable = unwrap(callable);
  const language::Frame* caller = run_.frame;
  const int line = caller != nullptr ? caller->code->instructions[caller->position - 1].line : 0;
  core::Call made{.number = ++observation_.counts.calls,
                  .callee = name_of(run_, callable),
                  .line = line,
                  .source_line = line};
  made.ordinal = ++calls_by_callee_[made.callee];
  const bool records = records_ && made.number <= kMostRecordedCalls;
  const Compiler* compiler = compiler_of(run_).get();
  const auto graphs_run = [&] { return compiler != nullptr ? compiler->graphs_run() : 0; };
  const int graphs_before = graphs_run();
  Value result;
  try {
    result = language::call(run_, entry, args);
  } catch (const language::Raised& raised) {
    if (records) {
      record_call(made, callable, args, {});
      observation_.calls.back().raised = describe(raised);
    }
    throw;
  }
  observation_.counts.eager_calls += graphs_run() == graphs_before ? 1 : 0;
  if (records) record_call(made, callable, args, result);
  return result;
}

core::Snapshot& CallRecorder::record(const core::Call& call, std::vector<Held> variables) {
  core::Snapshot snapshot;
  // What cannot be read leaves this call unchecked, and the program goes on.
  try {
    snapshot = observer_.snapshot(std::move(variables));
  } catch (const language::Interruption&) {
    snapshot = {};
  }
  snapshot.statement = moment_.statement;
  snapshot.line = moment_.line;
  snapshot.end_line = moment_.end_line;
  snapshot.call = call;
  return observation_.calls.emplace_back(std::move(snapshot));
}

void CallRecorder::record_call(const core::Call& call, Value callable, const language::Args& args,
                               Value result) {
  std::vector<Held> variables = {
      {Slot::kVariable, "args", run_.tuple({args.positional.begin(), args.positional.end()})},
      {Slot::kVariable, "kwargs", keywords_to_dict(run_, args)},
      {Slot::kVariable, nn::is_module(callable) ? "module" : "function", callable}};
  if (result.is_present()) variables.push_back({Slot::kVariable, "result", result});
  const core::Snapshot& snapshot = record(call, std::move(variables));
  if (snapshot.nodes.empty()) return;
  Differentiable noted{call};
  for (const auto& [node, tensor] : observer_.leaves())
    noted.inputs.emplace_back(core::shown(path_to(snapshot, node)) + ".grad", tensor);
  if (noted.inputs.empty()) return;
  recent_.push_back(std::move(noted));
  if (recent_.size() > kMostRecentCalls) recent_.pop_front();
}

void CallRecorder::after_backward(const std::function<Tensor(Tensor)>& gradient_of) {
  if (is_inside_) return;
  for (Differentiable& noted : recent_) {
    std::vector<Held> gradients;
    for (const auto& [path, input] : noted.inputs) {
      if (const Tensor gradient = gradient_of(input))
        gradients.push_back({Slot::kVariable, path, wrap(run_, gradient)});
    }
    ++noted.call.backward;
    record(noted.call, std::move(gradients));
  }
}

}  // namespace lockstep::reference
