#include <numeric>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/view_layouts.h"

// Operators that may return a view, a copy or their input, and those that change a tensor's
// metadata in place.
namespace lockstep::reference {
namespace {

Tensor reshape_body(const Call& c) {
  const Tensor self = c.self();
  const Shape sizes = infer_sizes(c[1].integers(), self.numel());
  if (viewed_layout(self.layout(), sizes))
    return op("view", {self, self.layout().is_contiguous() ? c[1] : sizes});
  return op("_unsafe_view", {op("clone", {self, "contiguous_format"}), sizes});
}

Tensor flatten(const Call& c) {
  const Tensor self = c.self();
  const std::int64_t first = c.dim(1);
  const std::int64_t last = c.dim(2);
  require(first <= last, "flatten() has invalid args: start_dim cannot come after end_dim");
  if (self.dim() == 0) return reshape(self, {1});
  if (first == last) return self;
  Shape sizes = self.sizes();
  sizes[first] = numel_of({sizes.begin() + first, sizes.begin() + last + 1});
  sizes.erase(sizes.begin() + first + 1, sizes.begin() + last + 1);
  return reshape(self, sizes);
}

Tensor unflatten(const Call& c) {
  const std::int64_t dim = c.dim(1);
  if (c.self().dim() == 0) refuse("unflatten of a 0-dim tensor");
  require(!c[2].integers().empty(), "unflatten: sizes must be non-empty");
  const Shape parts = infer_sizes(c[2].integers(), c.self().size(dim));
  Shape sizes = c.self().sizes();
  sizes.insert(sizes.erase(sizes.begin() + dim), parts.begin(), parts.end());
  return op("view", {c[0], sizes});
}

Tensor narrow(const Call& c) {
  require(c.self().dim() > 0, "narrow() cannot be applied to a 0-dim tensor.");
  const std::int64_t length = c[3].integer();
  require(length >= 0, "narrow(): length must be non-negative.");
  const std::int64_t size = c.self().size(c.dim(1));
  std::int64_t start = c[2].integer();
  if (start < -size || start > size) fail(ErrorKind::kIndex, "narrow(): start out of range");
  if (start < 0) start += size;
  require(length <= size - start, "start ({}) + length ({}) exceeds dimension size ({}).", start,
          length, size);
  return op("slice.Tensor", {c[0], c[1], start, start + length});
}

Tensors chunk(const Call& c) {
  const std::int64_t chunks = c[1].integer();
  require(c.self().dim() > 0, "chunk expects at least a 1-dimensional tensor");
  require(chunks > 0, "chunk expects `chunks` to be greater than 0, got: {}", chunks);
  const std::int64_t size = c.self().size(c.dim(2));
  if (size > 0) return multi_op("split.Tensor", {c[0], ((size - 1) / chunks) + 1, c[2]});
  c.runtime.charge_work(chunks);
  return multi_op("split_with_sizes", {c[0], Shape(chunks), c[2]});
}

Tensor movedim(const Call& c) {
  const std::int64_t from = c.dim(1);
  const std::int64_t to = c.dim(2);
  if (c.self().dim() == 0) return op("alias", {c[0]});
  Shape order(c.self().dim());
  std::iota(order.begin(), order.end(), 0);
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return op("permute", {c[0], order});
}

Tensor convert(const Call& c) {
  const Tensor self = c.self();
  const bool keeps_format = c[4].is_none() || c[4].text() == "preserve_format";
  if (!keeps_format && self.dim() >= 4) refuse("a memory format for 4 or more dimensions");
  if (self.dtype() == c[1].dtype() && !c[3].flag()) return self;
  return op("_to_copy", {self, c[1], {}, {}, {}, c[2], c[4]});
}

Tensor resize(const Call& c) {
  const Tensor self = c.self();
  if (self.sizes() == c[1].integers()) return self;
  const std::int64_t offset = self.layout().offset;
  Layout layout = contiguous_layout(c[1].integers(), self.dtype());
  layout.offset = offset;
  c.runtime.grow_storage(*self->storage, layout.extent() * size_of(layout.dtype));
  self->layout = std::move(layout);
  return self;
}

Tensor point_at(Tensor self, Tensor source, Layout layout) {
  if (self.dtype() != source.dtype()) refuse("set_ to a tensor of another dtype");
  if (self.device() != source.device()) refuse("set_ to a tensor on another device");
  if (layout.extent() * size_of(layout.dtype) > source->storage->size)
    refuse("set_ past the end of a storage");
  if (self->storage->has_data && !source->storage->has_data)
    refuse("set_ to the storage of a wrapper subclass, which holds no data");
  self->storage = source->storage;
  self->layout = std::move(layout);
  return self;
}

void define_metadata_writes(Family& f) {
  f.add("resize_(Tensor self, int[] size)").changes_metadata(resize);
  f.add("resize_as_(Tensor self, Tensor the_template)").composite([](const Call& c) {
    return op("resize_", {c[0], c[1].tensor().sizes()});
  });
  f.add("set_(Tensor self)").changes_metadata([](const Call& c) {
    const Tensor blank =
        c.runtime.allocate(contiguous_layout({0}, c.self().dtype()), c.self().device());
    return point_at(c.self(), blank, blank.layout());
  });
  f.add("set_.source_Tensor(Tensor self, Tensor source)").changes_metadata([](const Call& c) {
    return point_at(c.self(), c[1].tensor(), c[1].tensor().layout());
  });
  f.add(
       "set_.source_Tensor_storage_offset(Tensor self, Tensor source, int storage_offset, "
       "int[] size, int[] stride=[])")
      .changes_metadata([](const Call& c) {
        const Tensor source = c[1].tensor();
        require(source.layout().is_contiguous(),
                "passed in tensor to be used as storage must be contiguous");
        const Shape& sizes = c[3].integers();
        const Shape& given = c[4].integers().empty() && sizes == c.self().sizes()
                                 ? c.self().strides()
                                 : c[4].integers();
        const Shape strides =
            given.empty() ? contiguous_layout(sizes, source.dtype()).strides : given;
        Layout layout = strided_layout(sizes, strides, c[2].integer(), source.dtype());
        layout.offset += source.layout().offset;
        return point_at(c.self(), source, layout);
      });
}

}  // namespace

void define_reshapes(Family family) {
  family.add("reshape(Tensor self, int[] shape)").composite(reshape_body);
  family.add("reshape_as(Tensor self, Tensor other)").exposed(kMethod).composite([](const Call& c) {
    return reshape(c.self(), c[1].tensor().sizes());
  });
  family.add("view_as(Tensor self, Tensor other)").exposed(kMethod).composite([](const Call& c) {
    return op("view", {c[0], c[1].tensor().sizes()});
  });
  family.add("expand_as(Tensor self, Tensor other)").exposed(kMethod).composite([](const Call& c) {
    return op("expand", {c[0], c[1].tensor().sizes()});
  });
  family.add("broadcast_to(Tensor self, int[] size)").composite([](const Call& c) {
    return op("expand", {c[0], c[1]});
  });
  family.add("flatten.using_ints(Tensor self, int start_dim=0, int end_dim=-1)").composite(flatten);
  family.add("unflatten.int(Tensor self, int dim, int[] sizes)").composite(unflatten);
  family.add("ravel(Tensor self)").composite([](const Call& c) {
    return op("view", {contiguous(c.self()), Shape{-1}});
  });
  family.add("narrow(Tensor self, int dim, int start, int length)").composite(narrow);
  family.add("chunk(Tensor self, int chunks, int dim=0) -> Tensor[]").composite(chunk);
  family.add("split.sizes(Tensor self, int[] split_size, int dim=0) -> Tensor[]")
      .composite([](const Call& c) { return multi_op("split_with_sizes", {c[0], c[1], c[2]}); });
  family.add("movedim.int(Tensor self, int source, int destination)").composite(movedim);
  family.add("numpy_T(Tensor self)").exposed(kHidden).composite([](const Call& c) {
    Shape order(c.self().dim());
    std::iota(order.rbegin(), order.rend(), 0);
    return op("permute", {c[0], order});
  });
  family.add("mT(Tensor self)").exposed(kHidden).composite([](const Call& c) {
    require(c.self().dim() != 1, "tensor.mT is only supported on matrices or batches of matrices");
    return c.self().dim() == 0 ? c.self() : op("transpose.int", {c[0], -2, -1});
  });
  family.add("atleast_1d(Tensor self)").exposed(kFunction).composite([](const Call& c) {
    return c.self().dim() == 0 ? reshape(c.self(), {1}) : c.self();
  });
  family.add("contiguous(Tensor self, *, MemoryFormat memory_format=contiguous_format)")
      .exposed(kMethod)
      .composite([](const Call& c) {
        if (c[1].text() != "contiguous_format") refuse("contiguous with torch.{}", c[1].text());
        return contiguous(c.self());
      });
  family
      .add(
          "to.dtype(Tensor self, ScalarType dtype, bool non_blocking=False, bool copy=False, "
          "MemoryFormat? memory_format=None)")
      .exposed(kHidden)
      .composite(convert);
  family.add("type_as(Tensor self, Tensor other)").exposed(kMethod).composite([](const Call& c) {
    return to_dtype(to_device(c.self(), c[1].tensor().device()), c[1].tensor().dtype());
  });
  for (const char* name : {"conj", "resolve_conj", "resolve_neg"}) {
    family.add(name + std::string("(Tensor self)")).composite([](const Call& c) {
      return c.self();
    });
  }
  define_metadata_writes(family);
}

}  // namespace lockstep::reference
