#pragma once

#include "reference_engine/nn/torch_calls.h"

namespace lockstep::reference::nn {

/// The full backward hooks of one call of a module. As in PyTorch, the inputs and the outputs each
/// pass through an autograd.Function that does nothing forwards and runs the hooks backwards.
class BackwardHooks {
 public:
  BackwardHooks(Run& run, Value module, const Items& pre_hooks, const Items& hooks);

  /// Each returns what to use in place of its argument.
  Value watch_inputs(Value arguments);
  Value watch_outputs(Value result);

 private:
  /// Absent if no gradient will flow to any of the values.
  Value watch(Value values, Value on_gradients);

  Run& run_;
  Value state_;  // Absent if there are no hooks.
};

}  // namespace lockstep::reference::nn
