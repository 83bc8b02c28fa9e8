#pragma once

#include <cstdint>

#include "language/objects/object.h"

namespace lockstep::compiled {

using language::Cell;
using language::Dict;
using language::List;
using language::Object;
using language::Run;
using language::Value;
using language::Values;

/// Tells the objects that a capture made from the older ones that it found.
struct Watermark {
  std::uint32_t last_older_serial = 0;

  [[nodiscard]] bool is_new(const Object& object) const {
    return object.serial() > last_older_serial;
  }
  /// Shared objects never change, so they need neither guards nor a journal.
  [[nodiscard]] bool is_tracked(const Object& object) const {
    return !object.is_shared() && !is_new(object);
  }
};

/// A dict's contents as a flat list: key, value, key, value.
inline Values flatten(const language::Table& table) {
  Values flat;
  flat.reserve(2 * table.size());
  for (const language::Table::Entry& entry : table) {
    flat.insert(flat.end(), {entry.key, entry.value});
  }
  return flat;
}

}  // namespace lockstep::compiled
