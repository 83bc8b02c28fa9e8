#include "reference_engine/dispatch/overlap.h"

#include <algorithm>

#include "reference_engine/dispatch/runtime.h"

namespace lockstep::reference {
namespace {

struct ByteRange {
  std::int64_t begin;
  std::int64_t end;
  bool operator==(const ByteRange&) const = default;
};

ByteRange bytes_of(const Layout& layout) {
  const std::int64_t width = size_of(layout.dtype);
  return {layout.offset * width, layout.extent() * width};
}

Shape sorted_positions(Tensor tensor) {
  tensor.runtime().charge_work(tensor.numel());
  Shape positions = tensor.layout().positions();
  std::sort(positions.begin(), positions.end());
  return positions;
}

bool repeats_an_element(Tensor tensor) {
  if (tensor.layout().is_dense()) return false;
  const Shape positions = sorted_positions(tensor);
  return std::adjacent_find(positions.begin(), positions.end()) != positions.end();
}

bool share_an_element(Tensor a, Tensor b) {
  if (size_of(a.dtype()) != size_of(b.dtype())) return true;
  const Shape in_a = sorted_positions(a);
  const Shape in_b = sorted_positions(b);
  return std::any_of(in_b.begin(), in_b.end(), [&](std::int64_t position) {
    return std::binary_search(in_a.begin(), in_a.end(), position);
  });
}

void check_against_input(const Call& call, Tensor target, Tensor input, bool elementwise) {
  if (input->storage != target->storage || input.numel() == 0) return;
  const Layout& written = target.layout();
  const Layout& read = input.layout();
  const ByteRange to = bytes_of(written);
  const ByteRange from = bytes_of(read);
  if (to.end <= from.begin || from.end <= to.begin) return;

  const bool in_step = to == from && written.strides == read.strides;
  if (elementwise && written.is_dense() && read.is_dense()) {
    require(in_step,
            "unsupported operation: some elements of the input tensor and the written-to tensor "
            "refer to a single memory location");
  }
  if (elementwise && in_step && written.sizes == read.sizes) return;
  if (share_an_element(target, input)) {
    refuse("{} with an input that overlaps the tensor it writes", call.op.name);
  }
}

void check_against_inputs(const Call& call, Tensor target, bool elementwise) {
  const Operator& op = call.op;
  const Tensors tensors = tensors_in(call.args);
  const std::size_t first = op.effect == Effect::kInPlace ? 1 : 0;
  const std::size_t outs = op.schema.parameters.size() - op.functional->schema.parameters.size();
  for (std::size_t i = first; i + outs < tensors.size(); ++i) {
    check_against_input(call, target, tensors[i], elementwise);
  }
}

}  // namespace

void check_overlap(const Call& call, Tensor target) {
  if (target.numel() == 0) return;
  const Operator& op = call.op;
  const std::string& name = op.functional->name;
  // Every element gets the same value, so the order cannot matter.
  if (name == "fill.Scalar" || name == "zero") return;

  const bool is_copy = name == "copy";
  if (is_copy && call[1].tensor()->storage == target->storage &&
      call[1].tensor().layout() == target.layout()) {
    return;
  }
  // `fill_` first copies a value that shares the target's storage.
  const bool is_fill = name == "fill.Tensor";
  if (is_fill && !target.layout().is_expanded()) return;
  const bool elementwise = op.pointwise || is_copy || is_fill;
  require(!(elementwise || op.random) || !target.layout().is_expanded(),
          "unsupported operation: more than one element of the written-to tensor refers to a "
          "single memory location");
  if (repeats_an_element(target)) refuse("{} on a tensor that overlaps itself", op.name);

  check_against_inputs(call, target, elementwise);
}

void check_overlap_after_resize(const Call& call, Tensor out) {
  if (out.numel() > 0) check_against_inputs(call, out, false);
}

}  // namespace lockstep::reference
