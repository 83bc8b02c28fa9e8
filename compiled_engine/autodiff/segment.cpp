// A segment of plain tensors is compiled with the forward graph, for contiguous gradients, and
// again for others. One with subclasses or a custom Function is captured when its first gradient
// arrives, and ends wherever a gradient leaves it, which keeps dispatch and collectives in eager
// order.
//
// Nodes run eagerly under `create_graph=True` or a dispatch mode, if they raise or break the graph,
// if they were made at a break, and in a plain segment that gradients leave early if the pass has
// `inputs` or meets a spoilt tensor. Hooks, and sums of gradients that meet, run between segments.

#include "compiled_engine/autodiff/segment.h"

#include <algorithm>
#include <queue>
#include <span>

#include "compiled_engine/autodiff/survivors.h"
#include "reference_engine/autograd/engine.h"
#include "reference_engine/autograd/operator_node.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::compiled {
namespace {

using reference::Edge;
using reference::Node;
using reference::Runtime;
using reference::SavedTensor;
using reference::ScopedValue;

constexpr std::size_t kMostVariants = 8;

Tensors saved_tensors(const Nodes& members) {
  Tensors tensors;
  for (Node* member : members) {
    for (const SavedTensor* saved : saved_by(*member)) tensors.push_back(saved->tensor);
  }
  return tensors;
}

Tensors operands_of(const Nodes& members, Tensors grads) {
  const Tensors saved = saved_tensors(members);
  grads.insert(grads.end(), saved.begin(), saved.end());
  return grads;
}

std::vector<bool> presence_of(const Tensors& grads) {
  std::vector<bool> present;
  for (const Tensor grad : grads) present.push_back(bool(grad));
  return present;
}

bool has_subclass(const Tensors& tensors) {
  const auto is_subclass = [](Tensor tensor) { return tensor && tensor->python_dispatch; };
  // A subclass may answer a view operator with a plain tensor.
  return std::ranges::any_of(tensors, [&](Tensor tensor) {
    return is_subclass(tensor) || (tensor && is_subclass(tensor->view.base));
  });
}

bool has_hooks(const Node& node) {
  return std::ranges::any_of(node.slots, [](const auto& slot) { return !slot.hooks.empty(); });
}

/// A leaf takes over its gradient's memory unless a node that has yet to run holds that tensor too.
/// So where a gradient may reach a leaf unchanged, as through a sum, the leaf must come next.
bool may_pass_gradient_to_leaf(const Node& node) {
  const auto* call = dynamic_cast<const reference::OperatorNode*>(&node);
  return call != nullptr && call->op.saves == reference::Saves::kNothing &&
         std::ranges::any_of(node.edges, [&](const Edge& edge) {
           return edge.node != nullptr && edge.node->edges.empty() &&
                  edge.node->slots[edge.slot].sizes == node.slots.front().sizes;
         });
}

/// A custom Function may write what later nodes saved, and a later hook looks behind a change of
/// layout for the tensor's earlier ones.
bool stands_alone(const Node& node) { return runs_program(node) || changes_layout(node); }

bool meets_python(const Nodes& members) {
  return has_subclass(saved_tensors(members)) || std::ranges::any_of(members, [](const Node* node) {
           const auto* call = dynamic_cast<const reference::OperatorNode*>(node);
           return runs_program(*node) || (call != nullptr && call->op.family == "dtensor");
         });
}

/// Whether gradients enter the nodes from `first` to `last` only at the first, and leave them only
/// at the last.
bool is_closed(const Nodes& run, std::size_t first, std::size_t last) {
  for (std::size_t i = 0; i < last; ++i) {
    for (const Edge& edge : run[i]->edges) {
      const auto to = static_cast<std::size_t>(std::ranges::find(run, edge.node) - run.begin());
      const bool is_inner = to > first && to <= last;
      if (edge.node != nullptr && is_inner != (i >= first)) return false;
    }
  }
  return true;
}

/// The engine adds a gradient that leaves a segment to others only after the whole segment. On a
/// subclass that sum can be seen, and may be a collective, so it must come where eager has it.
std::vector<Nodes> cut_at_exits(const Nodes& run) {
  constexpr std::size_t kMostMembers = 16;
  std::vector<Nodes> pieces;
  for (std::size_t first = 0; first < run.size(); first += pieces.back().size()) {
    std::size_t last = std::min(run.size(), first + kMostMembers) - 1;
    while (last > first && !is_closed(run, first, last)) --last;
    const auto members = std::span(run).subspan(first, last - first + 1);
    pieces.emplace_back(members.begin(), members.end());
  }
  return pieces;
}

bool has_mode(const Runtime& runtime) {
  return runtime.python != nullptr && runtime.python->has_mode();
}

Tensor as_if_contiguous(Tensor tensor) {
  const Layout layout = contiguous_layout(tensor.sizes(), tensor.dtype());
  tensor.runtime().grow_storage(*tensor->storage, layout.extent() * size_of(layout.dtype));
  return tensor.runtime().new_tensor(tensor->storage, layout);
}

bool is_intact(const Nodes& members) {
  return std::ranges::all_of(members, [](Node* member) {
    return std::ranges::all_of(saved_by(*member), [](const SavedTensor* saved) {
      return !saved->tensor ||
             (*saved->tensor->version == saved->version && !saved->was_detached());
    });
  });
}

/// Latest first, but each after all that feed it: a view's history is remade after a write only
/// when it is used, and so is younger than the node that uses it.
Nodes in_backward_order(const Nodes& nodes) {
  std::unordered_map<Node*, int> feeders;
  for (const Node* node : nodes) {
    for (const Edge& edge : node->edges) ++feeders[edge.node];
  }
  std::priority_queue<std::pair<std::int64_t, Node*>> ready;
  for (Node* node : nodes) {
    if (!feeders.contains(node)) ready.emplace(node->sequence, node);
  }
  Nodes ordered;
  while (!ready.empty()) {
    ordered.push_back(ready.top().second);
    ready.pop();
    for (const Edge& edge : ordered.back()->edges) {
      if (edge.node != nullptr && --feeders[edge.node] == 0)
        ready.emplace(edge.node->sequence, edge.node);
    }
  }
  return ordered;
}

/// The nodes that compute gradients for tensors that escape, in the order of a backward pass, and
/// which of them are the history of such a tensor.
std::pair<Nodes, std::unordered_set<Node*>> escaping_graph(const Trace& trace) {
  const Survivors survivors = find_survivors(trace, [](const Node&, Tensor) { return false; });
  std::unordered_set<Node*> roots;
  for (reference::TensorImpl* tensor : survivors.tensors.objects()) {
    if (!trace.saved_outputs.contains(tensor)) roots.insert(tensor->history.node);
  }
  Nodes nodes = in_backward_order(survivors.nodes.objects());
  std::erase_if(nodes, [](const Node* node) { return node->edges.empty(); });
  return {nodes, roots};
}

}  // namespace

