#include "compiled_engine/epilogue/epilogue.h"

#include <algorithm>
#include <array>

#include "reference_engine/autograd/history.h"
#include "reference_engine/autograd/operator_node.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::compiled {

using reference::AccumulateGrad;
using reference::CopySlices;
using reference::Edge;
using reference::Node;
using reference::op;
using reference::OperatorNode;
using reference::SavedTensor;
using reference::Storage;
using reference::TensorImpl;

/// One run of the epilogue. It maps each traced thing to the real one.
class Epilogue::Rebuild {
 public:
  Rebuild(const Epilogue& plan, reference::Runtime& runtime, const InputSet& inputs,
          CallbackCopier* callbacks)
      : plan_(plan),
        trace_(plan.trace_),
        runtime_(runtime),
        inputs_(inputs),
        callbacks_(callbacks) {
    for (const auto& [traced, input] : trace_.input_storages)
      storages_[traced] = inputs.tensors[input]->storage;
    for (std::size_t i = 0; i < inputs.tensors.size(); ++i) {
      const TensorImpl& input = *inputs.tensors[i];
      counters_[trace_.stand_ins[i]->version] = {input.version, *input.version};
      input_histories_.push_back(input.history);
    }
  }

  Tensors run(std::vector<Memory> contents) {
    place_contents(std::move(contents));
    for (TensorImpl* traced : plan_.survivors_.tensors.objects())
      tensors_.push_back(make_tensor(Tensor(traced)));
    for (Node* traced : plan_.nodes_) make_node(*traced);
    for (Node* traced : plan_.nodes_) connect(*traced);
    connect_segments();
    for (TensorImpl* traced : plan_.survivors_.tensors.objects())
      copy_autograd_state(Tensor(traced));
    if (is_planted(Fault::kUnusedOutputGetsZeros)) give_leaves_zeros();

    Tensors outputs;
    for (TensorImpl* traced : trace_.outputs.objects()) outputs.push_back(real(Tensor(traced)));
    return outputs;
  }

 private:
  struct Counter {
    std::int64_t* real;
    std::int64_t start;  ///< What a traced version of zero stands for.
  };

  [[nodiscard]] bool is_planted(Fault fault) const { return plan_.faults_.has(fault); }
  [[nodiscard]] bool is_input(Tensor traced) const {
    return trace_.stand_ins.contains(traced.impl());
  }

  [[nodiscard]] Tensor real(Tensor traced) const {
    return traced ? tensors_[plan_.survivors_.tensors.number_of(traced.impl())] : traced;
  }

  [[nodiscard]] Edge real(Edge traced) const {
    if (traced.node == nullptr) return {};
    if (const auto* history = dynamic_cast<InputHistory*>(traced.node))
      return input_histories_[history->input];
    const auto segment = segment_nodes_.find(traced.node);
    return {segment != segment_nodes_.end() ? segment->second : nodes_.at(traced.node),
            traced.slot};
  }

  [[nodiscard]] std::int64_t real_version(Tensor traced, std::int64_t version) const {
    return counters_.at(traced->version).start + version;
  }

  static bool are_equal(const Memory& a, const Memory& b) {
    std::array<reference::Bytes, 2> staging;
    return a.device() == b.device() && a.read(staging[0]) == b.read(staging[1]);
  }

  void place_contents(std::vector<Memory> contents) {
    Storage* previous = nullptr;
    for (std::size_t i = 0; i < contents.size(); ++i) {
      Storage*& storage = storages_[plan_.computed_[i]];
      if (storage != nullptr) {
        storage->memory = std::move(contents[i]);
      } else if (is_planted(Fault::kEqualOutputsShareStorage) && previous != nullptr &&
                 are_equal(previous->memory, contents[i])) {
        storage = previous;
      } else {
        previous = storage = runtime_.new_storage(plan_.computed_[i]->size, std::move(contents[i]));
      }
    }
  }

  Tensor make_tensor(Tensor traced) {
    Storage*& storage = storages_[traced->storage];
    if (storage == nullptr) {
      storage = runtime_.new_storage(traced->storage->size, false, traced.device());
      storage->of_wrapper = true;
    }
    Tensor tensor;
    if (is_input(traced)) {
      tensor = Tensor(inputs_.tensors[trace_.stand_ins.number_of(traced.impl())]);
      tensor->storage = storage;
      if (!is_planted(Fault::kMetadataWriteLost)) tensor->layout = traced.layout();
    } else {
      tensor = runtime_.new_tensor(storage, traced.layout());
      tensor->python_dispatch = traced->python_dispatch;
    }
    const Counter counter =
        counters_.try_emplace(traced->version, Counter{tensor->version, 0}).first->second;
    tensor->version = counter.real;
    if (!is_planted(Fault::kVersionNotBumped)) *counter.real = counter.start + *traced->version;
    return tensor;
  }

