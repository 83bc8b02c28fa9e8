#pragma once

#include "compiled_engine/trace/trace.h"

namespace lockstep::compiled {

/// The tensors and autograd nodes of a trace that outlive it.
struct Survivors {
  Numbering<reference::TensorImpl> tensors;
  Numbering<reference::Node> nodes;
};

/// Says whether a node still needs a tensor that it saved.
using SavedFilter = std::function<bool(const reference::Node& node, Tensor saved)>;

/// All that can be reached from the trace's inputs and outputs.
Survivors find_survivors(const Trace& trace, const SavedFilter& keeps);

/// Those of the survivors whose Python objects a program could get to see.
Tensors tensors_with_visible_objects(const Trace& trace,
                                     const std::function<bool(Tensor)>& is_special);

/// The custom Function whose backward the node runs, if any.
reference::ProgramNode* function_of(const reference::Node& node);
inline bool runs_program(const reference::Node& node) { return function_of(node) != nullptr; }

/// The tensors that a node saved; for a write to a view, those that the write saved.
std::vector<reference::SavedTensor*> saved_by(reference::Node& node);

}  // namespace lockstep::compiled
