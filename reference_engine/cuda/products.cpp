#include "reference_engine/cuda/operators.h"
#include "reference_engine/operators/matrix_product.h"

// Matrix products. Like the host's, they multiply in 64 bits and round once.
namespace lockstep::reference::cuda {
namespace {

/// A vector or a matrix as a stack of matrices. A vector lies along the dimension `vector_dim`.
Operand as_stack(const Operand& factor, std::size_t vector_dim) {
  Layout stack{{1, 1, 1}, {0, 0, 0}};
  const Layout& own = factor.layout;
  const std::size_t first = own.dim() == 1 ? vector_dim : 3 - own.sizes.size();
  std::ranges::copy(own.sizes, stack.sizes.begin() + std::ptrdiff_t(first));
  std::ranges::copy(own.strides, stack.strides.begin() + std::ptrdiff_t(first));
  return factor.viewed(stack);
}

Address packed_doubles(Launcher& launcher, const Operand& factor) {
  if (factor.layout.dtype == DType::kFloat64 && factor.layout.is_contiguous()) return factor.word;
  const Operand packed = launcher.scratch(factor.layout.sizes, DType::kFloat64);
  launcher.copy(packed, factor);
  return packed.word;
}

/// In float64 or int64, with the sizes of the call's result.
Operand product(DeviceCall& c, std::size_t first) {
  const Operand left = as_stack(c.input(first), 2);
  const Operand right = as_stack(c.input(first + 1), 1);
  const std::int64_t batches = left.layout.sizes[0];
  const std::int64_t rows = left.layout.sizes[1];
  const std::int64_t inner = left.layout.sizes[2];
  const std::int64_t columns = right.layout.sizes[2];
  Operand result = c.accumulator(c.result().layout.sizes, left.layout.dtype);
  if (result.layout.numel() == 0 || inner == 0) return result;
  for (std::int64_t column = 0; column < columns; ++column) {
    c.call.runtime.charge_work(left.layout.numel());
  }
  if (is_floating(left.layout.dtype)) {
    // A row-major matrix is its column-major transpose, and (A B)' = B' A'.
    c.machine().multiply({.m = static_cast<int>(columns),
                          .n = static_cast<int>(rows),
                          .k = static_cast<int>(inner),
                          .batches = static_cast<int>(batches),
                          .a = packed_doubles(c, right),
                          .b = packed_doubles(c, left),
                          .c = result.word});
    return result;
  }
  // cuBLAS has no product of 64-bit integers.
  const Shape domain{batches, rows, inner, columns};
  const Shape& l = left.layout.strides;
  const Shape& r = right.layout.strides;
  c.fold(kernel::Fold::kDot, result, {false, false, true, false},
         {left.viewed({domain, {l[0], l[1], l[2], 0}}),
          right.viewed({domain, {r[0], 0, r[1], r[2]}})});
  return result;
}

void addmm(DeviceCall& c) {
  const DType dtype = c.result().layout.dtype;
  const DType scale = is_floating(dtype) ? DType::kFloat64 : dtype;
  const Operand alpha = c.input(4).as(scale);
  // A zero stands in for a product that is skipped.
  const Operand multiplied = skips_product(dtype, c.call[4].scalar()) ? alpha : product(c, 1);
  c.map("addmm", c.result(), {multiplied, c.input(0), c.input(3).as(scale), alpha});
}

}  // namespace

void add_products(KernelTable& table) {
  table.add({"mm", "bmm", "mv", "dot"}, [](DeviceCall& c) { c.copy(c.result(), product(c, 0)); });
  table.add({"addmm"}, addmm);
}

}  // namespace lockstep::reference::cuda
