#include <algorithm>

#include "reference_engine/operators/definition.h"

// Operators that join, repeat or reorder whole slices.
namespace lockstep::reference {
namespace {

/// For old programs' sake, `cat` skips a tensor of shape [0] whatever the others' shapes.
bool is_skipped(const Shape& sizes) { return sizes.size() == 1 && sizes[0] == 0; }

DType common_dtype(const Tensors& tensors) {
  DType dtype = tensors.front().dtype();
  for (const Tensor tensor : tensors) dtype = promote_types(dtype, tensor.dtype());
  return dtype;
}

/// PyTorch gives a channels-last result when every input looks channels-last.
void refuse_channels_last(const Tensors& tensors, std::int64_t rank) {
  const bool plausible = std::all_of(tensors.begin(), tensors.end(), [](Tensor tensor) {
    return tensor.dim() >= 3 && tensor.strides()[1] <= tensor.strides().back() &&
           !tensor.layout().is_contiguous();
  });
  if (plausible && (rank == 4 || rank == 5)) refuse("joining channels-last tensors");
}

Layout cat_rule(const Call& c) {
  const Tensors& tensors = c[0].tensors();
  if (tensors.empty()) fail(ErrorKind::kValue, "torch.cat(): expected a non-empty list of Tensors");
  for (const Tensor tensor : tensors) {
    require(tensor.dim() > 0, "zero-dimensional tensor cannot be concatenated");
  }
  std::optional<Shape> sizes;
  for (const Tensor tensor : tensors) {
    if (is_skipped(tensor.sizes())) continue;
    const std::int64_t dim = wrap_dim(c[1].integer(), sizes ? std::ssize(*sizes) : tensor.dim());
    Shape joined = tensor.sizes();
    if (sizes) {
      require(joined.size() == sizes->size(), "Tensors must have same number of dimensions");
      (*sizes)[dim] = joined[dim] += (*sizes)[dim];
      require(joined == *sizes, "Sizes of tensors must match except in dimension {}", dim);
    }
    sizes = joined;
  }
  Layout layout = contiguous_layout(sizes.value_or(Shape{0}), common_dtype(tensors));
  refuse_channels_last(tensors, layout.dim());
  return layout;
}

/// Serves `stack` too: either way, each tensor gives one block per index of the outer dimensions.
Elements join_kernel(const Call& c, const Layout& result) {
  if (result.numel() == 0) return {};
  const std::int64_t dim = wrap_dim(c[1].integer(), result.dim());
  const std::int64_t blocks = numel_of({result.sizes.begin(), result.sizes.begin() + dim});
  std::vector<Elements> parts;
  for (const Tensor tensor : c[0].tensors()) parts.push_back(tensor.read());
  Elements elements;
  for (std::int64_t block = 0; block < blocks; ++block) {
    for (const Elements& part : parts) {
      const std::int64_t length = std::ssize(part) / blocks;
      const auto first = part.begin() + (block * length);
      elements.insert(elements.end(), first, first + length);
    }
  }
  return elements;
}

void cat_derivative(Backward& b) {
  std::int64_t start = 0;
  for (std::size_t i = 0; i < b.node().inputs.size(); ++i) {
    const Layout& layout = b.node().inputs[i].layout;
    if (is_skipped(layout.sizes)) {
      b.input_grads()[i] = zeros(b.grad().runtime(), {0}, layout.dtype, b.grad().device());
      continue;
    }
    const std::int64_t length = layout.sizes[wrap_dim(b[1].integer(), layout.dim())];
    b.input_grads()[i] = op("narrow", {b.grad(), b[1], start, length});
    start += length;
  }
}

Layout stack_rule(const Call& c) {
  const Tensors& tensors = c[0].tensors();
  require(!tensors.empty(), "stack expects a non-empty TensorList");
  Shape sizes = tensors.front().sizes();
  const std::int64_t dim = wrap_dim(c[1].integer(), std::ssize(sizes) + 1);
  for (const Tensor tensor : tensors) {
    require(tensor.sizes() == sizes, "stack expects each tensor to be equal size");
  }
  sizes.insert(sizes.begin() + dim, std::ssize(tensors));
  refuse_channels_last(tensors, tensors.front().dim());
  return contiguous_layout(std::move(sizes), common_dtype(tensors));
}

/// Builds a result whose index `i` along each dimension comes from `source(dim, i)` of `self`.
Elements remap(Tensor self, const Shape& sizes,
               const std::function<std::int64_t(std::int64_t, std::int64_t)>& source) {
  const Elements input = self.read();
  const Shape strides = contiguous_layout(self.sizes(), self.dtype()).strides;
  const std::int64_t added = std::ssize(sizes) - self.dim();
  Elements elements(numel_of(sizes));
  for (std::int64_t i = 0; i < std::ssize(elements); ++i) {
    std::int64_t at = 0;
    for (std::int64_t d = self.dim(), rest = i; d-- > 0; rest /= sizes[d + added]) {
      at += source(d, rest % sizes[d + added]) * strides[d];
    }
    elements[i] = input[at];
  }
  return elements;
}

void define_repeat(Family& f) {
  f.add("repeat(Tensor self, int[] repeats)")
      .exposed(kMethod)
      .rule([](const Call& c) {
        Shape sizes = c[1].integers();
        const std::int64_t added = std::ssize(sizes) - c.self().dim();
        require(added >= 0, "Number of repeat dims can not be smaller than number of dimensions");
        if (c.self().numel() == 0 &&
            std::ranges::any_of(sizes, [](std::int64_t n) { return n < 0; })) {
          refuse("repeating an empty tensor a negative number of times");
        }
        Shape factors = sizes;
        factors.push_back(c.self().numel());
        check_sizes(factors);
        for (std::int64_t d = 0; d < c.self().dim(); ++d) sizes[d + added] *= c.self().size(d);
        return contiguous_layout(std::move(sizes), c.self().dtype());
      })
      .kernel([](const Call& c, const Layout& result) {
        return remap(c.self(), result.sizes,
                     [&](std::int64_t d, std::int64_t i) { return i % c.self().size(d); });
      })
      .derivative([](Backward& b) {
        const Shape& repeats = b[1].integers();
        const std::int64_t added = std::ssize(repeats) - b.layout().dim();
        Shape tiled;
        Shape copies;
        for (std::int64_t d = 0; d < std::ssize(repeats); ++d) {
          copies.push_back(std::ssize(tiled));
          tiled.push_back(repeats[d]);
          if (d >= added) tiled.push_back(b.sizes()[d - added]);
        }
        b.set(sum(reshape(b.grad(), tiled), copies, false));
      });
  f.add("tile(Tensor self, int[] dims)").composite([](const Call& c) {
    Shape repeats = c[1].integers();
    repeats.insert(repeats.begin(), std::max<std::int64_t>(c.self().dim() - std::ssize(repeats), 0),
                   1);
    return op("repeat", {c[0], repeats});
  });
}

void define_reorderings(Family& f) {
  f.add("flip(Tensor self, int[] dims)")
      .rule([](const Call& c) {
        dim_mask(c[1].integers(), c.self().dim());
        return preserved_layout(c.self().layout(), c.self().dtype());
      })
      .kernel([](const Call& c, const Layout& result) {
        const std::vector<bool> flipped = dim_mask(c[1].integers(), result.dim());
        return remap(c.self(), result.sizes, [&](std::int64_t d, std::int64_t i) {
          return flipped[d] ? result.sizes[d] - 1 - i : i;
        });
      })
      .derivative([](Backward& b) { b.set(op("flip", {b.grad(), b[1]})); });
  f.add("roll(Tensor self, int[1] shifts, int[1] dims=[])").composite([](const Call& c) {
    const Shape& shifts = c[1].integers();
    const bool flat = c[2].integers().empty();
    const Shape dims = flat ? Shape{0} : c[2].integers();
    require(shifts.size() == dims.size(), "shifts and dimensions must align");
    if (c.self().numel() == 0) return op("clone", {c[0]});
    if (!flat && c.self().dim() == 0) refuse("roll along a dimension of a 0-dim tensor");
    Tensor rolled = flat ? reshape(c.self(), {-1}) : c.self();
    for (std::size_t i = 0; i < dims.size(); ++i) {
      const std::int64_t size = rolled.size(dims[i]);
      const std::int64_t cut = (size - (shifts[i] % size)) % size;
      const Tensor tail = op("slice.Tensor", {rolled, dims[i], cut});
      rolled = op("cat", {Tensors{tail, op("slice.Tensor", {rolled, dims[i], 0, cut})}, dims[i]});
    }
    return flat ? op("view", {rolled, c.self().sizes()}) : rolled;
  });
}

}  // namespace

void define_joins(Family family) {
  family.add("cat(Tensor[] tensors, int dim=0)")
      .exposed(kFunction)
      .rule(cat_rule)
      .kernel(join_kernel)
      .derivative(cat_derivative)
      .out(OutDType::kUnsupported);
  family.alias("concat", "cat");
  family.add("stack(Tensor[] tensors, int dim=0)")
      .exposed(kFunction)
      .rule(stack_rule)
      .kernel(join_kernel)
      .derivative([](Backward& b) {
        for (std::int64_t i = 0; i < std::ssize(b.input_grads()); ++i) {
          b.input_grads()[i] = op("select.int", {b.grad(), b[1], i});
        }
      })
      .out(OutDType::kUnsupported);
  define_repeat(family);
  define_reorderings(family);
}

}  // namespace lockstep::reference
