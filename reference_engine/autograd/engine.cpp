#include "reference_engine/autograd/engine.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <unordered_map>

#include "reference_engine/autograd/history.h"
#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::reference {
namespace {

Tensor seed_for(Tensor output, Tensor given) {
  if (given) {
    require(given.sizes() == output.sizes(),
            "Mismatch in shape: grad_output has a shape of {} and output has a shape of {}.",
            str(given.sizes()), str(output.sizes()));
    return given;
  }
  if (!output.requires_grad()) return {};
  require(output.numel() == 1, "grad can be implicitly created only for scalar outputs");
  return op("ones_like", {output});
}

/// One backward pass. A node runs when all nodes that feed it have, the latest first.
class Pass {
 public:
  Pass(const BackwardRequest& request, bool accumulates)
      : request_(request),
        runtime_(request.outputs.front().runtime()),
        accumulates_(accumulates),
        captured_(request.inputs.size()) {}

  Tensors run() {
    if (runtime_.tracer != nullptr) fail(ErrorKind::kNotTraceable, "a backward pass");
    std::vector<Edge> roots;
    Tensors seeds;
    for (std::size_t i = 0; i < request_.outputs.size(); ++i) {
      first_serial_ = runtime_.next_serial();
      seeds.push_back(seed_for(request_.outputs[i], request_.grads[i]));
      roots.push_back(gradient_edge(request_.outputs[i]));
      require(roots.back().node != nullptr,
              "element {} of tensors does not require grad and does not have a grad_fn", i);
    }
    const ScopedValue grad_mode(runtime_.modes.grad_enabled, request_.create_graph);
    discover(roots);
    select_inputs();
    send(roots, seeds);
    while (!ready_.empty()) {
      Node* node = ready_.top().second;
      ready_.pop();
      evaluate(*node, tasks_.at(node));
    }
    return captured_;
  }

 private:
  struct Task {
    int waiting = 0;
    bool runs = true;
    Tensors grads;
    std::vector<Node*> feeders;
    /// Pairs of a slot and the index of the requested input whose gradient arrives there.
    std::vector<std::pair<std::size_t, std::size_t>> captures;
  };

  void discover(const std::vector<Edge>& roots) {
    std::vector<Node*> unexplored;
    const auto reach = [&](const Edge& edge, Node* from) {
      if (edge.node == nullptr) return;
      Task& task = tasks_[edge.node];
      if (task.waiting++ == 0) {
        edge.node->prepare(!request_.create_graph && request_.inputs.empty());
        task.grads.resize(edge.node->slots.size());
        unexplored.push_back(edge.node);
      }
      if (from != nullptr && !request_.inputs.empty()) task.feeders.push_back(from);
    };
    for (const Edge& root : roots) reach(root, nullptr);
    while (!unexplored.empty()) {
      Node* node = unexplored.back();
      unexplored.pop_back();
      for (const Edge& edge : node->edges) reach(edge, node);
    }
  }

  /// With `inputs`, only the nodes from which one of them can be reached run.
  void select_inputs() {
    if (request_.inputs.empty()) return;
    for (auto& [node, task] : tasks_) task.runs = false;
    std::vector<Node*> needed;
    for (std::size_t i = 0; i < request_.inputs.size(); ++i) {
      const Tensor input = request_.inputs[i];
      require(input.requires_grad(), "One of the differentiated Tensors does not require grad");
      if (accumulates_) retain_grad(input);
      const Edge edge = gradient_edge(input);
      const auto found = tasks_.find(edge.node);
      if (found == tasks_.end()) continue;
      Task& task = found->second;
      task.captures.emplace_back(edge.slot, i);
      if (accumulates_) needed.push_back(edge.node);
      needed.insert(needed.end(), task.feeders.begin(), task.feeders.end());
    }
    while (!needed.empty()) {
      Task& task = tasks_.at(needed.back());
      needed.pop_back();
      if (std::exchange(task.runs, true)) continue;
      needed.insert(needed.end(), task.feeders.begin(), task.feeders.end());
    }
  }

