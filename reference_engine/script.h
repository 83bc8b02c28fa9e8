#pragma once

#include <memory>
#include <string>
#include <vector>

#include "language/vm/code.h"

namespace lockstep::reference {

struct Statement {
  std::shared_ptr<const language::Code> code;
  int line = 0;  ///< of a definition: that of its `def` or `class`, below the decorators
  int end_line = 0;
  bool is_definition = false;  ///< or an import
};

/// A program's top-level statements, of which there is at least one. Any run can execute them.
using Script = std::vector<Statement>;

/// Each thread remembers its last script, since a program is checked, and then run on two engines.
/// Throws language::Unsupported.
std::shared_ptr<const Script> script_of(const std::string& source);

}  // namespace lockstep::reference
