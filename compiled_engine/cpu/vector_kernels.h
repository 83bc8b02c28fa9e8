#pragma once

#include <cstddef>
#include <string_view>

namespace lockstep::compiled {

/// Computes `count` results from up to three arrays, none of which overlaps `out`.
using VectorKernel = void (*)(double* out, const double* a, const double* b, const double* c,
                              std::size_t count);

/// The back end's own code for a pointwise operator, by the name in its schema. With `to_float32`
/// it rounds each result, as storing it would. Null if there is none.
VectorKernel find_vector_kernel(std::string_view name, bool to_float32);

}  // namespace lockstep::compiled
