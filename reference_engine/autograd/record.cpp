#include <algorithm>

#include "reference_engine/autograd/history.h"
#include "reference_engine/autograd/operator_node.h"
#include "reference_engine/dispatch/layers.h"
#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/functions.h"

namespace lockstep::reference {
namespace {

bool any_requires_grad(const Call& call) {
  if (!call.runtime.modes.grad_enabled || !call.op.differentiable) return false;
  const auto requires_grad = [](Tensor tensor) { return tensor && tensor.requires_grad(); };
  return std::any_of(call.args.begin(), call.args.end(), [&](const Arg& arg) {
    if (arg.is_tensor()) return requires_grad(arg.tensor());
    return arg.is_tensors() &&
           std::any_of(arg.tensors().begin(), arg.tensors().end(), requires_grad);
  });
}

bool reads_self(const OperatorNode& node) {
  const Saves saves = node.op.saves;
  if (saves != Saves::kSelfForOthers)
    return saves == Saves::kSelf || saves == Saves::kSelfAndResult;
  return std::any_of(node.edges.begin() + 1, node.edges.end(),
                     [](const Edge& edge) { return edge.node != nullptr; });
}

OperatorNode* make_node(const Call& call) {
  auto* node = call.runtime.new_node<OperatorNode>(call.op, call.args);
  const auto add_input = [node](std::size_t argument, Tensor tensor) {
    if (!tensor) return;
    tensor->was_referenced = true;
    node->edges.push_back(gradient_edge(tensor));
    node->inputs.push_back(
        {argument, tensor.layout(), tensor.device(), SavedTensor::input(tensor)});
  };
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    if (call[i].is_tensor()) add_input(i, call[i].tensor());
    if (!call[i].is_tensors()) continue;
    for (const Tensor tensor : call[i].tensors()) add_input(i, tensor);
  }
  if (call.op.effect == Effect::kInPlace && reads_self(*node)) {
    node->inputs.front().saved = SavedTensor::input(op("clone", {call.self()}));
  }
  return node;
}

/// Of a tuple of results, only the first is differentiable.
void attach(OperatorNode& node, const Tensors& results, bool in_place) {
  for (const Tensor result : results) {
    const Edge edge = node.add_slot(result);
    if (!is_floating(result.dtype()) || (edge.slot > 0 && !node.op.schema.returns_list)) continue;
    if (node.op.effect == Effect::kInPlaceView) {
      extend_history(result, edge);
    } else if (in_place) {
      rebase_history(result, edge);
    } else {
      result->history = edge;
    }
  }
  if (node.op.saves != Saves::kResult && node.op.saves != Saves::kSelfAndResult) return;
  for (const Tensor result : results) {
    node.results.push_back(SavedTensor::result(result, result->history));
  }
}

ViewOrigin origin_of_view(const Call& call) {
  if (!call.runtime.modes.grad_enabled) return ViewOrigin::kNoGrad;
  return call.op.schema.returns_list ? ViewOrigin::kMultiOutput : call.self()->view.origin;
}

void track_views(const Call& call, const Tensors& views) {
  const Tensor self = call.self();
  for (std::size_t i = 0; i < views.size(); ++i) {
    const Tensor view = views[i];
    if (view == self) refuse("__torch_dispatch__ returning its input from {}", call.op.name);
    view->version = self->version;
    if (!call.op.differentiable) continue;
    view->view = {self->view.base ? self->view.base : self, origin_of_view(call), *self->version};
    self->was_referenced = true;
    if (self->python_dispatch) {
      view->view.steps = call.runtime.keep({self->view.steps, &call.op, call.args, i});
    }
  }
}

[[noreturn]] void reject_out(const Call& call) {
  try {
    static_cast<void>(call.op.infer(call));
  } catch (const TensorError&) {
    refuse("{} with a tensor that requires grad, and wrong in another way too", call.op.name);
  }
  fail(ErrorKind::kRuntime,
       "{}(): functions with out=... arguments don't support automatic differentiation, but one of "
       "the arguments requires grad.",
       call.op.schema.name);
}

/// `resize_` and `set_`, whose changes autograd cannot follow.
Tensors change_metadata(const Call& call) {
  const Tensor self = call.self();
  const bool is_set = call.op.schema.name == "set_";
  if (is_set && any_requires_grad(call)) {
    check_writable(self, true);
    refuse("set_ on tensors that require grad");
  }
  require(is_set || !self.requires_grad(), "cannot resize variables that require grad");
  const bool changes = is_set || self.sizes() != call[1].integers();
  call_below_autograd(call);
  if (changes) ++*self->version;
  return {self};
}

}  // namespace

Tensors call_with_autograd(const Call& call) {
  const Operator& op = call.op;
  if (op.effect == Effect::kInPlaceView && op.body != nullptr) return change_metadata(call);

  const bool records = any_requires_grad(call);
  if (records && op.effect == Effect::kOut) reject_out(call);
  const Tensors written = op.written(call.args);
  const bool in_place = !written.empty();
  const bool has_history = records && (!in_place || is_floating(written.front().dtype()));
  if (in_place) check_writable(written.front(), has_history);

  if (has_history && op.effect == Effect::kInPlaceView && call.self()->retains_grad &&
      call.runtime.tracer != nullptr) {
    fail(ErrorKind::kNotTraceable, "{} after retain_grad", op.name);
  }

  OperatorNode* node = has_history ? make_node(call) : nullptr;
  Tensors results = call_below_autograd(call);
  // Whatever a subclass returns from an in-place operator, the caller gets its own tensor back.
  if (in_place) results = written;
  for (const Tensor tensor : written) ++*tensor->version;
  if (op.effect == Effect::kView && op.tracks_view) track_views(call, results);
  const bool gives_integers = !results.empty() && !is_floating(results.front().dtype());
  if (records && op.derivative != nullptr && gives_integers) {
    // Elsewhere PyTorch trips over its own assertion.
    const bool may_leave_floats =
        (op.pointwise && !in_place) || op.name == "_to_copy" || op.name == "copy_";
    if (!may_leave_floats) refuse("{} from a tensor that requires grad to an integer", op.name);
  }
  if (node != nullptr) attach(*node, results, in_place);
  return results;
}

}  // namespace lockstep::reference