  Node* accumulator_for(const AccumulateGrad& traced) {
    const Tensor leaf = real(traced.leaf());
    const reference::Slot& slot = traced.slots.front();
    const Node* kept = leaf->accumulator;
    if (kept == nullptr || kept->slots[0].sizes != slot.sizes ||
        kept->slots[0].dtype != slot.dtype || kept->slots[0].device != slot.device) {
      leaf->accumulator = runtime_.new_node<AccumulateGrad>(leaf);
      leaf->accumulator->slots = traced.slots;
    }
    return leaf->accumulator;
  }

  /// Without edges, and with the saved tensors still the traced ones.
  Node* copy_of(const Node& traced) {
    Node* node = nullptr;
    if (const auto* slices = dynamic_cast<const CopySlices*>(&traced)) {
      node = runtime_.new_node<CopySlices>(slices->base, slices->view, slices->steps,
                                           copy_of(*slices->write));
    } else if (const auto* function = dynamic_cast<const reference::ProgramNode*>(&traced)) {
      node = callbacks_->copy(*function);
      node->edges = traced.edges;
    } else {
      const auto& call = dynamic_cast<const OperatorNode&>(traced);
      auto* copy = runtime_.new_node<OperatorNode>(call.op, call.args);
      copy->inputs = call.inputs;
      copy->results = call.results;
      copy->edges = call.edges;  // Under CopySlices they only say which gradients are needed.
      node = copy;
    }
    node->slots = traced.slots;
    for (reference::Slot& slot : node->slots) {
      slot.retainer = {};  // It follows the real tensor's history, in `replace_history`.
      for (reference::GradHook& hook : slot.hooks) hook = callbacks_->copy(hook);
    }
    return node;
  }

  void make_node(Node& traced) {
    if (dynamic_cast<InputHistory*>(&traced) != nullptr) {
      const Edge history = real(Edge{&traced, 0});
      for (const reference::GradHook& hook : traced.slots.front().hooks)
        history.node->slots[history.slot].hooks.push_back(callbacks_->copy(hook));
      return;
    }
    const auto* accumulator = dynamic_cast<AccumulateGrad*>(&traced);
    nodes_[&traced] = accumulator != nullptr ? accumulator_for(*accumulator) : copy_of(traced);
    const auto segment = plan_.segment_of_.find(&traced);
    if (segment != plan_.segment_of_.end() && segment->second->members().front() == &traced) {
      segment_nodes_[&traced] = runtime_.new_node<SegmentNode>(*segment->second);
    }
  }

  void connect(Node& traced) {
    if (traced.edges.empty()) return;
    Node& node = *nodes_.at(&traced);
    node.edges.clear();
    for (const Edge& edge : traced.edges) node.edges.push_back(real(edge));
    for (SavedTensor* saved : saved_by(node)) {
      const Tensor tensor = saved->tensor;
      *saved = plan_.keeps(traced, tensor)
                   ? SavedTensor{real(tensor), real_version(tensor, saved->version),
                                 real(saved->result_of), saved->had_history}
                   : SavedTensor();
    }
  }

  void connect_segments() {
    for (const auto& [first, node] : segment_nodes_) {
      Nodes members;
      for (Node* member : plan_.segment_of_.at(first)->members())
        members.push_back(nodes_.at(member));
      node->connect(std::move(members));
    }
  }