  void send(const std::vector<Edge>& edges, const Tensors& grads) {
    for (std::size_t i = 0; i < edges.size(); ++i) {
      Node* node = edges[i].node;
      if (node == nullptr) continue;
      Task& task = tasks_.at(node);
      if (!task.runs && task.captures.empty()) continue;
      if (grads[i]) {
        const Tensor grad = fit_gradient(grads[i], edges[i]);
        Tensor& total = task.grads[edges[i].slot];
        total = total ? total + grad : grad;
      }
      if (--task.waiting > 0) continue;
      // Leaves go first, in the order in which they became ready.
      const bool is_leaf = node->edges.empty();
      ready_.emplace(is_leaf ? next_leaf_priority_-- : node->sequence, node);
    }
  }

  static void run_hooks(Node& node, Tensors& grads) {
    const auto* accumulator = dynamic_cast<AccumulateGrad*>(&node);
    for (std::size_t i = 0; i < grads.size(); ++i) {
      // A copy, because a hook may register another.
      const std::vector<GradHook> hooks =
          accumulator != nullptr ? accumulator->leaf()->leaf_hooks : node.slots[i].hooks;
      for (const GradHook& hook : hooks) grads[i] = hook(grads[i]);
      const Tensor retainer = node.slots[i].retainer;
      if (!retainer || !grads[i]) continue;
      store_grad(retainer, retainer->grad ? retainer->grad + grads[i]
                                          : op("clone", {grads[i], "contiguous_format"}));
    }
  }

  /// PyTorch asks the reference count. Ours are not counted, so look for who could hold `grad`.
  [[nodiscard]] bool is_exclusive(Tensor grad) const {
    if (!grad || grad->serial < first_serial_ || grad->was_held_as_grad) return false;
    for (const auto& [node, task] : tasks_) {
      for (const Tensor other : task.grads) {
        if (other && (other == grad || other->view.base == grad)) return false;
      }
    }
    // A hook or a custom Function saw it, and may have kept it.
    return grad->object == nullptr || grad->python_dispatch;
  }

  void evaluate(Node& node, Task& task) {
    Tensors grads = std::exchange(task.grads, {});
    run_hooks(node, grads);
    for (const auto& [slot, input] : task.captures) captured_[input] = grads[slot];
    if (!task.runs) return;
    if (auto* accumulator = dynamic_cast<AccumulateGrad*>(&node)) {
      accumulator->accumulate(grads.front(), is_exclusive(grads.front()));
      return;
    }
    if (request_.sees) request_.sees(node);
    const Tensors results = node.apply(grads);
    if (!request_.retain_graph) node.release();
    send(node.edges, results);
  }

  const BackwardRequest& request_;
  Runtime& runtime_;
  bool accumulates_;
  Tensors captured_;
  std::int64_t first_serial_ = 0;
  std::int64_t next_leaf_priority_ = std::numeric_limits<std::int64_t>::max();
  std::unordered_map<Node*, Task> tasks_;
  std::priority_queue<std::pair<std::int64_t, Node*>> ready_;
};

}  // namespace

Tensor fit_gradient(Tensor grad, Edge edge) {
  const Slot& slot = edge.node->slots[edge.slot];
  if (!is_expandable_to(slot.sizes, grad.sizes())) {
    fail(ErrorKind::kRuntime, "invalid gradient: got {} but expected shape compatible with {}",
         str(grad.sizes()), str(slot.sizes));
  }
  grad = to_dtype(sum_to(grad, slot.sizes), slot.dtype);
  require(grad.device() == slot.device || grad.dim() == 0,
          "invalid gradient: expected device {} but got {}", name_of(slot.device),
          name_of(grad.device()));
  return to_device(grad, slot.device);
}

void backward(const BackwardRequest& request) { Pass(request, true).run(); }

Tensors gradients(const BackwardRequest& request) { return Pass(request, false).run(); }

}  // namespace lockstep::reference
