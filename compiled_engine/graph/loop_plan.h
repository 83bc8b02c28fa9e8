#pragma once

#include <array>

#include "compiled_engine/faults/faults.h"
#include "compiled_engine/graph/graph.h"

namespace lockstep::compiled {

/// A fused instruction as what happens to one element of its domain: loads into registers, steps
/// between them, stores and sums. Each back end makes its code from this.
class LoopPlan {
 public:
  using Register = std::size_t;

  /// A load or a store. The layout has the sizes of the domain.
  struct Transfer {
    Register reg;
    Ref ref;
  };
  struct Step {
    std::string_view function;  ///< The name in the operator's schema.
    reference::DType computed_in;
    reference::DType result;
    Register out;
    std::array<Register, 3> in;
  };
  struct Sum {
    Register reg;
    std::vector<bool> reduced;
    Ref result;
    double divisor;
  };

  static bool is_reduction(const Instruction& step);
  /// The shape that a step runs over.
  static const reference::Shape& domain_of(const Instruction& step);
  /// Which dimensions of the domain a reduction runs over.
  static std::vector<bool> reduced_dims(const Instruction& step);
  /// The dtype that a step's operands are cast to.
  static reference::DType dtype_of(reference::Runtime& runtime, const Instruction& step);

  LoopPlan(reference::Runtime& runtime, const Instruction& fused, Faults faults);

  reference::Shape domain;
  Register register_count = 0;
  std::vector<std::pair<Register, double>> constants;
  std::vector<Transfer> loads;
  std::vector<Step> steps;
  std::vector<Transfer> stores;
  std::vector<Sum> sums;

 private:
  Register operand(const Ref& ref);
  Register add_step(reference::Runtime& runtime, const Instruction& step, Faults faults);
  void add_sum(const Instruction& step);

  std::vector<std::pair<BufferId, Register>> computed_;
};

/// A back end's code for a LoopPlan.
class Loop {
 public:
  using MemoryOf = std::function<reference::Memory&(BufferId)>;

  virtual ~Loop() = default;
  virtual void run(reference::Runtime& runtime, const MemoryOf& memory_of) const = 0;
};

}  // namespace lockstep::compiled
