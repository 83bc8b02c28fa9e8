#pragma once

#include <string_view>

#include "language/objects/native.h"

namespace lockstep::reference {

/// How the PyTorch worker records the real counterpart of a native function.
struct NativeKind {
  std::string_view type;
  std::string_view text;  ///< the name, if the real one is written in Python
};

/// Refuses a function whose counterpart is not known. A test holds the rest against PyTorch.
NativeKind native_kind(const language::NativeFunction& function);

}  // namespace lockstep::reference
