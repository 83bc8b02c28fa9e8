#pragma once

// Which of the compiler's steps a run of a stretch needs.

#include <vector>

#include "compiled_engine/capture/stretch.h"

namespace lockstep::compiled {

bool has_steps_for(const Stretch& stretch, const CompileOptions& options);

/// What it takes to use a stretch on this frame, by the first of its reads that would now differ.
Step step_of_reads(Run& run, Stretch& stretch, const language::Frame& frame);

/// One call of a stretch, seen apart from the guards, which may be what is wrong.
class Circumstances {
 public:
  Circumstances(Run& run, const language::Frame& frame, const Tensors& inputs);

  /// What it takes to use here a stretch that was captured under `first`.
  [[nodiscard]] Step step_of_reuse(const Circumstances& first) const;

 private:
  std::vector<std::uint64_t> floats_;
  reference::Modes modes_;
  std::vector<reference::Shape> strides_;
  std::vector<std::size_t> storages_;
  std::vector<bool> requires_grad_;
  std::vector<bool> has_history_;
};

}  // namespace lockstep::compiled
