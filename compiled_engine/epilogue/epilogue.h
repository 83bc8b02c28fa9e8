#pragma once

#include "compiled_engine/autodiff/segment.h"
#include "compiled_engine/autodiff/survivors.h"
#include "compiled_engine/program.h"

namespace lockstep::compiled {

/// Makes the real tensors look as the traced ones did at the end: it writes mutated inputs back,
/// and rebuilds outputs with their aliasing, versions and autograd history.
class Epilogue {
 public:
  Epilogue(const Trace& trace, const std::vector<std::unique_ptr<Segment>>& segments,
           Faults faults);

  /// The traced storages whose contents the graph must give: new ones, and mutated inputs.
  [[nodiscard]] const std::vector<reference::Storage*>& computed_storages() const {
    return computed_.objects();
  }

  /// The last of the steps that it cannot do without.
  [[nodiscard]] Step last_step() const;

  /// Returns the outputs. `contents` has an entry for each of `computed_storages`.
  Tensors run(reference::Runtime& runtime, const InputSet& inputs, std::vector<Memory> contents,
              CallbackCopier* callbacks) const;

 private:
  class Rebuild;

  [[nodiscard]] bool keeps(const reference::Node& node, Tensor saved) const;

  const Trace& trace_;
  Faults faults_;
  std::unordered_map<const reference::Node*, Segment*> segment_of_;
  Survivors survivors_;
  Nodes nodes_;  // The surviving nodes, oldest first.
  Numbering<reference::Storage> computed_;
};

}  // namespace lockstep::compiled
