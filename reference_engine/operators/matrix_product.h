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

}  // namespace lockstep::reference