Tensors BackwardStep::grads() const {
  return {operands.begin(), operands.begin() + std::ssize(members.front()->slots)};
}

Tensors BackwardStep::derive(Tensors grads) const {
  for (Tensor& grad : grads) {
    if (grad && grad.runtime().tracer != nullptr) grad = grad.runtime().tracer->stand_in(grad);
  }
  std::unordered_map<Node*, Tensors> pending;
  for (Node* member : members) pending[member].resize(member->slots.size());
  pending[members.front()] = std::move(grads);
  Tensors exits;
  for (Node* member : members) {
    const Tensors results = member->apply(pending[member]);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Edge edge = member->edges[i];
      if (edge.node == nullptr) continue;
      const auto inner = pending.find(edge.node);
      const bool fits = results[i] && (fits_exits || inner != pending.end());
      const Tensor grad = fits ? fit_gradient(results[i], edge) : results[i];
      if (inner == pending.end()) {
        exits.push_back(grad);
      } else if (grad) {
        Tensor& total = inner->second[edge.slot];
        total = total ? total + grad : grad;
      }
    }
  }
  return exits;
}

std::string BackwardStep::name() const {
  std::string text;
  for (const Node* member : members) text += (text.empty() ? "" : ", ") + member->name();
  return text;
}

std::vector<Edge> exits_of(const Nodes& members) {
  const std::unordered_set<Node*> inner(members.begin(), members.end());
  std::vector<Edge> exits;
  for (const Node* member : members) {
    for (const Edge& edge : member->edges) {
      if (edge.node != nullptr && !inner.contains(edge.node)) exits.push_back(edge);
    }
  }
  return exits;
}

