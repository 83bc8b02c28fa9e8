#include "reference_engine/operators/copies.h"

#include "reference_engine/cuda/operators.h"
#include "reference_engine/operators/factories.h"

// Factories, and operators that move elements to places that their arguments fix.
namespace lockstep::reference::cuda {
namespace {

constexpr auto number = Operand::constant;

/// How far each element of a stack of matrices lies above the diagonal.
Operand height_in(const Operand& matrices) {
  const Shape& sizes = matrices.layout.sizes;
  return Operand::positions({sizes.end() - 2, sizes.end()}, {-1, 1});
}

Scalar argument_or(const Call& call, std::string_view name, Scalar fallback) {
  const Arg* given = argument_named(call, name);
  return given != nullptr ? given->scalar() : fallback;
}

void add_factories(KernelTable& table) {
  table.add_strided({"empty", "empty_like", "new_empty", "empty_strided", "new_empty_strided",
                     "zeros", "zeros_like", "new_zeros", "zero", "ones", "ones_like", "new_ones",
                     "full", "full_like", "new_full", "scalar_tensor"},
                    [](DeviceCall& c) { c.copy(c.result(), number(filler(c.call))); });
  table.add({"arange"}, [](DeviceCall& c) {
    c.map(
        "add", c.result(),
        {number(argument_or(c.call, "start", 0)), Operand::positions(c.result().layout.sizes, {1}),
         number(argument_or(c.call, "step", 1))});
  });
  table.add({"linspace"}, [](DeviceCall& c) {
    const Layout& layout = c.result().layout;
    c.map("linspace", c.result(),
          {number(c.call[0].real()), c.input(1), Operand::positions(layout.sizes, {1}),
           number(std::max<std::int64_t>(layout.numel() - 1, 1))});
  });
  table.add({"eye"},
            [](DeviceCall& c) { c.map("eq", c.result(), {height_in(c.result()), number(0)}); });
}

void add_overwrites(KernelTable& table) {
  table.add_strided({"clone", "_to_copy"}, [](DeviceCall& c) { c.copy(c.result(), c.input(0)); });
  table.add({"_local_scalar_dense"}, [](DeviceCall& c) { c.copy(c.result(), c.input(0)); });
  table.add_strided({"copy"}, [](DeviceCall& c) { c.copy(c.result(), c.input(1)); });
  table.add_strided({"fill"}, [](DeviceCall& c) {
    c.copy(c.result(), c.call[1].is_tensor() ? c.input(1) : number(fill_value(c.call, 1)));
  });
  // As PyTorch does, this fetches a value that is a tensor, to check its range.
  table.add({"masked_fill"}, [](DeviceCall& c) {
    c.map("where", c.result(), {c.input(1), number(fill_value(c.call, 2)), c.input(0)});
  });
  table.add({"tril", "triu"}, [](DeviceCall& c) {
    c.map(c.name(), c.result(), {c.input(0), height_in(c.result()), c.input(1)});
  });
}

void view_backward(DeviceCall& c) {
  const Layout& whole = c.result().layout;
  const Operand sums = c.accumulator(whole.sizes, whole.dtype);
  const Operand part = sums.viewed(written_view(c.call, whole.sizes));
  c.map("add", part, {part, c.input(0), number(1)});
  c.copy(c.result(), sums);
}

void view_scatter(DeviceCall& c) {
  c.copy(c.result(), c.input(0));
  c.copy(c.result().viewed(written_view(c.call, c.result().layout.sizes)), c.input(1));
}

void join(DeviceCall& c) {
  const Layout& whole = c.result().layout;
  if (whole.numel() == 0) return;
  const std::int64_t dim = wrap_dim(c.call[1].integer(), whole.dim());
  Layout place = whole;
  if (c.name() == "stack") place.strides.erase(place.strides.begin() + dim);
  for (const Tensor part : c.call[0].tensors()) {
    if (part.numel() == 0) continue;
    place.sizes = part.sizes();
    c.copy(c.result().viewed(place), c.operand(part));
    place.offset += whole.strides[dim] * (c.name() == "stack" ? 1 : part.size(dim));
  }
}

/// Each dimension of the result splits in two: which copy, and where in it.
void repeat(DeviceCall& c) {
  if (c.result().layout.numel() == 0) return;
  const Shape& repeats = c.call[1].integers();
  const Operand self = c.input(0);
  const std::int64_t added = std::ssize(repeats) - self.layout.dim();
  Layout tiled;
  const auto add_dim = [&](std::int64_t size, std::int64_t stride) {
    if (size == 1) return;
    tiled.sizes.push_back(size);
    tiled.strides.push_back(stride);
  };
  for (std::int64_t d = 0; d < std::ssize(repeats); ++d) {
    add_dim(repeats[d], 0);
    if (d >= added) add_dim(self.layout.sizes[d - added], self.layout.strides[d - added]);
  }
  c.copy(c.result().reshaped(tiled.sizes), self.viewed(tiled));
}

void flip(DeviceCall& c) {
  const Operand self = c.input(0);
  Layout mirrored = self.layout;
  const std::vector<bool> flipped = dim_mask(c.call[1].integers(), mirrored.dim());
  for (std::int64_t d = 0; d < mirrored.dim(); ++d) {
    if (!flipped[d]) continue;
    mirrored.offset += (mirrored.sizes[d] - 1) * mirrored.strides[d];
    mirrored.strides[d] *= -1;
  }
  c.copy(c.result(), self.viewed(mirrored));
}

}  // namespace

void add_copies(KernelTable& table) {
  add_factories(table);
  add_overwrites(table);
  table.add({"select_backward", "slice_backward", "diagonal_backward", "unfold_backward"},
            view_backward);
  table.add({"select_scatter", "slice_scatter", "diagonal_scatter"}, view_scatter);
  table.add({"cat", "stack"}, join);
  table.add({"repeat"}, repeat);
  table.add_strided({"flip"}, flip);
}

}  // namespace lockstep::reference::cuda
