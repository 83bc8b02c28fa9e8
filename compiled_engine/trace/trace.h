#pragma once

#include <map>
#include <optional>

#include "compiled_engine/graph/graph.h"
#include "compiled_engine/region.h"
#include "compiled_engine/trace/input_set.h"
#include "reference_engine/autograd/node.h"

namespace lockstep::compiled {

/// In a trace, the history that an input came with.
class InputHistory final : public reference::Node {
 public:
  explicit InputHistory(std::size_t input) : input(input) {}
  [[nodiscard]] std::string name() const override { return "InputHistory"; }
  Tensors apply(const Tensors& /*grads*/) override { throw CompilerError("a traced node was run"); }

  std::size_t input;  ///< Its number in the InputSet.
};

/// What tracing leaves. The tensors here have no data, but they were put through the real
/// autograd, so their final state is a model of the state that a run must leave.
struct Trace {
  std::vector<std::int64_t> signature;
  /// The stand-ins, numbered like the InputSet's originals. Their counters started at zero.
  Numbering<reference::TensorImpl> stand_ins;
  struct InputState {
    Layout layout;
    reference::Edge history;
  };
  /// What each stand-in came with. Kept only where the compiler stops at an earlier step.
  std::vector<InputState> input_states;
  struct InputStorage {
    reference::Storage* traced;
    std::size_t input;  ///< The first that came with it.
  };
  std::vector<InputStorage> input_storages;
  std::vector<InputHistory*> input_histories;
  /// The inputs whose `grad` was used, each with the input that it was, if it was not None.
  std::map<std::size_t, std::optional<std::size_t>> used_grads;

  Numbering<reference::Storage> buffers;
  Graph graph;  ///< Without its inputs, outputs and sizes, which are known only at the end.
  Numbering<reference::TensorImpl> outputs;
  /// Those outputs that only autograd holds. No backward pass starts from them or asks for them.
  Numbering<reference::TensorImpl> saved_outputs;
  std::int64_t first_sequence = 0;  ///< Older nodes are no part of the trace.
};

}  // namespace lockstep::compiled