std::vector<std::unique_ptr<Segment>> derive_backward(Runtime& runtime, const Trace& trace,
                                                      CompileOptions options) {
  const auto [nodes, roots] = escaping_graph(trace);
  // A node joins the segment before it if only that segment feeds it. Segments are thus
  // unbroken stretches of eager autograd's order, and running them keeps that order.
  std::vector<Nodes> runs;
  std::unordered_map<Node*, std::size_t> first_feeder;
  for (Node* node : nodes) {
    const auto feeder = first_feeder.find(node);
    const bool is_inner = feeder != first_feeder.end() && feeder->second == runs.size() - 1;
    const bool escapes = roots.contains(node) && !options.faults.has(Fault::kOutputNotCut);
    if (!is_inner || escapes || has_hooks(*node) || stands_alone(*node) ||
        stands_alone(*runs.back().front()) || may_pass_gradient_to_leaf(*runs.back().back())) {
      runs.emplace_back();
    }
    runs.back().push_back(node);
    for (const Edge& edge : node->edges) first_feeder.try_emplace(edge.node, runs.size() - 1);
  }
  std::vector<std::unique_ptr<Segment>> segments;
  for (const Nodes& run : runs) {
    for (Nodes& members : meets_python(run) ? cut_at_exits(run) : std::vector<Nodes>{run})
      segments.push_back(std::make_unique<Segment>(runtime, std::move(members), options));
  }
  return segments;
}

Segment::Segment(Runtime& runtime, Nodes members, CompileOptions options)
    : runtime_(runtime),
      members_(std::move(members)),
      options_(options),
      meets_python_(meets_python(members_)),
      is_closed_(is_closed(members_, 0, members_.size() - 1)) {
  if (meets_python_ || has_mode(runtime)) return;
  Tensors grads;
  for (const reference::Slot& slot : members_.front()->slots) {
    Layout layout = contiguous_layout(slot.sizes, slot.dtype);
    reference::Storage* storage =
        runtime.new_storage(layout.extent() * size_of(slot.dtype), false, slot.device);
    grads.push_back(is_floating(slot.dtype) ? runtime.new_tensor(storage, std::move(layout))
                                            : Tensor());
  }
  const ScopedValue modes(runtime.modes,
                          {.grad_enabled = false, .default_dtype = runtime.modes.default_dtype});
  const std::optional<Tensors> read = add_variant({members_, operands_of(members_, grads)});
  if (!read) return;
  read_.emplace();
  for (const Tensor tensor : *read) read_->insert(tensor.impl());
}

std::vector<Stage> Segment::stages() const {
  return read_ ? variants_.front().region->stages() : std::vector<Stage>();
}

std::optional<Tensors> Segment::add_variant(const BackwardStep& step) {
  Variant variant{runtime_.modes, presence_of(step.grads())};
  const std::unique_ptr<RegionTracer> tracer = RegionTracer::start(runtime_, options_);
  try {
    for (const Tensor exit : step.derive(step.grads())) {
      variant.exits.push_back(exit ? std::optional(tracer->add_output(exit)) : std::nullopt);
    }
    variant.region = tracer->finish();
  } catch (const reference::TensorError&) {
    return std::nullopt;  // If it is a true error, the backward pass will raise it.
  }
  Numbering<reference::TensorImpl> distinct;
  std::vector<std::size_t> first_places;
  for (std::size_t i = 0; i < step.operands.size(); ++i) {
    if (distinct.add(step.operands[i].impl()).second) first_places.push_back(i);
  }
  for (const Tensor input : tracer->inputs())
    variant.sources.push_back(first_places[distinct.number_of(input.impl())]);
  variants_.push_back(std::move(variant));
  return tracer->inputs();
}

