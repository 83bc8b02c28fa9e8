#pragma once

#include <string>
#include <vector>

#include "core/observation.h"
#include "language/runtime/run.h"

namespace lockstep::reference {

struct Held {
  core::Slot slot;
  std::string key;
  language::Value value;
};

/// What one object shows and holds. `core/observation.h` has the rules.
struct Reading {
  bool has_identity = false;
  std::string type;
  std::string text = {};
  std::vector<Held> held = {};
};

/// Runs none of the program's code. Leaves a tensor's data and autograd state to the caller.
Reading read_object(language::Run& run, language::Value value);

/// Appends the hooks of one table, which may be null.
void add_hooks(language::Run& run, const std::string& name, const language::Dict* table,
               std::vector<Held>& held);

}  // namespace lockstep::reference
