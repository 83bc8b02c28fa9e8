#include "compiled_engine/cpu/loop.h"

#include <algorithm>
#include <cstring>

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/operators/pointwise.h"

namespace lockstep::compiled {
namespace {

using reference::DType;
using reference::Shape;

constexpr std::size_t kBlock = 256;

bool is_wide_float(DType dtype) { return dtype == DType::kFloat32 || dtype == DType::kFloat64; }

/// One tensor's elements, in the row-major order of the domain.
template <typename Byte>
class Stream {
 public:
  Stream(Byte* data, const Layout& layout) : data_(data), dtype_(layout.dtype) {
    if (layout.is_contiguous()) {
      data_ += layout.offset * size_of(dtype_);
    } else {
      positions_ = layout.positions();
    }
  }

  void load(double* values, std::size_t start, std::size_t count) const {
    visit(start, count, [values](std::size_t i, const std::byte* address, auto element) {
      std::memcpy(&element, address, sizeof element);
      values[i] = element;
    });
  }

  void store(const double* values, std::size_t start, std::size_t count) const {
    visit(start, count, [values](std::size_t i, std::byte* address, auto element) {
      element = static_cast<decltype(element)>(values[i]);
      std::memcpy(address, &element, sizeof element);
    });
  }

 private:
  template <typename Visitor>
  void visit(std::size_t start, std::size_t count, Visitor visitor) const {
    if (dtype_ == DType::kFloat32) return visit_as<float>(start, count, visitor);
    if (dtype_ == DType::kFloat64) return visit_as<double>(start, count, visitor);
    visit_as<std::uint8_t>(start, count, visitor);
  }

  template <typename T, typename Visitor>
  void visit_as(std::size_t start, std::size_t count, Visitor visitor) const {
    Byte* const data = data_;
    if (positions_.empty()) {
      for (std::size_t i = 0; i < count; ++i) visitor(i, data + ((start + i) * sizeof(T)), T());
    } else {
      for (std::size_t i = 0; i < count; ++i)
        visitor(i, data + (positions_[start + i] * sizeof(T)), T());
    }
  }

  Byte* data_;
  DType dtype_;
  Shape positions_;  // Empty if contiguous.
};

}  // namespace

bool Loop::is_reduction(const Instruction& step) {
  return step.op->schema.name == "sum" || step.op->schema.name == "mean";
}

const Shape& Loop::domain_of(const Instruction& step) {
  return (is_reduction(step) ? step.inputs : step.outputs).front().layout.sizes;
}

bool Loop::can_compute(reference::Runtime& runtime, const Instruction& instruction) {
  if (instruction.kind != Instruction::Kind::kCall || instruction.inputs.empty()) return false;
  const Operator& op = *instruction.op;
  const bool is_copy = op.name == "clone" || is_reduction(instruction);
  if (!is_copy && (!op.pointwise || op.pointwise->variant != nullptr ||
                   find_vector_kernel(op.schema.name, false) == nullptr)) {
    return false;
  }
  const DType dtype = is_copy
                          ? instruction.outputs.front().layout.dtype
                          : reference::PointwisePlan(*InstructionCall(runtime, instruction)).dtype;
  // Registers hold doubles, so an operand must convert to `dtype` without rounding.
  return is_wide_float(dtype) && reference::numel_of(domain_of(instruction)) > 0 &&
         std::ranges::all_of(instruction.inputs, [dtype](const Ref& input) {
           const DType own = input.layout.dtype;
           return own == dtype || own == DType::kFloat32 || own == DType::kBool;
         });
}

Loop::Loop(reference::Runtime& runtime, const Instruction& fused, Fault fault)
    : domain_(domain_of(fused.body.front())) {
  for (const Instruction& step : fused.body) {
    const Ref& result = step.outputs.front();
    const bool is_stored = std::ranges::count(fused.outputs, result) > 0;
    if (is_reduction(step)) {
      if (is_stored) add_sum(step);
      continue;
    }
    const Register reg = add_step(runtime, step, fault);
    computed_.emplace_back(result.buffer, reg);
    if (is_stored) stores_.push_back({reg, result});
  }
}

Loop::Register Loop::operand(const Ref& ref) {
  for (const auto& [buffer, reg] : computed_) {
    if (buffer == ref.buffer) return reg;
  }
  const Ref broadcast{ref.buffer, expanded_layout(ref.layout, domain_)};
  for (const Transfer& load : loads_) {
    if (load.ref == broadcast) return load.reg;
  }
  return loads_.emplace_back(Transfer{register_count_++, broadcast}).reg;
}

Loop::Register Loop::constant(double value) {
  return constants_.emplace_back(register_count_++, value).first;
}

Loop::Register Loop::add_step(reference::Runtime& runtime, const Instruction& step, Fault fault) {
  const Operator& op = *step.op;
  std::array<Register, 3> in{};
  auto input = step.inputs.begin();
  const std::size_t count = op.pointwise ? numeric_arguments(op) : 1;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (i >= count) {
      in[i] = in[0];
    } else if (step.args[i].is_tensor()) {
      in[i] = operand(*input++);
    } else {
      const InstructionCall call(runtime, step);
      const bool is_dropped =
          fault == Fault::kFusedAlphaIgnored && op.schema.parameters[i].name == "alpha";
      in[i] = constant(is_dropped ? 1 : reference::PointwisePlan(*call).number(*call, i).real());
    }
  }
  const bool to_float32 = step.outputs.front().layout.dtype == DType::kFloat32;
  return steps_
      .emplace_back(Step{find_vector_kernel(op.schema.name, to_float32), register_count_++, in})
      .out;
}

