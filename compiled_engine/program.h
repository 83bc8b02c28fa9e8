#pragma once

#include <memory>

#include "compiled_engine/graph/loop_plan.h"

namespace lockstep::compiled {

using reference::Memory;

/// A functional graph with its loops built and its memory planned. A buffer lives in a slot, which
/// passes to another buffer after its last read.
class Program {
 public:
  Program(reference::Runtime& runtime, Graph graph, Faults faults, bool writes_in_place);

  /// The contents of each output. It only reads `inputs`, also when an operator raises.
  std::vector<Memory> run(reference::Runtime& runtime,
                          const std::vector<reference::Storage*>& inputs) const;

  [[nodiscard]] const Graph& graph() const { return graph_; }

 private:
  class Execution;

  void plan_memory(Faults faults, bool writes_in_place);

  Graph graph_;
  std::vector<std::unique_ptr<Loop>> loops_;  // One place per instruction.
  std::vector<std::size_t> slots_;            // Of each buffer. The inputs have the first ones.
  std::size_t slot_count_ = 0;
};

}  // namespace lockstep::compiled
