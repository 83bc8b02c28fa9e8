#pragma once

#include "reference_engine/dispatch/argument.h"

/// Layout rules that several families share.
namespace lockstep::reference {

Layout selected_layout(Layout layout, std::int64_t dim, std::int64_t index);
/// `start` and `end` may be None, negative or out of range, as in a Python slice.
Layout sliced_layout(Layout layout, std::int64_t dim, const Arg& start, const Arg& end,
                     std::int64_t step);
Layout diagonal_layout(Layout layout, std::int64_t offset, std::int64_t dim1, std::int64_t dim2);
Layout unfolded_layout(Layout layout, std::int64_t dim, std::int64_t size, std::int64_t step);
/// Checks the sizes, strides and offset that a program gave.
Layout strided_layout(const Shape& sizes, const Shape& strides, std::int64_t offset, DType dtype);
/// False only if no two elements share a position.
bool may_overlap_itself(const Layout& layout);
/// The layout of a new tensor like another, for a `memory_format` argument.
Layout layout_in_format(const Layout& like, DType dtype, const Arg& memory_format);

}  // namespace lockstep::reference
