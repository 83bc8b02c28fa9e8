#pragma once

#include <span>

#include "compiled_engine/graph/loop_plan.h"
#include "reference_engine/cuda/machine.h"

namespace lockstep::compiled {

/// A loop as one generated CUDA kernel. Sizes, strides, addresses and numbers are its parameters,
/// so loops with the same steps share one build.
///
/// A thread takes one element, or with sums one chunk of a lane that is summed. There are no
/// atomics, so results repeat. Where lanes are long, a second launch adds up their chunks.
class FusedKernel final : public Loop {
 public:
  static bool has_function(std::string_view name);
  /// Whether one kernel can compute `next` as well as `body`.
  static bool can_join(std::span<const Instruction> body, const Instruction& next);

  explicit FusedKernel(const LoopPlan& plan);

  void run(reference::Runtime& runtime, const MemoryOf& memory_of) const override;

 private:
  class Writer;

  /// A parameter that holds the address of a tensor's first element.
  struct Pointer {
    std::size_t word;
    Ref ref;
  };
  /// A parameter that holds the address of a sum's chunks.
  struct ChunkedSum {
    std::size_t word;
    Ref result;
    double divisor;
  };

  reference::cuda::KernelSource source_;
  std::vector<std::int64_t> words_;
  std::vector<Pointer> pointers_;
  std::vector<ChunkedSum> chunked_sums_;
  std::int64_t elements_ = 0;
  std::int64_t lanes_ = 0;
  std::int64_t chunks_ = 1;  // Of each lane.
};

}  // namespace lockstep::compiled