  void copy_autograd_state(Tensor traced) {
    const Tensor tensor = real(traced);
    tensor->leaf_requires_grad = traced->leaf_requires_grad;
    for (const reference::GradHook& hook : traced->leaf_hooks)
      tensor->leaf_hooks.push_back(callbacks_->copy(hook));
    tensor->was_referenced = tensor->was_referenced || traced->was_referenced;
    if (!is_input(traced) || trace_.used_grads.contains(trace_.stand_ins.number_of(traced.impl())))
      reference::store_grad(tensor, real(traced->grad));
    if (traced->view.base && (is_input(traced) || !is_planted(Fault::kOutputViewLosesBase))) {
      tensor->view = traced->view;
      tensor->view.base = real(traced->view.base);
      tensor->view.version = real_version(traced, traced->view.version);
    }
    if (is_input(traced) && is_planted(Fault::kInputHistoryNotUpdated)) return;
    if (is_planted(Fault::kInGraphParameterIsView) && !is_input(traced) &&
        traced->leaf_requires_grad && *traced->version > 0) {
      tensor->history = op("alias", {tensor})->history;
      return;
    }
    if (const Edge history = real(traced->history); history != tensor->history)
      replace_history(tensor, history);
  }

  /// A planted fault: backward through any output gives every leaf of the graph a gradient.
  void give_leaves_zeros() {
    Tensors leaves;
    for (Node* traced : plan_.nodes_) {
      if (const auto* accumulator = dynamic_cast<AccumulateGrad*>(traced))
        leaves.push_back(real(accumulator->leaf()));
    }
    for (const auto& [traced, node] : segment_nodes_) {
      node->slots.front().hooks.emplace_back([leaves](Tensor grad) {
        for (const Tensor leaf : leaves)
          leaf->grad = leaf->grad ? leaf->grad : op("zeros_like", {leaf});
        return grad;
      });
    }
  }

  const Epilogue& plan_;
  const Trace& trace_;
  reference::Runtime& runtime_;
  const InputSet& inputs_;
  CallbackCopier* callbacks_;
  std::vector<Edge> input_histories_;
  std::unordered_map<Storage*, Storage*> storages_;
  std::unordered_map<std::int64_t*, Counter> counters_;
  Tensors tensors_;
  std::unordered_map<Node*, Node*> nodes_;
  std::unordered_map<Node*, SegmentNode*> segment_nodes_;
};

Epilogue::Epilogue(const Trace& trace, const std::vector<std::unique_ptr<Segment>>& segments,
                   Faults faults)
    : trace_(trace), faults_(faults) {
  for (const std::unique_ptr<Segment>& segment : segments) {
    for (const Node* member : segment->members()) segment_of_[member] = segment.get();
  }
  survivors_ =
      find_survivors(trace, [this](const Node& node, Tensor saved) { return keeps(node, saved); });
  nodes_ = survivors_.nodes.objects();
  std::ranges::sort(nodes_, {}, &Node::sequence);

  std::unordered_set<Storage*> given;
  for (const Trace::InputStorage& input : trace.input_storages) given.insert(input.traced);
  for (const Instruction& instruction : trace.graph.instructions) {
    if (instruction.op == nullptr) continue;
    const reference::Effect effect = instruction.op->effect;
    if (effect == reference::Effect::kOut && faults.has(Fault::kInputNotWrittenBack)) continue;
    if (effect != reference::Effect::kInPlace && effect != reference::Effect::kOut) continue;
    for (const Ref& target : instruction.outputs) {
      if (given.contains(trace.buffers[target.buffer])) computed_.add(trace.buffers[target.buffer]);
    }
  }
  for (const TensorImpl* tensor : survivors_.tensors.objects()) {
    if (!given.contains(tensor->storage) && !tensor->storage->of_wrapper)
      computed_.add(tensor->storage);
  }
}

bool Epilogue::keeps(const Node& node, Tensor saved) const {
  const auto segment = segment_of_.find(&node);
  return segment == segment_of_.end() || segment->second->reads(saved);
}

Step Epilogue::last_step() const {
  for (TensorImpl* output : trace_.outputs.objects()) {
    if (!trace_.stand_ins.contains(output) && output->leaf_requires_grad && *output->version > 0)
      return Step::kWrittenLeaves;
  }
  Step last = Step::kCapture;
  for (std::size_t i = 0; i < trace_.input_states.size(); ++i) {
    const TensorImpl& input = *trace_.stand_ins[i];
    if (input.layout != trace_.input_states[i].layout) return Step::kLayoutsOfInputs;
    if (input.history != trace_.input_states[i].history) last = Step::kHistoriesOfInputs;
  }
  return last;
}

Tensors Epilogue::run(reference::Runtime& runtime, const InputSet& inputs,
                      std::vector<Memory> contents, CallbackCopier* callbacks) const {
  return Rebuild(*this, runtime, inputs, callbacks).run(std::move(contents));
}

}  // namespace lockstep::compiled
