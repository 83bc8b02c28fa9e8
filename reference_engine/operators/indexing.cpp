#include <algorithm>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/lanes.h"

// Indexing by tensors, as in `x[rows, :, mask]`.
namespace lockstep::reference {
namespace {

bool is_mask(Tensor index) {
  return index.dtype() == DType::kBool || index.dtype() == DType::kUInt8;
}

/// For each dimension, the coordinates of the non-zero elements.
std::vector<Elements> nonzero_coordinates(Tensor tensor) {
  std::vector<Elements> coordinates(tensor.dim());
  const Elements elements = tensor.read();
  for (std::int64_t i = 0; i < std::ssize(elements); ++i) {
    if (!elements[i].truth()) continue;
    for (std::int64_t d = tensor.dim(), rest = i; d-- > 0; rest /= tensor.size(d)) {
      coordinates[d].emplace_back(rest % tensor.size(d));
    }
  }
  return coordinates;
}

std::int64_t count_nonzero(Tensor tensor) {
  return std::ranges::count_if(tensor.read(), &Scalar::truth);
}

void check_indices(Tensor self, const Tensors& indices) {
  std::int64_t dim = 0;
  for (const Tensor index : indices) {
    const bool masks = index && is_mask(index);
    if (index && !masks && index.dtype() != DType::kInt64 && index.dtype() != DType::kInt32) {
      fail(ErrorKind::kIndex, "tensors used as indices must be long, int, byte or bool tensors");
    }
    if (masks && index.dim() == 0) refuse("a 0-dim mask among the indices of aten.index");
    const std::int64_t used = masks ? index.dim() : 1;
    if (dim + used > self.dim()) fail(ErrorKind::kIndex, "too many indices for tensor");
    if (masks &&
        !std::equal(index.sizes().begin(), index.sizes().end(), self.sizes().begin() + dim)) {
      fail(ErrorKind::kIndex,
           "The shape of the mask does not match the shape of the indexed tensor");
    }
    dim += used;
  }
  if (std::ranges::none_of(indices, [](Tensor index) { return bool(index); })) {
    refuse("aten.index without an index");
  }
}

/// Which elements of a tensor a list of indices picks. Only a mask's data is needed for the shape.
class Selection {
 public:
  Selection(Tensor self, const Tensors& indices) : self_(self) {
    check_indices(self, indices);
    std::int64_t dim = 0;
    for (const Tensor index : indices) {
      if (index && is_mask(index)) {
        for (Elements& coordinates : nonzero_coordinates(index)) {
          const Layout layout = contiguous_layout({std::ssize(coordinates)}, DType::kInt64);
          add({dim++, layout, {}, std::move(coordinates)});
        }
      } else if (index) {
        add({dim++, index.layout(), index, {}});
      } else {
        ++dim;
      }
    }
    // The indexed dimensions give way to the indices' shape: in place if adjacent, else in front.
    const bool adjacent = parts_.back().dim - parts_.front().dim + 1 == std::ssize(parts_);
    position_ = adjacent ? parts_.front().dim : 0;
    for (const Part& part : parts_) {
      if (self.size(part.dim) == 0 && numel_of(shape_) > 0) {
        fail(ErrorKind::kIndex, "index is out of bounds for dimension with size 0");
      }
    }
  }

  [[nodiscard]] Layout result() const {
    Layouts operands{without_indexed(self_.layout())};
    for (const Part& part : parts_) operands.push_back(aligned(part, operands.front().dim()));
    return pointwise_layout(operands, self_.dtype());
  }

  /// For each element of the result, its row-major position in the indexed tensor.
  [[nodiscard]] Shape positions() const {
    const Layout whole = contiguous_layout(self_.sizes(), self_.dtype());
    const Layout rest = without_indexed(whole);
    self_.runtime().charge_work(rest.numel());
    Shape positions = rest.positions();
    if (positions.empty()) return positions;
    const std::int64_t inner =
        numel_of({rest.sizes.begin() + position_ + std::ssize(shape_), rest.sizes.end()});
    for (const Part& part : parts_) {
      const Elements picks = elements_of(part);
      const std::int64_t size = whole.sizes[part.dim];
      for (std::int64_t i = 0; i < std::ssize(positions); ++i) {
        const std::int64_t pick = picks[i / inner % std::ssize(picks)].integer();
        if (pick < -size || pick >= size) {
          fail(ErrorKind::kIndex, "index {} is out of bounds for dimension {} with size {}", pick,
               part.dim, size);
        }
        positions[i] += (pick < 0 ? pick + size : pick) * whole.strides[part.dim];
      }
    }
    return positions;
  }

 private:
  struct Part {
    std::int64_t dim;
    Layout layout;
    Tensor tensor;         ///< Null for one dimension of a mask,
    Elements coordinates;  ///< which has these instead.
  };

  void add(Part part) {
    try {
      shape_ = broadcast_sizes(shape_, part.layout.sizes);
    } catch (const TensorError& error) {
      if (error.kind() != ErrorKind::kRuntime) throw;
      fail(ErrorKind::kIndex, "shape mismatch: indexing tensors could not be broadcast together");
    }
    parts_.push_back(std::move(part));
  }

