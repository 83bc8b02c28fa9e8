#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/lanes.h"
#include "reference_engine/operators/matrix_product.h"

namespace lockstep::reference {
namespace {

constexpr Autocast kLower = Autocast::kLowerPrecision;

/// The layout of `a @ b`, where the two must have these ranks.
Layout product_layout(Tensor a, Tensor b, std::int64_t rank_a, std::int64_t rank_b) {
  require(a.dim() == rank_a && b.dim() == rank_b, "expected tensors of {} and {} dimensions",
          rank_a, rank_b);
  if (a.size(-1) != b.size(rank_b == 1 ? 0 : -2) || (rank_a == 3 && a.size(0) != b.size(0))) {
    fail(ErrorKind::kRuntime, "shapes {} and {} cannot be multiplied", str(a.sizes()),
         str(b.sizes()));
  }
  if (a.dtype() == DType::kBool || b.dtype() == DType::kBool) refuse("a matrix product of bools");
  if (a.dtype() != b.dtype()) {
    if (a.numel() == 0 || b.numel() == 0) refuse("a product of empty tensors of two dtypes");
    fail(ErrorKind::kRuntime, "expected both tensors to have the same dtype, but got: {} != {}",
         name_of(a.dtype()), name_of(b.dtype()));
  }
  Shape sizes(a.sizes().begin(), a.sizes().end() - 1);
  if (rank_b > 1) sizes.push_back(b.size(-1));
  return contiguous_layout(std::move(sizes), a.dtype());
}

Elements product(Tensor a, Tensor b) {
  const ProductSizes sizes{a.dim() == 3 ? a.size(0) : 1, a.dim() > 1 ? a.size(-2) : 1, a.size(-1),
                           b.dim() > 1 ? b.size(-1) : 1};
  for (std::int64_t column = 0; column < sizes.columns && a.numel() > 0; ++column) {
    a.runtime().charge_work(a.numel());
  }
  return multiply_matrices(a.read(), b.read(), sizes, is_floating(a.dtype()));
}

Elements product_kernel(const Call& c, const Layout& /*result*/) {
  return product(c.self(), c[1].tensor());
}

Tensor t(Tensor matrix) { return op("t", {matrix}); }
Tensor mm(Tensor a, Tensor b) { return op("mm", {a, b}); }
Tensor scaled(Tensor tensor, const Arg& factor) {
  return factor.real() == 1 ? tensor : tensor * factor;
}

/// A column-major factor gets a column-major gradient, which its leaf can then keep as it is.
void matrix_derivative(Backward& b, std::size_t left, std::size_t right, const Arg& factor) {
  const auto is_column_major = [&](std::size_t i) {
    return b.layout(i).strides[0] == 1 && b.layout(i).strides[1] == b.sizes(i)[0];
  };
  const Tensor grad = b.grad();
  if (b.needs(right)) {
    const Tensor other = b.tensor(left);
    b.set(right,
          scaled(is_column_major(right) ? t(mm(t(grad), other)) : mm(t(other), grad), factor));
  }
  if (b.needs(left)) {
    const Tensor other = b.tensor(right);
    b.set(left, scaled(is_column_major(left) ? t(mm(other, t(grad))) : mm(grad, t(other)), factor));
  }
}

Shape without_last(const Shape& sizes, std::int64_t count) {
  return {sizes.begin(), sizes.end() - std::min(count, std::ssize(sizes))};
}

Shape followed_by(Shape sizes, std::initializer_list<std::int64_t> more) {
  sizes.insert(sizes.end(), more);
  return sizes;
}

Tensor batched_matmul(Tensor a, Tensor b) {
  const Shape batch = broadcast_sizes(without_last(a.sizes(), 2), without_last(b.sizes(), 2));
  const auto stack_of = [&](Tensor x) {
    const Tensor wide = op("expand", {x, followed_by(batch, {x.size(-2), x.size(-1)})});
    return reshape(wide, {numel_of(batch), x.size(-2), x.size(-1)});
  };
  Shape sizes = batch;
  if (a.dim() > 1) sizes.push_back(a.size(-2));
  if (b.dim() > 1) sizes.push_back(b.size(-1));
  const Tensor left = stack_of(a.dim() == 1 ? op("unsqueeze", {a, 0}) : a);
  const Tensor right = stack_of(b.dim() == 1 ? op("unsqueeze", {b, 1}) : b);
  return op("_unsafe_view", {op("bmm", {left, right}), sizes});
}

Tensor matmul(const Call& c) {
  const Tensor a = c.self();
  const Tensor b = c[1].tensor();
  require(a.dim() > 0 && b.dim() > 0, "both arguments to matmul need to be at least 1D");
  if (b.dim() > 2) return batched_matmul(a, b);
  const char* name = b.dim() == 1 ? "mv" : "mm";
  if (a.dim() == 2) return op(name, {a, b});
  if (a.dim() == 1) {
    if (b.dim() == 1) return op("dot", {a, b});
    return op("squeeze_.dim", {mm(op("unsqueeze", {a, 0}), b), 0});
  }
  Shape sizes = without_last(a.sizes(), 1);
  const Shape folded{numel_of(sizes), a.size(-1)};
  if (!b.requires_grad() && !viewed_layout(a.layout(), folded)) return batched_matmul(a, b);
  if (b.dim() == 2) sizes.push_back(b.size(1));
  return op("_unsafe_view", {op(name, {reshape(a, folded), b}), sizes});
}

Tensor linear(const Call& c) {
  const Tensor input = c.self();
  const Tensor weight = c[1].tensor();
  const Tensor bias = c[2].tensor();
  require(input.dim() > 0 && weight.dim() > 0, "both arguments to linear need to be at least 1D");
  if (bias && input.dim() == 2) return op("addmm", {bias, input, t(weight)});
  if (bias && bias.dim() == 1 && input.layout().is_contiguous()) {
    const Shape leading = without_last(input.sizes(), 1);
    const Tensor rows = reshape(input, {numel_of(leading), input.size(-1)});
    return op("view",
              {op("addmm", {bias, rows, t(weight)}), followed_by(leading, {weight.size(0)})});
  }
  const Tensor result = op("matmul", {input, t(weight)});
  if (!bias) return result;
  return op(bias->python_dispatch ? "add.Tensor" : "add_.Tensor", {result, bias});
}

void define_addmm(Family& f) {
  f.add("addmm(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1)")
      .rule([](const Call& c) {
        Layout result = product_layout(c[1].tensor(), c[2].tensor(), 2, 2);
        if (!is_floating(result.dtype) && (c[3].scalar() * c[4].scalar()).is_floating()) {
          refuse("addmm of integers with a float factor");
        }
        require(c.self().dtype() == result.dtype, "self and mat2 must have the same dtype");
        require(is_expandable_to(c.self().sizes(), result.sizes),
                "addmm: self cannot be expanded to the size of the product");
        return result;
      })
      .kernel([](const Call& c, const Layout& result) {
        const DType scale_dtype = is_floating(result.dtype) ? DType::kFloat64 : result.dtype;
        const Scalar beta = c[3].scalar().to(scale_dtype);
        const Scalar alpha = c[4].scalar().to(scale_dtype);
        const Elements added = read_broadcast(c.self(), result.sizes);
        Elements elements = product(c[1].tensor(), c[2].tensor());
        const bool has_product = !skips_product(result.dtype, alpha);
        for (std::size_t i = 0; i < elements.size(); ++i) {
          elements[i] =
              (has_product ? alpha * elements[i] : 0) + (beta.truth() ? beta * added[i] : 0);
        }
        return elements;
      })
      .derivative([](Backward& b) {
        matrix_derivative(b, 1, 2, b[4]);
        if (b.needs(0)) b.set(scaled(b.grad(), b[3]));
      })
      .autocast(kLower)
      .in_place()
      .out(OutDType::kError);
}

}  // namespace

void define_products(Family family) {
  family.add("mm(Tensor self, Tensor mat2)")
      .rule([](const Call& c) { return product_layout(c.self(), c[1].tensor(), 2, 2); })
      .kernel(product_kernel)
      .derivative([](Backward& b) { matrix_derivative(b, 0, 1, 1); })
      .autocast(kLower)
      .out(OutDType::kError);
  family.add("bmm(Tensor self, Tensor mat2)")
      .rule([](const Call& c) { return product_layout(c.self(), c[1].tensor(), 3, 3); })
      .kernel(product_kernel)
      .derivative([](Backward& b) {
        if (b.needs(1)) b.set(1, op("bmm", {op("transpose.int", {b.self(), 1, 2}), b.grad()}));
        if (b.needs(0)) b.set(0, op("bmm", {b.grad(), op("transpose.int", {b.tensor(1), 1, 2})}));
      })
      .autocast(kLower)
      .out(OutDType::kError);
  family.add("mv(Tensor self, Tensor vec)")
      .check([](const Call& c) {
        if (c.self().dim() == 0) fail(ErrorKind::kIndex, "mv: the matrix has no dimensions");
      })
      .rule([](const Call& c) { return product_layout(c.self(), c[1].tensor(), 2, 1); })
      .kernel(product_kernel)
      .derivative([](Backward& b) {
        if (b.needs(0)) b.set(0, op("outer", {b.grad(), b.tensor(1)}));
        if (b.needs(1)) b.set(1, op("mv", {t(b.self()), b.grad()}));
      });
  family.add("dot(Tensor self, Tensor tensor)")
      .rule([](const Call& c) { return product_layout(c.self(), c[1].tensor(), 1, 1); })
      .kernel(product_kernel)
      .derivative([](Backward& b) {
        if (b.needs(0)) b.set(0, b.grad() * b.tensor(1));
        if (b.needs(1)) b.set(1, b.grad() * b.self());
      });
  define_addmm(family);

  family.add("outer(Tensor self, Tensor vec2)").composite([](const Call& c) {
    require(c.self().dim() == 1 && c[1].tensor().dim() == 1, "outer: Expected 1-D arguments");
    return reshape(c.self(), {c.self().size(0), 1}) * c[1];
  });
  family.add("matmul(Tensor self, Tensor other)").autocast(kLower).composite(matmul);
  family.add("linear(Tensor input, Tensor weight, Tensor? bias=None)")
      .exposed(kFunctional)
      .autocast(kLower)
      .composite(linear);
}

}  // namespace lockstep::reference
