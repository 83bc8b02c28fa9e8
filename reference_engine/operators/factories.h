#pragma once

#include "reference_engine/dispatch/operator.h"

/// The rules of operators that make a tensor from nothing. They find their arguments by name.
namespace lockstep::reference {

/// Null if the operator has no such parameter.
const Arg* argument_named(const Call& call, std::string_view name);
/// What a factory writes. Memory that PyTorch leaves uninitialised holds zeros.
Scalar filler(const Call& call);
/// The `dtype` argument, or the dtype of `out=`, or `fallback`.
DType requested_dtype(const Call& call, DType fallback);

/// Contiguous, with the sizes in `size`. Its default dtype is that of `self`, if there is one.
Layout sized_rule(const Call& call);
/// Like `self`.
Layout like_rule(const Call& call);

}  // namespace lockstep::reference