  [[nodiscard]] Elements elements_of(const Part& part) const {
    if (part.tensor) return read_broadcast(part.tensor, shape_);
    Elements elements;
    for (const std::int64_t at : expanded_layout(part.layout, shape_).positions()) {
      elements.push_back(part.coordinates[at]);
    }
    return elements;
  }

  [[nodiscard]] Layout without_indexed(Layout layout) const {
    for (auto part = parts_.rbegin(); part != parts_.rend(); ++part) {
      layout.sizes.erase(layout.sizes.begin() + part->dim);
      layout.strides.erase(layout.strides.begin() + part->dim);
    }
    layout.sizes.insert(layout.sizes.begin() + position_, shape_.begin(), shape_.end());
    layout.strides.insert(layout.strides.begin() + position_, shape_.size(), 0);
    check_sizes(layout.sizes);
    return layout;
  }

  /// An index as PyTorch lines it up with the result, where it has a say in the strides.
  [[nodiscard]] Layout aligned(const Part& part, std::int64_t rank) const {
    Shape sizes(rank, 1);
    std::copy(shape_.begin(), shape_.end(), sizes.begin() + position_);
    Layout layout = expanded_layout(part.layout, shape_);
    if (layout.dtype == DType::kInt32) layout = preserved_layout(layout, DType::kInt64);
    return *viewed_layout(layout, sizes);
  }

  Tensor self_;
  std::vector<Part> parts_;
  Shape shape_;
  std::int64_t position_ = 0;
};

Layout index_put_rule(const Call& c) {
  const Tensor self = c.self();
  const Tensor values = c[2].tensor();
  check_indices(self, c[1].tensors());
  const Tensors indices = tensors_in({c[1]});
  // One value under one mask fits whatever the mask holds, so this needs no data.
  const bool fills =
      indices.size() == 1 && is_mask(indices[0]) && values.dim() == 0 && !c[3].flag();
  if (!fills) {
    require(is_expandable_to(values.sizes(), Selection(self, c[1].tensors()).result().sizes),
            "shape mismatch: value tensor cannot be broadcast to indexing result");
    require(values.dtype() == self.dtype(),
            "Index put requires the source and destination dtypes match");
  }
  return preserved_layout(self.layout(), self.dtype());
}

Elements index_put_kernel(const Call& c, const Layout& result) {
  const Selection selection(c.self(), c[1].tensors());
  const Elements values = read_broadcast(c[2].tensor(), selection.result().sizes);
  Elements elements = c.self().read();
  auto value = values.begin();
  std::vector<bool> written(elements.size());
  for (const std::int64_t at : selection.positions()) {
    if (!c[3].flag() && written[at] && !elements[at].identical(*value)) {
      refuse("writing two values to one index, which PyTorch leaves undefined");
    }
    written[at] = true;
    elements[at] = c[3].flag() ? (elements[at] + *value).to(result.dtype) : *value;
    ++value;
  }
  return elements;
}

}  // namespace

void define_indexing(Family family) {
  family.add("index.Tensor(Tensor self, Tensor?[] indices)")
      .exposed(kHidden)
      .checks_data()
      .rule([](const Call& c) { return Selection(c.self(), c[1].tensors()).result(); })
      .kernel([](const Call& c, const Layout&) {
        const Elements input = c.self().read();
        Elements elements;
        for (const std::int64_t at : Selection(c.self(), c[1].tensors()).positions()) {
          elements.push_back(input[at]);
        }
        return elements;
      })
      .derivative([](Backward& b) {
        const Tensor blank = op("new_zeros", {b.grad(), b.sizes()});
        b.set(op("index_put", {blank, b.tensors(1), b.grad(), true}));
      });
  family.add("index_put(Tensor self, Tensor?[] indices, Tensor values, bool accumulate=False)")
      .checks_data()
      .rule(index_put_rule)
      .kernel(index_put_kernel)
      .derivative([](Backward& b) {
        const Tensors indices = b.tensors(1);
        if (b.needs(2)) b.set(2, op("index.Tensor", {b.grad(), indices}));
        if (!b.needs(0)) return;
        if (b[3].flag()) return b.set(b.grad());
        b.set(op("index_put", {b.grad(), indices, op("new_zeros", {b.grad(), b.sizes(2)})}));
      })
      .in_place(kFunction | kMethod);

  family.add("nonzero(Tensor self)")
      .rule([](const Call& c) {
        const std::int64_t count = count_nonzero(c.self());
        return Layout{
            {count, c.self().dim()}, {1, std::max<std::int64_t>(count, 1)}, 0, DType::kInt64};
      })
      .kernel([](const Call& c, const Layout& result) {
        Elements by_dimension;
        for (const Elements& coordinates : nonzero_coordinates(c.self())) {
          by_dimension.insert(by_dimension.end(), coordinates.begin(), coordinates.end());
        }
        return from_lanes(by_dimension, result.sizes, 0);
      });
  family.add("masked_select(Tensor self, Tensor mask)").composite([](const Call& c) {
    require(c[1].tensor().dtype() == DType::kBool, "masked_select: expected BoolTensor for mask");
    const Shape sizes =
        broadcast_sizes(broadcast_sizes(c.self().sizes(), c[1].tensor().sizes()), {1});
    return op("index.Tensor", {op("expand", {c[0], sizes}), Tensors{op("expand", {c[1], sizes})}});
  });
}

}  // namespace lockstep::reference
