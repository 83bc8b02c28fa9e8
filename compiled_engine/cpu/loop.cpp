#include "compiled_engine/cpu/loop.h"

#include <algorithm>
#include <cstring>

#include "reference_engine/dispatch/runtime.h"

namespace lockstep::compiled {
namespace {

using reference::DType;
using reference::Shape;

constexpr std::size_t kBlock = 256;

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

bool CpuLoop::has_function(std::string_view name) {
  return find_vector_kernel(name, false) != nullptr;
}

CpuLoop::CpuLoop(LoopPlan plan) : plan_(std::move(plan)) {
  for (const LoopPlan::Step& step : plan_.steps) {
    kernels_.push_back(find_vector_kernel(step.function, step.result == DType::kFloat32));
  }
  for (const LoopPlan::Sum& sum : plan_.sums) {
    Shape kept = plan_.domain;
    for (std::size_t d = 0; d < kept.size(); ++d) kept[d] = sum.reduced[d] ? 1 : kept[d];
    targets_.push_back(
        expanded_layout(contiguous_layout(kept, sum.result.layout.dtype), plan_.domain));
  }
}

void CpuLoop::run(reference::Runtime& runtime, const MemoryOf& memory_of) const {
  const std::size_t total = reference::numel_of(plan_.domain);
  runtime.charge_work(static_cast<std::int64_t>(total));
  const std::size_t block = std::min(kBlock, total);
  std::vector<double> registers(plan_.register_count * block);
  const auto at = [&](LoopPlan::Register reg) { return &registers[reg * block]; };
  for (const auto& [reg, value] : plan_.constants) std::fill_n(at(reg), block, value);

  reference::Bytes unused;  // The host can address all memory that a loop touches.
  std::vector<Stream<const std::byte>> sources;
  for (const LoopPlan::Transfer& load : plan_.loads)
    sources.emplace_back(memory_of(load.ref.buffer).read(unused).data(), load.ref.layout);
  std::vector<Stream<std::byte>> sinks;
  for (const LoopPlan::Transfer& store : plan_.stores)
    sinks.emplace_back(memory_of(store.ref.buffer).edit().data(), store.ref.layout);
  std::vector<Shape> targets;
  std::vector<std::vector<double>> totals;
  for (std::size_t i = 0; i < plan_.sums.size(); ++i) {
    targets.push_back(targets_[i].positions());
    totals.emplace_back(plan_.sums[i].result.layout.numel());
  }

  for (std::size_t start = 0; start < total; start += block) {
    const std::size_t count = std::min(block, total - start);
    for (std::size_t i = 0; i < plan_.loads.size(); ++i)
      sources[i].load(at(plan_.loads[i].reg), start, count);
    for (std::size_t i = 0; i < plan_.steps.size(); ++i) {
      const LoopPlan::Step& step = plan_.steps[i];
      kernels_[i](at(step.out), at(step.in[0]), at(step.in[1]), at(step.in[2]), count);
    }
    for (std::size_t i = 0; i < plan_.stores.size(); ++i)
      sinks[i].store(at(plan_.stores[i].reg), start, count);
    for (std::size_t i = 0; i < plan_.sums.size(); ++i) {
      for (std::size_t j = 0; j < count; ++j)
        totals[i][targets[i][start + j]] += at(plan_.sums[i].reg)[j];
    }
  }

  for (std::size_t i = 0; i < plan_.sums.size(); ++i) {
    for (double& value : totals[i]) value /= plan_.sums[i].divisor;
    const Ref& result = plan_.sums[i].result;
    Stream(memory_of(result.buffer).edit().data(), result.layout)
        .store(totals[i].data(), 0, totals[i].size());
  }
}

}  // namespace lockstep::compiled
