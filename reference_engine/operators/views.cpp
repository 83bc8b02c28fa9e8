#include <algorithm>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/table.h"
#include "reference_engine/operators/view_layouts.h"

namespace lockstep::reference {
namespace {

Layout same_layout(const Call& c) { return c.self().layout(); }
void pass_through(Backward& b) { b.set(b.grad()); }
void reshape_back(Backward& b) { b.set(reshape(b.grad(), b.sizes())); }

Layout transposed(Layout layout, std::int64_t a, std::int64_t b) {
  if (a == b) return layout;
  std::swap(layout.sizes[a], layout.sizes[b]);
  std::swap(layout.strides[a], layout.strides[b]);
  return layout;
}

Layout view_rule(const Call& c) {
  const std::optional<Layout> layout =
      viewed_layout(c.self().layout(), infer_sizes(c[1].integers(), c.self().numel()));
  require(layout.has_value(), "view size is not compatible with input tensor's size and stride");
  return *layout;
}

Layout dtype_view_rule(const Call& c) {
  Layout layout = c.self().layout();
  const std::int64_t from = size_of(layout.dtype);
  const std::int64_t to = size_of(c[1].dtype());
  if (c[1].dtype() == DType::kBool && layout.dtype != DType::kBool)
    refuse("viewing bytes as bools");
  layout.dtype = c[1].dtype();
  if (from == to) return layout;
  require(layout.dim() > 0 && layout.strides.back() == 1,
          "a view with another element size needs a last dimension of stride 1");
  const auto rescale = [&](std::int64_t& count) {
    require(count * from % to == 0, "sizes, strides and offset must be divisible to view as {}",
            name_of(layout.dtype));
    count = count * from / to;
  };
  rescale(layout.sizes.back());
  rescale(layout.offset);
  std::for_each(layout.strides.begin(), layout.strides.end() - 1, rescale);
  return layout;
}

std::vector<bool> squeezable(const Args& args, std::int64_t rank) {
  if (args.size() == 1) return std::vector<bool>(rank, true);
  return dim_mask(args[1].is_integers() ? args[1].integers() : Shape{args[1].integer()}, rank);
}

Layout squeeze_rule(const Call& c) {
  const Layout& self = c.self().layout();
  const std::vector<bool> chosen = squeezable(c.args, self.dim());
  Layout layout{{}, {}, self.offset, self.dtype};
  for (std::int64_t d = 0; d < self.dim(); ++d) {
    if (chosen[d] && self.sizes[d] == 1) continue;
    layout.sizes.push_back(self.sizes[d]);
    layout.strides.push_back(self.strides[d]);
  }
  return layout;
}

void squeeze_derivative(Backward& b) {
  const std::vector<bool> chosen = squeezable(b.node().args, b.layout().dim());
  Tensor grad = b.grad();
  for (std::int64_t d = 0; d < b.layout().dim(); ++d) {
    if (chosen[d] && b.sizes()[d] == 1) grad = op("unsqueeze", {grad, d});
  }
  b.set(grad);
}

Layout as_strided_rule(const Call& c) {
  const Tensor self = c.self();
  Layout layout = strided_layout(c[1].integers(), c[2].integers(),
                                 c[3].integer_or(self.layout().offset), self.dtype());
  require(layout.extent() * size_of(layout.dtype) <= self->storage->size,
          "setStorage: the sizes, strides and offset are out of bounds for the storage");
  return layout;
}

Tensor as_strided(Tensor tensor, const Layout& layout) {
  return op("as_strided", {tensor, layout.sizes, layout.strides, layout.offset});
}

/// Adds up the gradient by storage position, and shares each sum among the input's elements there.
/// The steps are PyTorch's, because a subclass sees them.
void as_strided_derivative(Backward& b) {
  Tensor grad = b.grad();
  Runtime& runtime = grad.runtime();
  Layout input = b.layout();
  if (grad.numel() == 0 || input.numel() == 0) {
    return b.set(zeros(runtime, input.sizes, grad.dtype(), grad.device()));
  }
  Layout view{grad.sizes(), b[2].integers(), b[3].integer_or(input.offset)};
  for (std::int64_t d = view.dim(); d-- > 0;) {
    if (view.sizes[d] > 1 && view.strides[d] > 0) continue;
    grad = view.sizes[d] == 1 ? op("squeeze.dim", {grad, d}) : sum(grad, {d}, false);
    view = selected_layout(std::move(view), d, 0);
  }
  const std::int64_t unused = std::min(input.offset, view.offset);
  input.offset -= unused;
  view.offset -= unused;

  const std::int64_t extent = std::max(input.extent(), view.extent());
  const Tensor sums = op("new_zeros", {grad, Shape{extent}});
  const Arg device = device_argument(grad.device());
  Tensor positions;
  if (may_overlap_itself(view) || may_overlap_itself(input)) {
    positions = runtime.call("arange.start", {0, extent, DType::kInt64, {}, device});
  }
  if (may_overlap_itself(view)) {
    const Tensor places = as_strided(positions, view);
    const Tensor terms = reshape(grad, {-1});
    op("index_add_", {sums, 0, reshape(places, {-1}), terms});
  } else {
    op("copy_", {as_strided(sums, view), grad});
  }
  if (may_overlap_itself(input)) {
    const Tensor sharers = op("zeros_like", {sums, {}, {}, {}, {}, "contiguous_format"});
    const Tensor places = reshape(as_strided(positions, input), {-1});
    const Tensor one = runtime.call("ones", {Shape{1}, grad.dtype(), {}, device});
    op("index_add_", {sharers, 0, places, op("expand", {one, places.sizes()})});
    op("div_.Tensor", {sums, sharers});
  }
  b.set(as_strided(sums, input));
}

Layouts split_layouts(const Call& c, const Shape& lengths) {
  c.runtime.charge_work(std::ssize(lengths));
  Layouts parts;
  std::int64_t start = 0;
  for (const std::int64_t length : lengths) {
    require(length >= 0 && length <= c.self().size(c.dim(2)), "split sizes are out of range");
    parts.push_back(sliced_layout(c.self().layout(), c.dim(2), start, start + length, 1));
    start += length;
  }
  require(start == c.self().size(c.dim(2)), "split sizes must sum exactly to the dimension's size");
  return parts;
}

Tensors grads_or_zeros(const Backward& b) {
  Tensors grads = b.grads();
  Runtime& runtime =
      std::find_if(grads.begin(), grads.end(), [](Tensor grad) { return bool(grad); })->runtime();
  for (std::size_t i = 0; i < grads.size(); ++i) {
    if (!grads[i]) grads[i] = zeros(runtime, b.node().slots[i].sizes, b.layout().dtype, b.device());
  }
  return grads;
}

void define_dimension_views(Family& f) {
  f.add("t(Tensor self)")
      .view([](const Call& c) {
        require(c.self().dim() <= 2, "t() expects a tensor with <= 2 dimensions");
        return transposed(c.self().layout(), 0, c.self().dim() == 2 ? 1 : 0);
      })
      .derivative([](Backward& b) { b.set(op("t", {b.grad()})); })
      .in_place();
  f.add("transpose.int(Tensor self, int dim0, int dim1)")
      .view([](const Call& c) { return transposed(c.self().layout(), c.dim(1), c.dim(2)); })
      .derivative([](Backward& b) { b.set(op("transpose.int", {b.grad(), b[1], b[2]})); })
      .in_place(kMethod, "transpose_");
  f.add("swapaxes(Tensor self, int axis0, int axis1)").composite([](const Call& c) {
    return c.runtime.call("transpose.int", c.args);
  });
  f.add("swapaxes_(Tensor self, int axis0, int axis1)")
      .exposed(kMethod)
      .composite([](const Call& c) { return c.runtime.call("transpose_", c.args); });
  f.add("permute(Tensor self, int[] dims)")
      .view([](const Call& c) {
        const Layout& self = c.self().layout();
        const Shape& dims = c[1].integers();
        require(std::ssize(dims) == self.dim(), "permute: number of dimensions does not match");
        dim_mask(dims, self.dim());
        Layout layout = self;
        for (std::int64_t d = 0; d < self.dim(); ++d) {
          layout.sizes[d] = self.sizes[wrap_dim(dims[d], self.dim())];
          layout.strides[d] = self.strides[wrap_dim(dims[d], self.dim())];
        }
        return layout;
      })
      .derivative([](Backward& b) {
        const std::int64_t rank = b.layout().dim();
        Shape inverse(rank);
        for (std::int64_t d = 0; d < rank; ++d) inverse[wrap_dim(b[1].integers()[d], rank)] = d;
        b.set(op("permute", {b.grad(), inverse}));
      });
  for (const char* schema : {"squeeze(Tensor self)", "squeeze.dim(Tensor self, int dim)",
                             "squeeze.dims(Tensor self, int[] dim)"}) {
    f.add(schema).view(squeeze_rule).derivative(squeeze_derivative).in_place();
  }
  f.add("unsqueeze(Tensor self, int dim)")
      .view([](const Call& c) {
        Layout layout = c.self().layout();
        const std::int64_t dim = wrap_dim(c[1].integer(), layout.dim() + 1);
        const std::int64_t stride =
            dim < layout.dim() ? layout.sizes[dim] * layout.strides[dim] : 1;
        layout.sizes.insert(layout.sizes.begin() + dim, 1);
        layout.strides.insert(layout.strides.begin() + dim, stride);
        check_sizes(layout.sizes);
        return layout;
      })
      .derivative([](Backward& b) { b.set(op("squeeze.dim", {b.grad(), b[1]})); })
      .in_place();
  f.add("expand(Tensor self, int[] size, *, bool implicit=False)")
      .exposed(kMethod)
      .view([](const Call& c) { return expanded_layout(c.self().layout(), c[1].integers()); })
      .derivative([](Backward& b) { b.set(sum_to(b.grad(), b.sizes())); });
}

void define_partial_views(Family& f) {
  f.add("select.int(Tensor self, int dim, int index)")
      .view([](const Call& c) {
        return selected_layout(c.self().layout(), c[1].integer(), c[2].integer());
      })
      .derivative(
          [](Backward& b) { b.set(op("select_backward", {b.grad(), b.sizes(), b[1], b[2]})); });
  f.add("slice.Tensor(Tensor self, int dim=0, int? start=None, int? end=None, int step=1)")
      .exposed(kHidden)
      .view([](const Call& c) {
        return sliced_layout(c.self().layout(), c[1].integer(), c[2], c[3], c[4].integer());
      })
      .derivative([](Backward& b) {
        const std::int64_t end = b[3].integer_or(b.sizes()[b.dim(1)]);
        b.set(op("slice_backward", {b.grad(), b.sizes(), b[1], b[2].integer_or(0), end, b[4]}));
      });
  f.add("diagonal(Tensor self, int offset=0, int dim1=0, int dim2=1)")
      .view([](const Call& c) {
        return diagonal_layout(c.self().layout(), c[1].integer(), c[2].integer(), c[3].integer());
      })
      .derivative([](Backward& b) {
        b.set(op("diagonal_backward", {b.grad(), b.sizes(), b[1], b[2], b[3]}));
      });
  f.add("unfold(Tensor self, int dimension, int size, int step)")
      .exposed(kMethod)
      .view([](const Call& c) {
        return unfolded_layout(c.self().layout(), c[1].integer(), c[2].integer(), c[3].integer());
      })
      .derivative([](Backward& b) {
        b.set(op("unfold_backward", {b.grad(), b.sizes(), b[1], b[2], b[3]}));
      });
  f.add("as_strided(Tensor self, int[] size, int[] stride, int? storage_offset=None)")
      .view(as_strided_rule)
      .derivative(as_strided_derivative)
      .in_place(kFunction | kMethod);
}

void define_splits(Family& f) {
  const Operator::Check has_dims = [](const Call& c) {
    require(c.self().dim() > 0, "split expects at least a 1-dimensional tensor");
  };
  const Operator::Derivative join = [](Backward& b) {
    b.set(op("cat", {grads_or_zeros(b), b[2]}));
  };
  f.add("split.Tensor(Tensor self, int split_size, int dim=0) -> Tensor[]")
      .check(has_dims)
      .view([](const Call& c) {
        const std::int64_t each = c[1].integer();
        const std::int64_t size = c.self().size(c.dim(2));
        require(each > 0 || (each == 0 && size == 0), "split_size must be positive");
        c.runtime.charge_work(size);
        Shape lengths(size == 0 ? 1 : ((size - 1) / each) + 1, each);
        lengths.back() = size - (each * (std::ssize(lengths) - 1));
        return split_layouts(c, lengths);
      })
      .derivative(join);
  f.add("split_with_sizes(Tensor self, int[] split_sizes, int dim=0) -> Tensor[]")
      .check(has_dims)
      .view([](const Call& c) { return split_layouts(c, c[1].integers()); })
      .derivative(join);
  f.add("unbind.int(Tensor self, int dim=0) -> Tensor[]")
      .view([](const Call& c) {
        c.runtime.charge_work(c.self().size(c.dim(1)));
        Layouts parts;
        for (std::int64_t i = 0; i < c.self().size(c.dim(1)); ++i) {
          parts.push_back(selected_layout(c.self().layout(), c.dim(1), i));
        }
        return parts;
      })
      .derivative([](Backward& b) { b.set(op("stack", {grads_or_zeros(b), b[1]})); });
}

}  // namespace

void define_views(Family family) {
  family.add("alias(Tensor self)").exposed(kHidden).view(same_layout).derivative(pass_through);
  family.add("detach(Tensor self)").view(same_layout).not_differentiable();
  family.add("lift_fresh(Tensor self)").exposed(kInternal).composite([](const Call& c) {
    return c.self();
  });
  family.add("view(Tensor self, int[] size)")
      .exposed(kMethod)
      .view(view_rule)
      .derivative(reshape_back);
  family.add("view.dtype(Tensor self, ScalarType dtype)")
      .exposed(kMethod)
      .view(dtype_view_rule)
      .not_differentiable();
  family.add("_unsafe_view(Tensor self, int[] size)")
      .exposed(kHidden)
      .view(view_rule)
      .untracked()
      .derivative(reshape_back);
  define_dimension_views(family);
  define_partial_views(family);
  define_splits(family);
}

}  // namespace lockstep::reference
