#include "reference_engine/operators/definition.h"

// Operators that read or write along one dimension at given indices: (self, dim, index, ...).
namespace lockstep::reference {
namespace {

/// These operators treat a 0-dim tensor as one of shape [1].
Shape at_least_1d(const Shape& sizes) { return sizes.empty() ? Shape{1} : sizes; }

Layout contiguous_like_self(const Call& c) {
  return contiguous_layout(c.self().sizes(), c.self().dtype());
}

void require_index_dtype(Tensor index) {
  require(index.dtype() == DType::kInt64 || index.dtype() == DType::kInt32,
          "Expected dtype int32 or int64 for index");
}

/// The row-major positions in `self` of a block of `sizes`, whose coordinate along `dim` is
/// replaced by `picks`, one for each element of the block.
Shape picked_positions(Tensor self, std::int64_t dim, const Shape& sizes, const Elements& picks,
                       ErrorKind out_of_range) {
  Layout block = contiguous_layout(at_least_1d(self.sizes()), self.dtype());
  const std::int64_t limit = block.sizes[dim];
  const std::int64_t stride = std::exchange(block.strides[dim], 0);
  block.sizes = sizes;
  if (picks.empty()) return {};
  Shape positions = block.positions();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::int64_t pick = picks[i].integer();
    if (pick < 0 || pick >= limit) {
      fail(out_of_range, "index {} is out of bounds for dimension {} with size {}", pick, dim,
           limit);
    }
    positions[i] += pick * stride;
  }
  return positions;
}

/// For `gather` and `scatter`, whose index has an entry for each element.
Shape element_positions(const Call& c) {
  const Tensor index = c[2].tensor();
  return picked_positions(c.self(), c.dim(1), at_least_1d(index.sizes()), index.read(),
                          ErrorKind::kRuntime);
}

/// The sizes of what `index_select` and its kin read or write: their index picks whole slices.
Shape slices_sizes(const Call& c) {
  Shape sizes = at_least_1d(c.self().sizes());
  sizes[c.dim(1)] = c[2].tensor().numel();
  return sizes;
}

Shape slice_positions(const Call& c) {
  const Tensor index = c[2].tensor();
  const Shape sizes = slices_sizes(c);
  Layout spread{sizes, Shape(sizes.size()), index.layout().offset, index.dtype()};
  spread.strides[c.dim(1)] = index.dim() == 0 ? 0 : index.strides()[0];
  Elements picks = index.read(spread);
  const std::string& name = c.op.functional->schema.name;
  const std::int64_t limit = c.self().size(c.dim(1));
  for (Scalar& pick : picks) {
    if (name == "index_fill" && pick < 0) pick = pick + limit;
    // Which of the two PyTorch raises depends on the path that its kernel takes.
    const bool varies = name == "index_add" || (name == "index_select" && c.dim(1) > 0);
    if (varies && (pick < 0 || !(pick < limit))) refuse("{} with an index out of range", name);
  }
  return picked_positions(c.self(), c.dim(1), sizes, picks, ErrorKind::kIndex);
}

Elements read_at(Tensor self, const Shape& positions) {
  const Elements input = self.read();
  Elements elements;
  for (const std::int64_t at : positions) elements.push_back(input[at]);
  return elements;
}

Elements write_at(Tensor self, const Shape& positions, const Elements& values, bool adds) {
  Elements elements = self.read();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    Scalar& element = elements[positions[i]];
    element = adds ? (element + values[i]).to(self.dtype()) : values[i];
  }
  return elements;
}

