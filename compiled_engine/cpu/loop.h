#pragma once

#include <array>

#include "compiled_engine/cpu/vector_kernels.h"
#include "compiled_engine/faults/faults.h"
#include "compiled_engine/graph/graph.h"

namespace lockstep::compiled {

/// A fused instruction, ready to run. It walks its domain in blocks that stay in the cache: each
/// block is loaded into registers, goes through every step, and is stored or added to a sum.
class Loop {
 public:
  static bool can_compute(reference::Runtime& runtime, const Instruction& instruction);
  static bool is_reduction(const Instruction& step);
  /// The shape that a step runs over.
  static const reference::Shape& domain_of(const Instruction& step);

  Loop(reference::Runtime& runtime, const Instruction& fused, Fault fault);

  void run(reference::Runtime& runtime,
           const std::function<reference::Memory&(BufferId)>& memory_of) const;

 private:
  using Register = std::size_t;

  /// A load or a store. The layout has the sizes of the domain.
  struct Transfer {
    Register reg;
    Ref ref;
  };
  struct Step {
    VectorKernel kernel;
    Register out;
    std::array<Register, 3> in;
  };
  struct Sum {
    Register reg;
    Layout targets;  ///< Where each element of the domain is added.
    Ref result;
    double divisor;
  };

  Register operand(const Ref& ref);
  Register constant(double value);
  Register add_step(reference::Runtime& runtime, const Instruction& step, Fault fault);
  void add_sum(const Instruction& step);

  reference::Shape domain_;
  Register register_count_ = 0;
  std::vector<std::pair<Register, double>> constants_;
  std::vector<std::pair<BufferId, Register>> computed_;
  std::vector<Transfer> loads_;
  std::vector<Step> steps_;
  std::vector<Transfer> stores_;
  std::vector<Sum> sums_;
};

}  // namespace lockstep::compiled
