#pragma once

#include <optional>

#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/dtensor/spec.h"

/// A DTensor is a wrapper subclass whose attributes are its local tensor and its Spec. So capture
/// lowers it, and guards on its mesh and placements, as it does for a program's own subclasses.
namespace lockstep::reference::dtensor {

language::Class& dtensor_class();
/// `AsyncCollectiveTensor`: a wrapper around `elem`, the result of a collective.
language::Class& pending_class();

bool is_dtensor(Tensor tensor);
/// These two refuse any other tensor.
Spec spec_of(Tensor tensor);
Tensor local_of(Tensor tensor);

/// A DTensor without history.
Tensor make_dtensor(Tensor local, const Layout& whole, const Spec& spec);
Tensor make_pending(Tensor result);

// The differentiable ways in and out (conversions.cpp).
Tensor from_local(Tensor local, const Layout& whole, const Spec& spec);
/// `gradient` says how the gradients that the ranks get for the result make up a whole.
Tensor to_local(Tensor tensor, const Placements& gradient);
Tensor redistribute(Tensor tensor, const Placements& to, bool asynchronous = false);

}  // namespace lockstep::reference::dtensor
