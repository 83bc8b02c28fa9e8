#include "reference_engine/dtensor/module.h"

#include <algorithm>

#include "language/builtins/helpers.h"
#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/python.h"
#include "reference_engine/dtensor/collectives.h"
#include "reference_engine/dtensor/dtensor.h"
#include "reference_engine/operators/functions.h"
#include "reference_engine/operators/view_layouts.h"

namespace lockstep::reference::dtensor {
namespace {

using Kind = Placement::Kind;
using language::Record;
using language::taking;

const Membership& member_of(Run& run) { return membership(runtime_of(run)); }

// Placements. Each is a Record of its kind and its detail.

struct PlacementClasses {
  Class& base;
  std::array<Class*, 3> by_kind;
};

const PlacementClasses& placement_classes() {
  static const PlacementClasses kClasses = [] {
    const auto make = [](const std::string& name, std::initializer_list<Class*> bases) {
      return &ClassBuilder("torch.distributed.tensor.placement_types." + name, bases).type();
    };
    Class* base = make("Placement", {});
    return PlacementClasses{
        *base, {make("Replicate", {base}), make("Shard", {base}), make("Partial", {base})}};
  }();
  return kClasses;
}

Class& class_of(Kind kind) { return *placement_classes().by_kind.at(static_cast<int>(kind)); }

Value placement_value(Run& run, Placement placement) {
  return run.record(class_of(placement.kind), {Value::integer(static_cast<int>(placement.kind)),
                                               Value::integer(placement.detail)});
}

Placement to_placement(Value value) {
  if (!has_type(value, placement_classes().base)) language::refuse_argument(value);
  const auto& record = expect<Record>(value);
  return {static_cast<Kind>(record[0].as_int()), record[1].as_int()};
}

/// Absent or None is replicated everywhere.
Placements to_placements(Run& run, Value given, const Shape& mesh, std::int64_t dims) {
  Placements placements(mesh.size());
  if (!given.is_given()) return placements;
  const Values values = collect(run, given);
  if (values.size() != mesh.size()) refuse("placements that are not one for each axis of the mesh");
  std::ranges::transform(values, placements.begin(), to_placement);
  if (!reductions_commute(placements)) refuse("pending reductions of two kinds");
  for (Placement& each : placements) {
    if (!each.is_shard()) continue;
    if (each.dim() < -dims || each.dim() >= dims) refuse("{} of {} dimensions", each.str(), dims);
    each = Placement::shard(wrap_dim(each.dim(), dims));
  }
  return placements;
}

Reduce to_reduce(Value name) {
  if (name.is_absent()) return Reduce::kSum;
  const auto* const found = std::ranges::find(kReduceNames, language::text_of(name));
  if (found == kReduceNames.end()) refuse("the reduction '{}'", language::text_of(name));
  return static_cast<Reduce>(found - kReduceNames.begin());
}

Native testing_for(Kind kind) {
  return [kind](Run& run, const PyArgs& args) {
    const auto [self, dim] = args.bind({"self", "dim?"});
    const Placement placement = to_placement(self);
    if (dim.is_given() && kind != Kind::kShard) language::refuse_argument(dim);
    return Value::boolean(placement.kind == kind &&
                          (!dim.is_given() || placement.dim() == to_index(run, dim)));
  };
}

void define_placements() {
  ClassBuilder(placement_classes().base)
      .method("is_replicate", testing_for(Kind::kReplicate))
      .method("is_shard", testing_for(Kind::kShard))
      .method("is_partial", testing_for(Kind::kPartial))
      .method("__eq__",
              taking(2,
                     [](Run&, const PyArgs& args) {
                       return Value::boolean(has_type(args[1], placement_classes().base) &&
                                             to_placement(args[0]) == to_placement(args[1]));
                     }))
      .method("__hash__", language::refusing("the hash of a placement"))
      .method("__repr__", language::refusing("the text of a placement"));
  ClassBuilder(class_of(Kind::kReplicate)).constructor(taking(1, [](Run& run, const PyArgs&) {
    return placement_value(run, kReplicate);
  }));
  ClassBuilder(class_of(Kind::kShard))
      .field("dim", 1)
      .constructor([](Run& run, const PyArgs& args) {
        return placement_value(run, Placement::shard(to_index(run, args.bind({"cls", "dim"})[1])));
      });
  ClassBuilder(class_of(Kind::kPartial))
      .constructor(guarded([](Run& run, const PyArgs& args) {
        return placement_value(run,
                               Placement::partial(to_reduce(args.bind({"cls", "reduce_op?"})[1])));
      }))
      .property("reduce_op", [](Run& run, const PyArgs& args) -> Value {
        return run.str(std::string(kReduceNames.at(to_placement(args[0]).detail)));
      });
}

// Meshes. Each is a Record of its sizes and the names of its axes.

Class& mesh_class() {
  static Class& type = ClassBuilder("torch.distributed.device_mesh.DeviceMesh").type();
  return type;
}

Shape to_mesh(Run& run, Value mesh) { return to_shape(run, expect_record(mesh, mesh_class())[0]); }

/// A Spec holds only the sizes of its mesh. The object is kept under this key.
language::Str& mesh_key(Run& run, const Shape& sizes) { return run.str("mesh " + str(sizes)); }

Value make_mesh(Run& run, Value device, const Shape& sizes, Value given_names) {
  const Value place = run.str(std::string(name_of(device_or(device, Device::kCpu))));
  const int ranks = member_of(run).group->size();
  const auto fits = [&](std::int64_t size) { return size > 0 && size <= ranks; };
  if (sizes.empty() || sizes.size() > 2 || !std::ranges::all_of(sizes, fits) ||
      numel_of(sizes) != ranks) {
    refuse("a mesh that is not 1-D or 2-D, or that leaves out ranks");
  }
  const Value names = given_names.is_given() ? run.tuple(collect(run, given_names)) : Value::none();
  const Value earlier = run.heap().find(run.module_state(), mesh_key(run, sizes));
  if (earlier.is_present() && (!equal(run, expect<Record>(earlier)[1], names) ||
                               !equal(run, expect<Record>(earlier)[2], place))) {
    refuse("two meshes that differ only in their names or devices");
  }
  const Value mesh = run.record(mesh_class(), {run.tuple(to_values(sizes)), names, place});
  run.heap().store(run.module_state(), mesh_key(run, sizes), mesh);
  return mesh;
}

Value init_device_mesh(Run& run, const PyArgs& args) {
  const auto [device, sizes, names] = args.bind({"device_type", "mesh_shape", "*mesh_dim_names?"});
  return make_mesh(run, device, to_shape(run, sizes), names);
}

Value construct_mesh(Run& run, const PyArgs& args) {
  const auto [cls, device, listed, names] =
      args.bind({"cls", "device_type", "mesh", "*mesh_dim_names?"});
  const Tensor ranks =
      tensor_of(listed) ? tensor_of(listed) : tensor_from_data(run, listed, std::nullopt);
  std::int64_t next = 0;
  for (const Scalar rank : ranks.read()) {
    if (rank != next++) refuse("a mesh whose ranks are not in order");
  }
  return make_mesh(run, device, ranks.sizes(), names);
}

std::size_t to_axis(Run& run, Value given, const Shape& mesh) {
  const std::int64_t axis = given.is_given() ? to_index(run, given) : std::ssize(mesh) * 2 - 2;
  if (axis < 0 || axis >= std::ssize(mesh)) refuse("an axis that the mesh does not have");
  return axis;
}

Value own_rank(Run& run, const PyArgs& /*args*/) { return Value::integer(member_of(run).rank); }

void define_mesh() {
  ClassBuilder(mesh_class())
      .constructor(guarded(construct_mesh))
      .field("shape", 0)
      .field("mesh_dim_names", 1)
      .field("device_type", 2)
      .property(
          "ndim",
          [](Run& run, const PyArgs& args) { return Value::count(to_mesh(run, args[0]).size()); })
      .method("get_rank", taking(1, guarded(own_rank)))
      .method("size", guarded([](Run& run, const PyArgs& args) {
                const auto [self, axis] = args.bind({"self", "mesh_dim?"});
                const Shape mesh = to_mesh(run, self);
                return Value::integer(axis.is_given() ? mesh[to_axis(run, axis, mesh)]
                                                      : numel_of(mesh));
              }))
      .method(
          "get_local_rank", guarded([](Run& run, const PyArgs& args) {
            const auto [self, axis] = args.bind({"self", "mesh_dim?"});
            const Shape mesh = to_mesh(run, self);
            return Value::integer(coordinate(mesh, to_axis(run, axis, mesh), member_of(run).rank));
          }))
      .method("__eq__",
              taking(2,
                     [](Run& run, const PyArgs& args) {
                       return Value::boolean(has_type(args[1], mesh_class()) &&
                                             to_mesh(run, args[0]) == to_mesh(run, args[1]));
                     }))
      .method("__hash__", language::refusing("the hash of a mesh"))
      .method("__repr__", language::refusing("the text of a mesh"));
}

// DTensor.

/// Refuses subclasses, which would have a say in how the DTensor is made.
Tensor expect_plain(Value value) {
  const Class* type = &type_of(value);
  if (type != &tensor_class() && type != &parameter_class()) language::refuse_argument(value);
  return tensor_of(value);
}

Tensor on_device_of(Value mesh, Tensor tensor) {
  return to_device(tensor, device_or(expect_record(mesh, mesh_class())[2], Device::kCpu));
}

Spec to_spec(Run& run, Value mesh, Value placements, Tensor tensor) {
  const Shape sizes = to_mesh(run, mesh);
  return {sizes, to_placements(run, placements, sizes, tensor.dim())};
}

Value call_from_local(Run& run, const PyArgs& args) {
  const auto [data, mesh, placements, check, shape, stride] = args.bind(
      {"local_tensor", "device_mesh", "placements?", "*run_check?", "*shape?", "*stride?"});
  const Tensor local = on_device_of(mesh, expect_plain(data));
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
  const Tensor local = distribute_local(on_device_of(mesh, op("detach", {whole})), spec);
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
                  const Shape sizes = spec_of(expect_tensor(args[0])).mesh;
                  return run.heap().find(run.module_state(), mesh_key(run, sizes));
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
  define_placements();
  define_mesh();
  define_dtensor(library.module("torch._C").get("_disabled_torch_function_impl"));
  define_process_group(library.module("torch.distributed"));
  library.module("torch.distributed._functional_collectives").type(pending_class());

  language::ModuleBuilder meshes = library.module("torch.distributed.device_mesh");
  meshes.type(mesh_class()).function("init_device_mesh", guarded(init_device_mesh));
  const Value distribute = language::Shared::function("torch.distributed.tensor.distribute_tensor",
                                                      guarded(call_distribute));
  for (const std::string name : {"torch.distributed.tensor", "torch.distributed._tensor"}) {
    library.module(name).type(dtensor_class()).constant("distribute_tensor", distribute);
    for (const std::string& owner : {name, std::string("torch.distributed")}) {
      library.module(owner)
          .type(mesh_class())
          .constant("init_device_mesh", meshes.get("init_device_mesh"));
    }
    for (const std::string& owner : {name, name + ".placement_types"}) {
      for (Class* type : placement_classes().by_kind) library.module(owner).type(*type);
    }
  }
}

}  // namespace lockstep::reference::dtensor
