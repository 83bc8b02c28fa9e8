#pragma once

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/dtensor/process_group.h"
#include "reference_engine/dtensor/spec.h"

/// Moving local tensors between ranks. Collectives are operators, so a tracer records them.
namespace lockstep::reference::dtensor {

/// Refuses a run without a process group.
const Membership& membership(Runtime& runtime);

/// The elements of all `members` combined, in a new tensor.
Tensor all_reduce(Tensor local, Reduce reduce, const Shape& members);
/// Overwrites `local` as a backend does: autograd does not notice.
void receive_into(Tensor local, Tensor received);

/// This rank's part of a tensor of these `sizes`, once it is placed as `to` says.
Tensor redistribute_local(Tensor local, const Shape& sizes, const Spec& from, const Placements& to);
/// This rank's part of the `whole` that the first rank holds.
Tensor distribute_local(Tensor whole, const Spec& spec);

}  // namespace lockstep::reference::dtensor
