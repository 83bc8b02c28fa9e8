#pragma once

#include "compiled_engine/cpu/vector_kernels.h"
#include "compiled_engine/graph/loop_plan.h"

namespace lockstep::compiled {

/// It walks its domain in blocks that stay in the cache: each block is loaded into registers, goes
/// through every step, and is stored or added to a sum.
class CpuLoop final : public Loop {
 public:
  static bool has_function(std::string_view name);

  explicit CpuLoop(LoopPlan plan);

  void run(reference::Runtime& runtime, const MemoryOf& memory_of) const override;

 private:
  LoopPlan plan_;
  std::vector<VectorKernel> kernels_;  // Of each step.
  std::vector<Layout> targets_;        // Of each sum: where each element of the domain is added.
};

}  // namespace lockstep::compiled
