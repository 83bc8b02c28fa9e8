#include "reference_engine/dtensor/module.h"

#include "language/builtins/helpers.h"
#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/dtensor/collectives.h"
#include "reference_engine/dtensor/dtensor.h"
#include "reference_engine/dtensor/mesh_objects.h"
#include "reference_engine/dtensor/placement_objects.h"
#include "reference_engine/operators/functions.h"
#include "reference_engine/operators/view_layouts.h"

namespace lockstep::reference::dtensor {
namespace {

using language::taking;

/// Refuses subclasses, which would have a say in how the DTensor is made.
Tensor expect_plain(Value value) {
  const Class* type = &type_of(value);
  if (type != &tensor_class() && type != &parameter_class()) language::refuse_argument(value);
  return tensor_of(value);
}

Spec to_spec(Run& run, Value mesh, Value placements, Tensor tensor) {
  const Shape sizes = to_mesh(run, mesh);
  return {sizes, to_placements(run, placements, sizes, tensor.dim())};
}

Value call_from_local(Run& run, const PyArgs& args) {
  const auto [data, mesh, placements, check, shape, stride] = args.bind(
      {"local_tensor", "device_mesh", "placements?", "*run_check?", "*shape?", "*stride?"});
  const Tensor local = to_device(expect_plain(data), device_of_mesh(mesh));
  const Spec spec = to_spec(run, mesh, placements, local);
  if (flag_or(run, check, false) && numel_of(spec.mesh) > 1) refuse("from_local with run_check");
  Layout whole = spec.whole_layout(local.layout());
  if (shape.is_given() || stride.is_given()) {
    if (!shape.is_given() || !stride.is_given()) refuse("from_local with only a shape or a stride");
    whole = strided_layout(to_shape(run, shape), to_shape(run, stride), 0, local.dtype());
    if (whole.dim() != local.dim() ||
        spec.local_sizes(whole.sizes, member_of(run).rank, spec.mesh.size()) != local.sizes()) {
      refuse("from_local with a shape that the local tensor is no part of");
    }
  }
  return wrap(run, from_local(local, whole, spec));
}

Value call_distribute(Run& run, const PyArgs& args) {
  const auto [data, mesh, placements] = args.bind({"tensor", "device_mesh", "placements?"});
  const Tensor whole = expect_plain(data);
  require(is_leaf(whole), "`distribute_tensor` should be used to distribute leaf tensors");
  if (whole.numel() == 0) refuse("distributing an empty tensor");
  const Spec spec = to_spec(run, mesh, placements, whole);
  const Tensor local =
      distribute_local(to_device(op("detach", {whole}), device_of_mesh(mesh)), spec);
  const Tensor tensor = make_dtensor(local, whole.layout(), spec);
  for (const Tensor each : {local, tensor}) set_requires_grad(each, whole.requires_grad());
  return wrap(run, tensor);
}

Tensor unwrapped(Run& run, Tensor tensor, Value gradient) {
  const Spec spec = spec_of(tensor);
  return to_local(tensor, gradient.is_given()
                              ? to_placements(run, gradient, spec.mesh, tensor.dim())
                              : spec.settled().placements);
}

Value call_to_local(Run& run, const PyArgs& args) {
  const auto [self, gradient] = args.bind({"self", "*grad_placements?"});
  const Tensor tensor = expect_tensor(self);
  const bool has_grad = runtime_of(run).modes.grad_enabled;
  const Tensor local = has_grad ? unwrapped(run, tensor, gradient) : local_of(tensor);
  if (!is_parameter(run, self)) return wrap(run, local);
  const Value marked = wrap(run, has_grad ? local : op("view_as", {local, local}));
  set_attribute(run, marked, run.str("_is_param"), Value::boolean(true));
  return marked;
}

Value call_full_tensor(Run& run, const PyArgs& args) {
  const auto [self, gradient] = args.bind({"self", "*grad_placements?"});
  const Tensor tensor = expect_tensor(self);
  const Placements everywhere(spec_of(tensor).mesh.size());
  return wrap(run, unwrapped(run, redistribute(tensor, everywhere), gradient));
}

Value call_redistribute(Run& run, const PyArgs& args) {
  const auto [self, mesh, placements, asynchronous] =
      args.bind({"self", "device_mesh?", "placements", "*async_op?"});
  const Tensor tensor = expect_tensor(self);
  const Spec from = spec_of(tensor);
  if (mesh.is_given() && to_mesh(run, mesh) != from.mesh) refuse("redistributing to another mesh");
  require(placements.is_given(), "placements is needed for redistribute");
  const Placements to = to_placements(run, placements, from.mesh, tensor.dim());
  for (std::size_t axis = 0; axis < to.size(); ++axis) {
    require(!to[axis].is_partial() || to[axis] == from.placements[axis],
            "redistributing to Partial is for internal use only");
  }
  return wrap(run, redistribute(tensor, to, flag_or(run, asynchronous, false)));
}

void define_dtensor(Value no_torch_function) {
  ClassBuilder(dtensor_class())
      .constant("__torch_function__", no_torch_function)
      .constructor(language::refusing("calling DTensor"))
      .static_method("from_local", guarded(call_from_local))
      .method("to_local", guarded(call_to_local))
      .method("full_tensor", guarded(call_full_tensor))
      .method("redistribute", guarded(call_redistribute))
      .property("placements", guarded([](Run& run, const PyArgs& args) -> Value {
                  Values values;
                  for (const Placement each : spec_of(expect_tensor(args[0])).placements) {
                    values.push_back(placement_value(run, each));
                  }
                  return run.tuple(std::move(values));
                }))
      .property("device_mesh", guarded([](Run& run, const PyArgs& args) {
                  return mesh_value(run, spec_of(expect_tensor(args[0])).mesh);
                }))
      .lacks("_spec _op_dispatcher __tensor_flatten__ __tensor_unflatten__");
  const Native wait =
      taking(1, [](Run& run, const PyArgs& args) { return get_attribute(run, args[0], "elem"); });
  ClassBuilder(pending_class())
      .constant("__torch_function__", no_torch_function)
      .constructor(language::refusing("calling AsyncCollectiveTensor"))
      .method("wait", wait)
      .method("trigger_wait", wait)
      .lacks("completed __tensor_flatten__ __tensor_unflatten__");
}

Shape all_ranks(Run& run) { return peers({member_of(run).group->size()}, 0, 0); }

void define_process_group(language::ModuleBuilder module) {
  module.function("get_rank", taking(0, guarded(own_rank)))
      .function("get_world_size", taking(0, guarded([](Run& run, const PyArgs&) {
                                           return Value::integer(member_of(run).group->size());
                                         })))
      .function("barrier", taking(0, guarded([](Run& run, const PyArgs&) {
                                    run.heap().leave("a barrier");
                                    const Membership& self = member_of(run);
                                    self.group->exchange(self.rank, {all_ranks(run), "barrier"},
                                                         {});
                                    return Value::none();
                                  })))
      .function("all_reduce", guarded([](Run& run, const PyArgs& args) {
                  const Tensor tensor = expect_plain(args.bind({"tensor"})[0]);
                  if (tensor.requires_grad() || !tensor.layout().is_contiguous()) {
                    refuse("all_reduce of a tensor that requires grad or is not contiguous");
                  }
                  receive_into(tensor, all_reduce(tensor, Reduce::kSum, all_ranks(run)));
                  return Value::none();
                }));
}

}  // namespace

void install(Library& library) {
  const std::array placements = define_placements();
  Class& mesh = define_mesh();
  define_dtensor(library.module("torch._C").get("_disabled_torch_function_impl"));
  define_process_group(library.module("torch.distributed"));
  library.module("torch.distributed._functional_collectives").type(pending_class());

  language::ModuleBuilder meshes = library.module("torch.distributed.device_mesh");
  meshes.type(mesh).function("init_device_mesh", guarded(init_device_mesh));
  const Value distribute = language::Shared::function("torch.distributed.tensor.distribute_tensor",
                                                      guarded(call_distribute));
  for (const std::string name : {"torch.distributed.tensor", "torch.distributed._tensor"}) {
    library.module(name).type(dtensor_class()).constant("distribute_tensor", distribute);
    for (const std::string& owner : {name, std::string("torch.distributed")}) {
      library.module(owner).type(mesh).constant("init_device_mesh", meshes.get("init_device_mesh"));
    }
    for (const std::string& owner : {name, name + ".placement_types"}) {
      for (Class* type : placements) library.module(owner).type(*type);
    }
  }
}

}  // namespace lockstep::reference::dtensor
