#include "reference_engine/dtensor/mesh_objects.h"

#include <algorithm>

#include "language/builtins/helpers.h"

namespace lockstep::reference::dtensor {
namespace {

using language::Record;
using language::taking;

Class& mesh_class() {
  static Class& type = ClassBuilder("torch.distributed.device_mesh.DeviceMesh").type();
  return type;
}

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
  if (!given.is_given() && mesh.size() > 1) refuse("leaving out the axis of a 2-D mesh");
  const std::int64_t axis = given.is_given() ? to_index(run, given) : 0;
  if (axis < 0 || axis >= std::ssize(mesh)) refuse("an axis that the mesh does not have");
  return axis;
}

}  // namespace

Class& define_mesh() {
  return ClassBuilder(mesh_class())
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
      .method("__repr__", language::refusing("the text of a mesh"))
      .type();
}

Value init_device_mesh(Run& run, const PyArgs& args) {
  const auto [device, sizes, names] = args.bind({"device_type", "mesh_shape", "*mesh_dim_names?"});
  return make_mesh(run, device, to_shape(run, sizes), names);
}

Value own_rank(Run& run, const PyArgs& /*args*/) { return Value::integer(member_of(run).rank); }

Shape to_mesh(Run& run, Value mesh) { return to_shape(run, expect_record(mesh, mesh_class())[0]); }

Device device_of_mesh(Value mesh) {
  return device_or(expect_record(mesh, mesh_class())[2], Device::kCpu);
}

Value mesh_value(Run& run, const Shape& sizes) {
  return run.heap().find(run.module_state(), mesh_key(run, sizes));
}

}  // namespace lockstep::reference::dtensor