void check_element_index(const Call& c, Tensor source) {
  const std::int64_t dim = c.dim(1);
  const Tensor index = c[2].tensor();
  require(!source || source.dtype() == c.self().dtype(),
          "Expected self.dtype to be equal to src.dtype");
  if (index.numel() == 0) return;
  require_index_dtype(index);
  const Shape sizes = at_least_1d(index.sizes());
  const auto check_fits = [&](Tensor tensor, std::int64_t except) {
    const Shape limits = at_least_1d(tensor.sizes());
    require(limits.size() == sizes.size(), "Index tensor must have the same number of dimensions");
    for (std::int64_t d = 0; d < std::ssize(sizes); ++d) {
      require(d == except || sizes[d] <= limits[d], "Size does not match at dimension {}", d);
    }
  };
  if (source && source.dim() < index.dim()) refuse("{} from a source of lower rank", c.op.name);
  check_fits(c.self(), dim);
  if (source) check_fits(source, -1);
}

Layout scatter_rule(const Call& c) {
  if (c[3].is_scalar()) static_cast<void>(c[3].scalar().checked_to(c.self().dtype()));
  check_element_index(c, c[3].is_tensor() ? c[3].tensor() : Tensor());
  return contiguous_like_self(c);
}

Elements scatter_kernel(const Call& c, const Layout& /*result*/) {
  const Shape positions = element_positions(c);
  if (positions.empty()) return c.self().read();
  if (c[3].is_scalar())
    return write_at(c.self(), positions, Elements(positions.size(), c[3].scalar()), false);
  Layout used = c[3].tensor().layout();
  if (used.dim() > 0) used.sizes = at_least_1d(c[2].tensor().sizes());
  return write_at(c.self(), positions, c[3].tensor().read(used),
                  c.op.functional->name == "scatter_add");
}

void scatter_derivative(Backward& b) {
  const Tensor index = b.tensor(2);
  if (b.needs(3)) b.set(3, op("gather", {b.grad(), b[1], index}));
  if (!b.needs(0)) return;
  const bool adds = b.node().op.functional->name == "scatter_add";
  b.set(adds ? b.grad() : op("scatter.value", {b.grad(), b[1], index, 0}));
}

void check_slice_index(const Call& c) {
  static_cast<void>(c.dim(1));
  const Tensor index = c[2].tensor();
  const std::string& name = c.op.functional->schema.name;
  const bool takes_int32 = name == "index_select" || name == "index_add";
  if (index.dim() > 1 || c.self().dim() == 0 || (index.dtype() != DType::kInt64 && !takes_int32)) {
    refuse("{} of a 0-dim tensor, or with an index that is no vector of int64", name);
  }
  require_index_dtype(index);
  if (c.self().numel() == 0 && index.numel() > 0) refuse("{} of an empty tensor", name);
}

Layout slice_write_rule(const Call& c) {
  const Tensor source = c[3].tensor();
  if (source.sizes() != slices_sizes(c)) refuse("{} with a source of another shape", c.op.name);
  require(source.dtype() == c.self().dtype(), "self and source must have the same scalar type");
  return contiguous_like_self(c);
}

void define_by_element(Family& f) {
  f.add("gather(Tensor self, int dim, Tensor index)")
      .checks_data()
      .rule([](const Call& c) {
        check_element_index(c, {});
        return contiguous_layout(c[2].tensor().sizes(), c.self().dtype());
      })
      .kernel([](const Call& c, const Layout&) { return read_at(c.self(), element_positions(c)); })
      .derivative([](Backward& b) {
        const Tensor blank = op("new_zeros", {b.grad(), b.self().sizes()});
        b.set(op("scatter_add", {blank, b[1], b.tensor(2), b.grad()}));
      })
      .out(OutDType::kError);
  for (const char* schema : {"scatter.src(Tensor self, int dim, Tensor index, Tensor src)",
                             "scatter.value(Tensor self, int dim, Tensor index, Scalar value)",
                             "scatter_add(Tensor self, int dim, Tensor index, Tensor src)"}) {
    f.add(schema)
        .checks_data()
        .rule(scatter_rule)
        .kernel(scatter_kernel)
        .derivative(scatter_derivative)
        .in_place();
  }
}

