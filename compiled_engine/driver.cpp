#include "compiled_engine/driver.h"

#include <algorithm>

#include "compiled_engine/epilogue/epilogue.h"
#include "compiled_engine/passes/passes.h"

namespace lockstep::compiled {
namespace {

using reference::Runtime;
using reference::Storage;

Step step_of(const Instruction& instruction, const Graph& graph) {
  if (instruction.op == nullptr) return Step::kCapture;
  if (instruction.op->effect == reference::Effect::kOut) return Step::kOutArguments;
  if (instruction.op->effect != reference::Effect::kInPlace) return Step::kCapture;
  const auto is_whole = [&](const Ref& target) { return graph.covers(target); };
  const auto is_dense = [](const Ref& target) { return target.layout.is_dense(); };
  if (std::ranges::all_of(instruction.outputs, is_whole)) return Step::kWrites;
  return std::ranges::all_of(instruction.outputs, is_dense) ? Step::kWritesToViews
                                                            : Step::kWritesToViewsWithGaps;
}

/// Whether a result is read in another layout than it was made in.
bool reads_views(const Graph& graph) {
  std::vector<const Ref*> made(graph.buffer_sizes.size());
  for (const Instruction& instruction : graph.instructions) {
    for (const Ref& input : instruction.inputs) {
      if (input.buffer != kNoBuffer && made[input.buffer] && *made[input.buffer] != input)
        return true;
    }
    for (const Ref& output : instruction.outputs) made[output.buffer] = &output;
  }
  return false;
}

class Region final : public CompiledRegion {
 public:
  Region(Runtime& runtime, Trace trace, CompileOptions options)
      : runtime_(runtime),
        options_(options),
        trace_(std::move(trace)),
        operator_count_(trace_.graph.instructions.size()),
        segments_(derive_backward(runtime, trace_, options)),
        epilogue_(trace_, segments_, options.faults),
        program_(runtime, optimise(forward_graph()), options.faults,
                 options.does(Step::kWritesInPlace)) {}

  [[nodiscard]] bool accepts(const Tensors& inputs) const override {
    const InputSet set = gather(inputs);
    return set.signature == trace_.signature &&
           std::ranges::all_of(trace_.used_grads, [&](const auto& used) {
             return set.tensors[used.first]->grad.impl() ==
                    (used.second ? set.tensors[*used.second] : nullptr);
           });
  }

  std::optional<Tensors> run(const Tensors& inputs, CallbackCopier* callbacks) override {
    const InputSet set = gather(inputs);
    std::vector<Storage*> memory;
    for (const auto& [traced, input] : trace_.input_storages) {
      Storage& storage = *set.tensors[input]->storage;
      runtime_.grow_storage(storage, traced->size);
      if (!storage.of_wrapper) memory.push_back(&storage);
    }
    std::optional<reference::Generator> generator;
    if (draws_) generator = runtime_.generator;
    std::vector<Memory> results;
    try {
      results = program_.run(runtime_, memory);
    } catch (const reference::TensorError&) {
      if (generator) runtime_.generator = *generator;
      return std::nullopt;
    }
    return epilogue_.run(runtime_, set, std::move(results), callbacks);
  }

  [[nodiscard]] std::size_t operator_count() const override { return operator_count_; }

  [[nodiscard]] Step last_step() const override {
    return std::max(
        {last_step_, segments_.empty() ? Step::kCapture : Step::kAutodiff, epilogue_.last_step()});
  }

  [[nodiscard]] std::vector<Stage> stages() const override {
    std::vector<Stage> stages = stages_;
    for (std::size_t i = 0; i < segments_.size(); ++i) {
      for (const Stage& stage : segments_[i]->stages()) {
        stages.push_back({fmt::format("backward {}, {}", i + 1, stage.name), stage.text});
      }
    }
    return stages;
  }

 private:
  [[nodiscard]] InputSet gather(const Tensors& inputs) const {
    InputSet set(options_.faults);
    for (const Tensor input : inputs) set.add(input);
    return set;
  }

  /// The traced instructions, from the inputs' storages to those that the epilogue needs.
  Graph forward_graph() {
    Graph graph = std::move(trace_.graph);
    const auto buffer_of = [this](Storage* storage) {
      return static_cast<BufferId>(trace_.buffers.add(storage).first);
    };
    for (const Trace::InputStorage& input : trace_.input_storages) {
      if (!input.traced->of_wrapper) graph.inputs.push_back(buffer_of(input.traced));
    }
    for (Storage* storage : epilogue_.computed_storages())
      graph.outputs.push_back(buffer_of(storage));
    for (const Storage* storage : trace_.buffers.objects())
      graph.add_buffer(storage->size, storage->memory.device());
    draws_ = std::ranges::any_of(graph.instructions, [](const Instruction& each) {
      return each.op != nullptr && each.op->random;
    });
    for (const Instruction& each : graph.instructions)
      last_step_ = std::max(last_step_, step_of(each, graph));
    return graph;
  }

  Graph optimise(Graph graph) {
    const Faults faults = options_.faults;
    finish_stage("traced", graph, false);
    graph = functionalize(runtime_, std::move(graph), faults);
    finish_stage("functionalized", graph, true);
    if (options_.does(Step::kNoOps)) remove_no_ops(graph, faults);
    if (options_.does(draws_ ? Step::kCommonSubexpressionsBesideDraws
                             : Step::kCommonSubexpressions))
      merge_common_subexpressions(graph, faults);
    if (options_.does(draws_ ? Step::kDeadCodeBesideDraws : Step::kDeadCode))
      remove_dead_code(graph, faults);
    finish_stage("simplified", graph, true);
    if (options_.does(Step::kFusionBesideViews) ||
        (options_.does(Step::kFusion) && !reads_views(graph)))
      fuse(runtime_, graph, faults);
    finish_stage("fused", graph, true);
    return graph;
  }

  void finish_stage(const char* name, const Graph& graph, bool functional) {
    verify(runtime_, graph, functional, name);
    if (options_.keep_stages) stages_.push_back({name, to_text(graph)});
  }

  Runtime& runtime_;
  CompileOptions options_;
  Trace trace_;
  std::size_t operator_count_;
  bool draws_ = false;
  Step last_step_ = Step::kCapture;
  std::vector<Stage> stages_;
  std::vector<std::unique_ptr<Segment>> segments_;
  Epilogue epilogue_;
  Program program_;
};

}  // namespace

std::unique_ptr<CompiledRegion> compile(Runtime& runtime, Trace trace, CompileOptions options) {
  return std::make_unique<Region>(runtime, std::move(trace), options);
}

}  // namespace lockstep::compiled
