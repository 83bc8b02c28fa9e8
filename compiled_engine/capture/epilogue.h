#pragma once

#include "compiled_engine/capture/stretch.h"
#include "reference_engine/bindings/callbacks.h"

namespace lockstep::compiled {

/// Runs the region, builds this run's copies of what the stretch made, replays its journal, and
/// moves the frame to its end. Returns the function's result, or an absent value. Returns nothing,
/// and changes nothing, if the region fails on its data; the eager run that follows then gets the
/// results of the collectives that are done, and does not repeat them.
std::optional<Value> replay(Run& run, const Stretch& stretch, const Match& match,
                            language::Frame& frame, Faults faults);
/// The same for a backward step, of which it returns the gradients.
std::optional<Tensors> replay_backward(Run& run, const Stretch& stretch, const Match& match,
                                       Faults faults);

class TranslatingCopier final : public CallbackCopier {
 public:
  explicit TranslatingCopier(reference::Translate translate) : translate_(std::move(translate)) {}

  reference::GradHook copy(const reference::GradHook& hook) override {
    return reference::translate_hook(hook, translate_);
  }
  reference::Node* copy(const reference::ProgramNode& node) override {
    return reference::translate_node(node, translate_);
  }

 private:
  reference::Translate translate_;
};

/// For any object but a tensor.
bool can_rebuild(Object& object);
/// What a cell, list, dict (keys and values in turn) or generator holds now.
Values contents_of(Run& run, Object& object);

}  // namespace lockstep::compiled
