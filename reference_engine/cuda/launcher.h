#pragma once

#include <optional>
#include <vector>

#include "reference_engine/cuda/context.h"

namespace lockstep::reference::cuda {

/// What a kernel reads or writes: elements in device memory, one number, or positions.
struct Operand {
  kernel::Source source = kernel::Source::kMemory;
  std::uint64_t word = 0;  ///< The address of the first element, or the bits of the number.
  Layout layout;           ///< Without an offset. Strides may be negative.
  std::optional<DType> cast;
  std::int64_t lowest = 0, limit = 0, step = 0;  ///< Of an index: see kernel::Operand.

  static Operand in(const DeviceBuffer& buffer, const Layout& layout);
  static Operand constant(Scalar value);
  /// Each element is the sum of its coordinates times these strides.
  static Operand positions(const Shape& sizes, const Shape& strides);

  /// Read as if cast to `dtype`.
  [[nodiscard]] Operand as(DType dtype) const;
  /// The same memory through another layout, whose offset counts from this one's first element.
  [[nodiscard]] Operand viewed(Layout view) const;
  /// Only for a contiguous operand.
  [[nodiscard]] Operand reshaped(const Shape& sizes) const;
};
using Operands = std::vector<Operand>;

struct Launch {
  KernelId kernel;
  int function;
  Shape domain;
  std::vector<bool> in_lane;  ///< As for a Walk.
  Operands operands;
  bool is_serial = false;
  ErrorKind out_of_range = ErrorKind::kIndex;
};

/// Launches the kernels of one call, and owns its temporary memory.
class Launcher {
 public:
  explicit Launcher(Runtime& runtime) : runtime_(runtime), context_(Context::of(runtime)) {}

  /// A tensor of the host is uploaded, unless it is a single value.
  Operand operand(Tensor tensor);
  Operand operand(const Arg& tensor_or_number);
  Operand upload(const Bytes& bytes, const Layout& layout);
  /// Contiguous, and zero.
  Operand scratch(const Shape& sizes, DType dtype);
  /// The same, in float64 or int64, for sums of `dtype` that are to round only once.
  Operand accumulator(const Shape& sizes, DType dtype);

  /// These broadcast their inputs to `to`, and write in row-major order where it overlaps itself.
  void copy(const Operand& to, const Operand& from);
  void map(std::string_view function, const Operand& to, const Operands& inputs);
  /// `to` is contiguous, and has an element for each lane of the first input.
  void fold(kernel::Fold fold, const Operand& to, const std::vector<bool>& in_lane,
            const Operands& inputs);
  /// Raises or refuses what the kernel reports.
  void run(const Launch& launch);

  [[nodiscard]] Machine& machine() const { return context_.machine(); }

 private:
  void run_pointwise(int function, const Operand& to, Operands inputs);

  Runtime& runtime_;
  Context& context_;
  std::vector<std::unique_ptr<DeviceBuffer>> temporaries_;
};

}  // namespace lockstep::reference::cuda
