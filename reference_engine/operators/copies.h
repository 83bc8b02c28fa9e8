#pragma once

#include "reference_engine/dispatch/operator.h"

/// What the kernels of copying operators share between devices.
namespace lockstep::reference {

/// The value that `fill` or `masked_fill` writes: a number, or a 0-dim tensor.
Scalar fill_value(const Call& call, std::size_t index);

/// The operators `VIEW_scatter` and `VIEW_backward` write into this view of their result, taken as
/// contiguous with these sizes. The view's arguments start at the third.
Layout written_view(const Call& call, const Shape& sizes);

}  // namespace lockstep::reference
