#pragma once

#include "reference_engine/tensor/scalar.h"

namespace lockstep::reference {

struct ProductSizes {
  std::int64_t batches = 1;
  std::int64_t rows = 1;
  std::int64_t inner = 1;
  std::int64_t columns = 1;
};

/// Multiplies row-major matrices, batch by batch. Integers wrap around.
Elements multiply_matrices(const Elements& left, const Elements& right, const ProductSizes& sizes,
                           bool floating);

/// As in BLAS, a factor of zero then hides a product that is not finite.
inline bool skips_product(DType dtype, const Scalar& factor) {
  return !factor.truth() && (dtype == DType::kFloat32 || dtype == DType::kFloat64);
}

}  // namespace lockstep::reference
