#include <algorithm>

#include "reference_engine/autograd/history.h"
#include "reference_engine/dtensor/collectives.h"
#include "reference_engine/dtensor/dtensor.h"
#include "reference_engine/operators/definition.h"

// PyTorch writes these three as autograd Functions. Here their history is an OperatorNode, which
// the compiled engine can trace and rebuild.
namespace lockstep::reference::dtensor {
namespace {

Spec spec_argument(const Backward& backward, std::size_t index) {
  return Spec::decode(backward[index].integers());
}

void from_local_derivative(Backward& backward) {
  const Placements wanted = spec_argument(backward, 1).settled().placements;
  const Tensor grad = backward.grad();
  const Spec given = spec_of(grad);
  if (given.placements == wanted) {
    backward.set(grad.runtime().modes.grad_enabled ? to_local(grad, wanted) : local_of(grad));
    return;
  }
  if (grad.runtime().modes.grad_enabled) refuse("create_graph through a gradient that must move");
  backward.set(redistribute_local(local_of(grad), grad.sizes(), given, wanted));
}

void to_local_derivative(Backward& backward) {
  Layout whole = spec_argument(backward, 1).whole_layout(backward.grad().layout());
  whole.sizes = backward.sizes();
  backward.set(from_local(backward.grad(), whole, spec_argument(backward, 2)));
}

/// A gradient that is already whole is not split into a pending sum again.
void redistribute_derivative(Backward& backward) {
  Placements wanted = spec_argument(backward, 1).placements;
  const Placements given = spec_of(backward.grad()).placements;
  for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
    if (wanted[axis].is_partial() && !given.at(axis).is_partial()) wanted[axis] = kReplicate;
  }
  backward.set(redistribute(backward.grad(), wanted));
}

const Operator& conversion(std::string_view name) {
  static const std::deque<Operator> kOperators = [] {
    std::deque<Operator> operators;
    Family family(operators, "dtensor");
    family.add("from_local(Tensor self, int[] spec)").derivative(from_local_derivative);
    family.add("to_local(Tensor self, int[] spec, int[] gradient)").derivative(to_local_derivative);
    family.add("redistribute(Tensor self, int[] previous)").derivative(redistribute_derivative);
    return operators;
  }();
  return *std::ranges::find(kOperators, name, &Operator::name);
}

/// Runs `forward` without grad, and makes its result's history the named conversion of `args`.
Tensor apply(std::string_view name, Args args, const std::function<Tensor()>& forward) {
  const Tensor input = args.front().tensor();
  Runtime& runtime = input.runtime();
  const bool records = runtime.modes.grad_enabled && input.requires_grad();
  const ScopedValue no_grad(runtime.modes.grad_enabled, false);
  const Tensor result = forward();
  if (result->view.base) result->view.origin = ViewOrigin::kCustomFunction;
  if (!records) return result;

  auto* node = runtime.new_node<OperatorNode>(conversion(name), std::move(args));
  node->edges.push_back(gradient_edge(input));
  node->inputs.push_back({0, input.layout(), input.device(), SavedTensor::input(input)});
  input->was_referenced = true;
  result->history = node->add_slot(result);
  result->view.version = *result->version;
  return result;
}

Tensor view_of(Tensor tensor) { return op("view_as", {tensor, tensor}); }

/// Whether an asynchronous redistribution returns before its collective has been waited for.
bool stays_pending(const Spec& from, const Placements& to) {
  if (from.placements == to || numel_of(from.mesh) == 1) return false;
  const Placement source = from.placements.front();
  if (to.size() > 1 || to.front().is_shard() || (source.is_shard() && source.dim() != 0)) {
    refuse("async_op=True from {}", from.str());
  }
  return true;
}

}  // namespace

Tensor from_local(Tensor local, const Layout& whole, const Spec& spec) {
  if (local->python_dispatch) refuse("a DTensor of a tensor subclass");
  return apply("from_local", {local, spec.encode()},
               [&] { return make_dtensor(view_of(local), whole, spec); });
}

Tensor to_local(Tensor tensor, const Placements& gradient) {
  const Spec spec = spec_of(tensor);
  return apply("to_local", {tensor, spec.encode(), Spec{spec.mesh, gradient}.encode()},
               [&] { return view_of(local_of(tensor)); });
}

Tensor redistribute(Tensor tensor, const Placements& to, bool asynchronous) {
  const Spec from = spec_of(tensor);
  return apply("redistribute", {tensor, from.encode()}, [&] {
    Tensor local = redistribute_local(local_of(tensor), tensor.sizes(), from, to);
    if (asynchronous && stays_pending(from, to)) local = make_pending(local);
    return make_dtensor(local, tensor.layout(), {from.mesh, to});
  });
}

}  // namespace lockstep::reference::dtensor
