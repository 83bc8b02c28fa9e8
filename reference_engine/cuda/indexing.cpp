#include <utility>

#include "reference_engine/cuda/operators.h"

// Operators that read or write where tensors of indices say.
namespace lockstep::reference::cuda {
namespace {

using kernel::Access;

constexpr auto number = Operand::constant;

/// The elements of a table that indices pick, one for each element of `domain`.
struct Picks {
  Shape domain;
  Operand table;  ///< Over `domain`. It does not move along what the indices choose.
  Operands indices;
  ErrorKind out_of_range = ErrorKind::kIndex;
};

void access(Launcher& launcher, Access kind, const Picks& picks, const Operand& values) {
  Operands operands = {values, picks.table};
  operands.insert(operands.end(), picks.indices.begin(), picks.indices.end());
  launcher.run({.kernel = KernelId::kIndexed,
                .function = static_cast<int>(kind),
                .domain = picks.domain,
                .operands = std::move(operands),
                .is_serial = kind == Access::kWrite || kind == Access::kAdd,
                .out_of_range = picks.out_of_range});
}

Operand index_into(const Layout& table, std::int64_t dim, Operand index, bool may_be_negative) {
  index.limit = table.sizes[dim];
  index.lowest = may_be_negative ? -index.limit : 0;
  index.step = table.strides[dim];
  return index;
}

/// The result starts as a copy of `self`, and is then the table that is written.
const Operand& copy_of_self(DeviceCall& c) {
  c.copy(c.result(), c.input(0));
  return c.result();
}

Picks along(const Operand& table, std::int64_t dim, const Shape& domain, const Operand& index,
            bool may_be_negative = false) {
  Layout whole = table.layout.dim() > 0 ? table.layout : Layout{{1}, {1}};
  const Operand bounded = index_into(whole, dim, index, may_be_negative);
  whole.strides[dim] = 0;
  return {domain, table.viewed(whole), {bounded}};
}

/// For `gather` and `scatter`, whose index has an entry for each element.
Picks elements_of(DeviceCall& c, const Operand& table) {
  const Operand index = c.input(2);
  Picks picks = along(table, c.call.dim(1), index.layout.sizes, index);
  picks.out_of_range = ErrorKind::kRuntime;
  return picks;
}

/// For `index_select` and its kin, whose index picks whole slices.
Picks slices_of(DeviceCall& c, const Operand& table) {
  const std::int64_t dim = c.call.dim(1);
  const Operand index = c.input(2);
  Layout spread{table.layout.sizes, Shape(table.layout.sizes.size())};
  spread.sizes[dim] = index.layout.numel();
  spread.strides[dim] = index.layout.dim() == 0 ? 0 : index.layout.strides[0];
  Picks picks = along(table, dim, spread.sizes, index.viewed(spread), c.name() == "index_fill");
  // Which error PyTorch raises here depends on the path that its kernel takes.
  if (c.name() == "index_add" || (c.name() == "index_select" && dim > 0)) {
    picks.out_of_range = ErrorKind::kUnsupported;
  }
  return picks;
}

void index_add(DeviceCall& c) {
  const Operand source = c.input(3);
  const Scalar alpha = c.call[4].scalar();
  if (category_of(source.layout.dtype) < alpha.category() && alpha.real() != 1) {
    refuse("an alpha of a wider kind than its tensor");
  }
  const Operand scaled = c.accumulator(source.layout.sizes, source.layout.dtype);
  c.map("mul", scaled, {source, number(alpha)});
  access(c, Access::kAdd, slices_of(c, copy_of_self(c)), scaled);
}

void embedding(DeviceCall& c) {
  const Operand weight = c.input(0);
  const Operand rows = c.input(1);
  Layout spread = rows.layout;
  spread.sizes.push_back(1);
  spread.strides.push_back(0);
  access(c, Access::kRead, along(weight, 0, c.result().layout.sizes, rows.viewed(spread)),
         c.result());
}

/// For each dimension, the coordinates of the elements that are not zero.
Operands nonzero_coordinates(Launcher& launcher, const Operand& tensor) {
  const Shape& sizes = tensor.layout.sizes;
  const Operand positions = launcher.scratch(sizes, DType::kInt64);
  const Operand counter = launcher.scratch({}, DType::kInt64);
  launcher.run({KernelId::kScan,
                static_cast<int>(kernel::Scan::kNonzero),
                sizes,
                std::vector<bool>(sizes.size(), true),
                {positions, tensor, counter}});
  std::int64_t count = 0;
  launcher.machine().download(&count, counter.word, sizeof count);
  Operands coordinates;
  for (std::size_t d = 0; d < sizes.size(); ++d) {
    launcher.map(
        "coordinate", coordinates.emplace_back(launcher.scratch({count}, DType::kInt64)),
        {positions.reshaped({count}), number(positions.layout.strides[d]), number(sizes[d])});
  }
  return coordinates;
}

void nonzero(DeviceCall& c) {
  const Layout& whole = c.result().layout;
  Layout column{{whole.sizes[0]}, {whole.strides[0]}};
  for (const Operand& coordinates : nonzero_coordinates(c, c.input(0))) {
    c.copy(c.result().viewed(column), coordinates);
    column.offset += whole.strides[1];
  }
}

/// The indices of `x[rows, :, mask]` by dimension, with a mask as the coordinates that it stands
/// for.
std::vector<std::pair<std::int64_t, Operand>> indices_by_dim(DeviceCall& c) {
  std::vector<std::pair<std::int64_t, Operand>> parts;
  std::int64_t dim = 0;
  for (const Tensor index : c.call[1].tensors()) {
    if (!index) {
      ++dim;
    } else if (index.dtype() == DType::kBool || index.dtype() == DType::kUInt8) {
      for (const Operand& coordinates : nonzero_coordinates(c, c.operand(index))) {
        parts.emplace_back(dim++, coordinates);
      }
    } else {
      parts.emplace_back(dim++, c.operand(index));
    }
  }
  return parts;
}

/// The indexed dimensions give way to the indices' shape: in place if adjacent, else in front.
Picks selection_of(DeviceCall& c, const Operand& table) {
  const auto parts = indices_by_dim(c);
  Shape shape;
  Layout rest = table.layout;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    shape = broadcast_sizes(shape, part->second.layout.sizes);
    rest.sizes.erase(rest.sizes.begin() + part->first);
    rest.strides.erase(rest.strides.begin() + part->first);
  }
  const bool adjacent = parts.back().first - parts.front().first + 1 == std::ssize(parts);
  const std::int64_t position = adjacent ? parts.front().first : 0;
  const std::int64_t trailing = rest.dim() - position;
  rest.sizes.insert(rest.sizes.begin() + position, shape.begin(), shape.end());
  rest.strides.insert(rest.strides.begin() + position, shape.size(), 0);
  Picks picks{rest.sizes, table.viewed(rest)};
  for (const auto& [dim, index] : parts) {
    Layout aligned = index.layout;
    aligned.sizes.insert(aligned.sizes.end(), trailing, 1);
    aligned.strides.insert(aligned.strides.end(), trailing, 0);
    picks.indices.push_back(index_into(table.layout, dim, index.viewed(aligned), true));
  }
  return picks;
}

void index_put(DeviceCall& c) {
  const Picks picks = selection_of(c, copy_of_self(c));
  const Operand values = c.input(2);
  if (c.call[3].flag()) return access(c, Access::kAdd, picks, values);
  access(c, Access::kWrite, picks, values);
  access(c, Access::kVerify, picks, values);
}

}  // namespace

void add_indexing(KernelTable& table) {
  table.add({"gather"}, [](DeviceCall& c) {
    access(c, Access::kRead, elements_of(c, c.input(0)), c.result());
  });
  table.add({"scatter", "scatter_add"}, [](DeviceCall& c) {
    const Picks picks = elements_of(c, copy_of_self(c));
    access(c, c.name() == "scatter" ? Access::kWrite : Access::kAdd, picks, c.input(3));
  });
  table.add({"index_select"},
            [](DeviceCall& c) { access(c, Access::kRead, slices_of(c, c.input(0)), c.result()); });
  table.add_strided({"index_copy", "index_fill"}, [](DeviceCall& c) {
    const Picks picks = slices_of(c, copy_of_self(c));
    access(c, Access::kWrite, picks, c.input(3));
  });
  table.add({"index_add"}, index_add);
  table.add({"embedding"}, embedding);
  table.add_strided({"index"}, [](DeviceCall& c) {
    access(c, Access::kRead, selection_of(c, c.input(0)), c.result());
  });
  table.add_strided({"index_put"}, index_put);
  table.add_strided({"nonzero"}, nonzero);
}

}  // namespace lockstep::reference::cuda
