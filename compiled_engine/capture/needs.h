#pragma once

// Which of the compiler's steps a run of a stretch needs.

#include <vector>

#include "compiled_engine/capture/stretch.h"

namespace lockstep::compiled {

Step last_step_of(const Stretch& stretch);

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
