#include "reference_engine/operators/matrix_product.h"

#include <Eigen/Core>

namespace lockstep::reference {
namespace {

/// Computes in `T`; `Stored` is the type that a Scalar holds for it.
template <typename T, typename Stored>
Elements multiply(const Elements& left, const Elements& right, const ProductSizes& sizes,
                  Stored (Scalar::*get)() const) {
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto load = [get](Matrix& matrix, const Elements& elements, std::int64_t batch) {
    for (Eigen::Index i = 0; i < matrix.size(); ++i) {
      matrix.data()[i] = static_cast<T>((elements[(batch * matrix.size()) + i].*get)());
    }
  };
  Matrix a(sizes.rows, sizes.inner);
  Matrix b(sizes.inner, sizes.columns);
  Elements results;
  for (std::int64_t batch = 0; batch < sizes.batches; ++batch) {
    load(a, left, batch);
    load(b, right, batch);
    const Matrix product = a.lazyProduct(b);
    for (Eigen::Index i = 0; i < product.size(); ++i) {
      results.emplace_back(static_cast<Stored>(product.data()[i]));
    }
  }
  return results;
}

}  // namespace

Elements multiply_matrices(const Elements& left, const Elements& right, const ProductSizes& sizes,
                           bool floating) {
  if (sizes.batches * sizes.rows * sizes.columns == 0) return {};
  return floating ? multiply<double>(left, right, sizes, &Scalar::real)
                  : multiply<std::uint64_t>(left, right, sizes, &Scalar::integer);
}

}  // namespace lockstep::reference
