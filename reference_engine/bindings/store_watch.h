#pragma once

#include "language/runtime/run.h"
#include "reference_engine/tensor/tensor.h"

namespace lockstep::reference {

/// While it lives, notes what Python code stores. We count no references, so this is how to tell
/// that a callback has let go of a tensor. It is not for use during a capture.
class StoreWatch final : public language::Heap {
 public:
  explicit StoreWatch(language::Run& run);
  StoreWatch(const StoreWatch&) = delete;
  StoreWatch& operator=(const StoreWatch&) = delete;
  ~StoreWatch() override;

  /// Errs toward true.
  [[nodiscard]] bool may_have_kept(Tensor tensor) const;

  void set(language::Cell& cell, language::Value value) override;
  void append(language::List& list, language::Value value) override;
  language::Values& edit(language::List& list) override;
  void store(language::Dict& dict, const language::Key& key, language::Value value) override;
  language::Table& edit(language::Dict& dict) override;

 private:
  language::Run& run_;
  Heap& outer_;
  language::Values stored_;
};

}  // namespace lockstep::reference
