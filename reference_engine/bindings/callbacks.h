#pragma once

#include "language/objects/object.h"
#include "reference_engine/autograd/program_node.h"

/// The parts of an autograd graph that hold Python objects: hooks and custom Functions.
namespace lockstep::reference {

/// Gives the object that takes another's place.
using Translate = std::function<language::Value(language::Value)>;

GradHook translate_hook(const GradHook& hook, const Translate& translate);
/// The copy has no slots and no edges, and the same saved tensors.
Node* translate_node(const ProgramNode& node, const Translate& translate);

/// The objects that its backward starts from: that function, as it is now, and the attributes of
/// the context. Under capture the node then uses these, and not its class.
language::Values look_up_backward(ProgramNode& node);

/// `run.state<BackwardWatch>()` is shown the nodes that backward passes apply.
struct BackwardWatch {
  std::function<void(const Node&)> sees;
};

}  // namespace lockstep::reference
