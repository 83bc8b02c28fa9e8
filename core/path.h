#pragma once

#include <string>
#include <vector>

#include "core/observation.h"

namespace lockstep::core {

struct Step {
  Slot slot;
  std::string key;
  bool is_wrapped = false;   // it leads to a compiled wrapper
  bool is_in_slots = false;  // of an object without a `__dict__`
};

/// The way from a variable to an object.
using Path = std::vector<Step>;

Path parent_of(Path path);

/// The attribute of a module that holds the names of this slot.
const char* table_of(Slot slot);

/// A key of a `state_dict`, say, as it would be if no module on its way were compiled.
std::string without_wrapper_names(std::string text);

/// For a reader: `net[0].weight.grad`.
std::string shown(const Path& path);

/// Python for the object, as the program holds it. It may call `_original` and `_closure`.
std::string code_of(const Path& path);

/// The same for the module inside, if that is a compiled wrapper.
std::string unwrapped_code_of(const Path& path);

}  // namespace lockstep::core
