#pragma once

#include "reference_engine/bindings/python.h"
#include "reference_engine/dtensor/collectives.h"

/// Meshes as Python objects. Each is a Record of its sizes, the names of its axes and its device.
namespace lockstep::reference::dtensor {

/// Gives `DeviceMesh` its members, and returns it.
Class& define_mesh();
Value init_device_mesh(Run& run, const PyArgs& args);
/// `get_rank`, of a mesh and of the process group.
Value own_rank(Run& run, const PyArgs& args);

inline const Membership& member_of(Run& run) { return membership(runtime_of(run)); }

Shape to_mesh(Run& run, Value mesh);
Device device_of_mesh(Value mesh);
/// The object of the mesh that a Spec has these sizes for.
Value mesh_value(Run& run, const Shape& sizes);

}  // namespace lockstep::reference::dtensor