void Loop::add_sum(const Instruction& step) {
  const bool names_dims = step.args[1].is_integers() && !step.args[1].integers().empty();
  const auto rank = std::ssize(domain_);
  const std::vector<bool> reduced = names_dims ? reference::dim_mask(step.args[1].integers(), rank)
                                               : std::vector<bool>(rank, true);
  Shape kept = domain_;
  for (std::int64_t d = 0; d < rank; ++d) kept[d] = reduced[d] ? 1 : kept[d];

  const Ref& result = step.outputs.front();
  const std::int64_t terms = reference::numel_of(domain_) / result.layout.numel();
  sums_.push_back({operand(step.inputs.front()),
                   expanded_layout(contiguous_layout(kept, result.layout.dtype), domain_), result,
                   step.op->schema.name == "mean" ? static_cast<double>(terms) : 1});
}

void Loop::run(reference::Runtime& runtime,
               const std::function<reference::Memory&(BufferId)>& memory_of) const {
  const std::size_t total = reference::numel_of(domain_);
  runtime.charge_work(static_cast<std::int64_t>(total));
  const std::size_t block = std::min(kBlock, total);
  std::vector<double> registers(register_count_ * block);
  const auto at = [&](Register reg) { return &registers[reg * block]; };
  for (const auto& [reg, value] : constants_) std::fill_n(at(reg), block, value);

  reference::Bytes unused;  // The host can address all memory that a loop touches.
  std::vector<Stream<const std::byte>> sources;
  for (const Transfer& load : loads_)
    sources.emplace_back(memory_of(load.ref.buffer).read(unused).data(), load.ref.layout);
  std::vector<Stream<std::byte>> sinks;
  for (const Transfer& store : stores_)
    sinks.emplace_back(memory_of(store.ref.buffer).edit().data(), store.ref.layout);
  std::vector<Shape> targets;
  std::vector<std::vector<double>> totals;
  for (const Sum& sum : sums_) {
    targets.push_back(sum.targets.positions());
    totals.emplace_back(sum.result.layout.numel());
  }

  for (std::size_t start = 0; start < total; start += block) {
    const std::size_t count = std::min(block, total - start);
    for (std::size_t i = 0; i < loads_.size(); ++i)
      sources[i].load(at(loads_[i].reg), start, count);
    for (const Step& step : steps_)
      step.kernel(at(step.out), at(step.in[0]), at(step.in[1]), at(step.in[2]), count);
    for (std::size_t i = 0; i < stores_.size(); ++i)
      sinks[i].store(at(stores_[i].reg), start, count);
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      for (std::size_t j = 0; j < count; ++j)
        totals[i][targets[i][start + j]] += at(sums_[i].reg)[j];
    }
  }

  for (std::size_t i = 0; i < sums_.size(); ++i) {
    for (double& value : totals[i]) value /= sums_[i].divisor;
    const Ref& result = sums_[i].result;
    Stream(memory_of(result.buffer).edit().data(), result.layout)
        .store(totals[i].data(), 0, totals[i].size());
  }
}

}  // namespace lockstep::compiled
