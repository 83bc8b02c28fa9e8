#pragma once

#include "language/objects/types.h"
#include "language/runtime/run.h"
#include "reference_engine/dispatch/runtime.h"

namespace lockstep::reference {

/// The `__torch_dispatch__` of a built-in subclass, which takes the call as it is.
class NativeDispatch final : public language::Object {
 public:
  using Body = Tensors (*)(const Call&);
  explicit NativeDispatch(Body body) : Object(language::types().object), body_(body) {}

  Tensors operator()(const Call& call) const { return body_(call); }

 private:
  Body body_;
};

/// The run that owns the Runtime, which must be one that `start_runtime` made.
language::Run& run_of(Runtime& runtime);

}  // namespace lockstep::reference