std::optional<Tensors> Segment::try_variant(const Variant& variant,
                                            const BackwardStep& step) const {
  if (variant.modes != runtime_.modes || variant.has_grad != presence_of(step.grads()))
    return std::nullopt;
  Tensors inputs;
  for (const std::size_t source : variant.sources) inputs.push_back(step.operands[source]);
  if (!variant.region->accepts(inputs)) return std::nullopt;
  const std::optional<Tensors> outputs = variant.region->run(inputs, nullptr);
  if (!outputs) return std::nullopt;
  Tensors exits;
  for (const std::optional<std::size_t> output : variant.exits)
    exits.push_back(output ? (*outputs)[*output] : Tensor());
  return exits;
}

std::optional<Tensors> Segment::run_plain(const BackwardStep& step) {
  for (const Variant& variant : variants_) {
    if (std::optional<Tensors> exits = try_variant(variant, step)) return exits;
  }
  if (variants_.size() >= kMostVariants || !add_variant(step)) return std::nullopt;
  if (options_.keep_stages && options_.host != nullptr) {
    std::string text = fmt::format("backward of {}, for another layout\n", step.name());
    for (const Stage& stage : variants_.back().region->stages())
      text += stage.name + ":\n" + stage.text;
    options_.host->note(text);
  }
  return try_variant(variants_.back(), step);
}

std::optional<Tensors> Segment::run_captured(const BackwardStep& step) {
  for (const std::shared_ptr<CapturedBackward>& captured : captures_) {
    if (std::optional<Tensors> exits = captured ? captured->run(step) : std::nullopt) return exits;
  }
  if (captures_.size() >= kMostVariants || options_.host == nullptr) return std::nullopt;
  captures_.push_back(options_.host->capture(step));
  return captures_.back() ? captures_.back()->run(step) : std::nullopt;
}

Tensors Segment::run(const Nodes& members, const Tensors& grads, bool is_released) {
  BackwardStep step{members, operands_of(members, grads), !meets_python_, is_released};
  const bool meets_objects = meets_python_ || has_subclass(step.operands);
  if (!options_.does(Step::kAll) && !options_.does(options_.host->step_of(step, meets_objects)))
    return step.derive(step.grads());
  if (options_.faults.has(Fault::kTangentLayoutAssumed) && grads[0] && !grads[0]->python_dispatch) {
    step.operands[0] = as_if_contiguous(grads[0]);
  } else if (options_.faults.any() && options_.host != nullptr) {
    std::ranges::copy(options_.host->receive(step), step.operands.begin());
  }
  // A plain graph finds each input in one place, so a gradient must not be another operand as well.
  const bool is_ambiguous = std::ranges::any_of(
      grads, [&](Tensor grad) { return grad && std::ranges::count(step.operands, grad) > 1; });
  // Nor does it guard on what would make a derivative raise.
  const bool is_plain = !meets_objects && !is_ambiguous && !is_released && is_intact(members);
  if (has_mode(runtime_)) {
    note_eager(members, "a dispatch mode is on");
  } else if (std::optional<Tensors> exits = is_plain ? run_plain(step) : run_captured(step)) {
    return *exits;
  } else {
    note_eager(members, "it raises, breaks the graph or has been compiled too often");
  }
  return step.derive(step.grads());
}

void Segment::note_eager(const Nodes& members, std::string_view reason) const {
  if (!options_.keep_stages || options_.host == nullptr) return;
  options_.host->note(
      fmt::format("backward of {} runs eagerly: {}\n", BackwardStep{members}.name(), reason));
}

void SegmentNode::connect(Nodes members) {
  members_ = std::move(members);
  slots = members_.front()->slots;
  edges = exits_of(members_);
}

// In a closed segment a pass needs all members or none, and nothing comes between them.
void SegmentNode::prepare(bool ordinary) {
  // An error must come from the member that has it, after those before it have had their effects.
  const bool may_raise = released_ || !is_intact(members_);
  if (segment_.is_closed_for_pass() || (ordinary && !may_raise)) return;
  dissolved_ = true;
  edges = members_.front()->edges;
}

Tensors SegmentNode::apply(const Tensors& grads) {
  if (dissolved_) {
    segment_.note_eager({members_.front()}, "the pass builds a graph, selects inputs or raises");
    return members_.front()->apply(grads);
  }
  return segment_.run(members_, grads, released_);
}

void SegmentNode::release() {
  released_ = true;
  for (Node* member : members_) {
    member->release();
    if (dissolved_) break;
  }
}

}  // namespace lockstep::compiled