void define_by_slice(Family& f) {
  f.add("index_select(Tensor self, int dim, Tensor index)")
      .checks_data()
      .check(check_slice_index)
      .rule([](const Call& c) { return contiguous_layout(slices_sizes(c), c.self().dtype()); })
      .kernel([](const Call& c, const Layout&) { return read_at(c.self(), slice_positions(c)); })
      .derivative([](Backward& b) {
        b.set(
            op("index_add", {op("new_zeros", {b.grad(), b.sizes()}), b[1], b.tensor(2), b.grad()}));
      })
      .out(OutDType::kError);
  f.add("index_add(Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha=1)")
      .checks_data()
      .check(check_slice_index)
      .rule(slice_write_rule)
      .kernel([](const Call& c, const Layout& result) {
        Elements values = c[3].tensor().read();
        if (category_of(result.dtype) < c[4].scalar().category() && c[4].real() != 1)
          refuse("an alpha of a wider kind than its tensor");
        for (Scalar& value : values) value = value * c[4].scalar();
        return write_at(c.self(), slice_positions(c), values, true);
      })
      .derivative([](Backward& b) {
        b.set(0, b.grad());
        if (b.needs(3)) b.set(3, op("index_select", {b.grad(), b[1], b.tensor(2)}) * b[4]);
      })
      .in_place();
  f.add("index_copy(Tensor self, int dim, Tensor index, Tensor source)")
      .checks_data()
      .check(check_slice_index)
      .rule(slice_write_rule)
      .kernel([](const Call& c, const Layout&) {
        return write_at(c.self(), slice_positions(c), c[3].tensor().read(), false);
      })
      .derivative([](Backward& b) {
        if (b.needs(0)) b.set(0, op("index_fill.int_Scalar", {b.grad(), b[1], b.tensor(2), 0}));
        if (b.needs(3)) b.set(3, op("index_select", {b.grad(), b[1], b.tensor(2)}));
      })
      .in_place();
  f.add("index_fill.int_Scalar(Tensor self, int dim, Tensor index, Scalar value)")
      .checks_data()
      .check(check_slice_index)
      .rule([](const Call& c) {
        static_cast<void>(c[3].scalar().checked_to(c.self().dtype()));
        return preserved_layout(c.self().layout(), c.self().dtype());
      })
      .kernel([](const Call& c, const Layout&) {
        const Shape positions = slice_positions(c);
        return write_at(c.self(), positions, Elements(positions.size(), c[3].scalar()), false);
      })
      .derivative(
          [](Backward& b) { b.set(op("index_fill.int_Scalar", {b.grad(), b[1], b.tensor(2), 0})); })
      .in_place();
}

void define_embedding(Family& f) {
  f.add("embedding(Tensor weight, Tensor indices, int padding_idx=-1)")
      .exposed(kFunction)
      .checks_data()
      .rule([](const Call& c) {
        require(c.self().dim() == 2, "'weight' must be 2-D");
        require_index_dtype(c[1].tensor());
        if (c.self().numel() == 0) refuse("an empty embedding table");
        Shape sizes = c[1].tensor().sizes();
        sizes.push_back(c.self().size(1));
        return contiguous_layout(std::move(sizes), c.self().dtype());
      })
      .kernel([](const Call& c, const Layout&) {
        const std::int64_t width = c.self().size(1);
        Elements picks;
        for (const Scalar row : c[1].tensor().read()) picks.insert(picks.end(), width, row);
        const Shape sizes{c[1].tensor().numel(), width};
        return read_at(c.self(), picked_positions(c.self(), 0, sizes, picks, ErrorKind::kIndex));
      })
      .derivative([](Backward& b) {
        const Tensor rows = reshape(b.tensor(1), {-1});
        const Tensor counted = op("unsqueeze", {op("ne.Scalar", {rows, b[2]}), 1});
        const Tensor grad = masked(counted, reshape(b.grad(), {rows.numel(), b.sizes()[1]}));
        b.set(op("index_add", {op("new_zeros", {grad, b.sizes()}), 0, rows, grad}));
      });
}

}  // namespace

void define_scatters(Family family) {
  define_by_element(family);
  define_by_slice(family);
  define_embedding(family);
}

}  // namespace lockstep::reference
