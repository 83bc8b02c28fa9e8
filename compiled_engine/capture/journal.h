#pragma once

#include <vector>

#include "compiled_engine/capture/objects.h"

namespace lockstep::compiled {

/// The net effect of a capture on one older object.
struct Write {
  enum class Kind : std::uint8_t {
    kSetCell,
    kAppend,  ///< to a list that was never read, and so is not guarded
    kReplaceItems,
    kUpdate,          ///< keys and values in turn; an absent value deletes its key
    kReplaceEntries,  ///< keys and values in turn
  };

  Kind kind;
  Object* target;
  Values values;
};

using Journal = std::vector<Write>;

}  // namespace lockstep::compiled
