#pragma once

#include "compiled_engine/faults/faults.h"
#include "compiled_engine/trace/numbering.h"
#include "reference_engine/tensor/tensor.h"

namespace lockstep::compiled {

/// A region's inputs with all that they bring along: bases, storages and version counters.
/// Two sets with the same signature number these alike, and can stand in for each other.
class InputSet {
 public:
  explicit InputSet(Faults faults) : faults_(faults) {}

  /// Returns the tensor's number. The base of a view is numbered before the view.
  std::size_t add(reference::Tensor tensor);

  [[nodiscard]] reference::Tensor base_of(reference::Tensor tensor) const;

  Numbering<reference::TensorImpl> tensors;
  Numbering<reference::Storage> storages;
  Numbering<std::int64_t> counters;
  /// Everything about the inputs that a trace can depend on, but not their data or versions.
  std::vector<std::int64_t> signature;

 private:
  void describe_memory(reference::Tensor tensor);
  void describe_autograd(reference::Tensor tensor);
  void describe_steps(const reference::ViewStep* step);
  void note(const reference::Shape& values);
  template <typename... T>
  void note_each(T... values) {
    (signature.push_back(static_cast<std::int64_t>(values)), ...);
  }

  Faults faults_;
};

/// Whether a view's base was written since its history was made.
bool is_stale_view(reference::Tensor tensor);

}  // namespace lockstep::compiled
