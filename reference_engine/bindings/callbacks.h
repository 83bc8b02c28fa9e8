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

}  // namespace lockstep::reference
