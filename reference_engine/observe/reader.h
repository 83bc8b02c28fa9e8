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

/// What one object shows. `core/observation.h` has the rules.
struct Reading {
  bool has_identity = false;
  std::string type;
  std::string text = {};
};

/// Appends what it holds to `held`. Runs none of the program's code, and leaves a tensor's data and
/// autograd state to the caller.
Reading read_object(language::Run& run, language::Value value, std::vector<Held>& held);

/// Appends the hooks of one table, which may be null.
void add_hooks(language::Run& run, std::string_view name, const language::Dict* table,
               std::vector<Held>& held);

}  // namespace lockstep::reference
