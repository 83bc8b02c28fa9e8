#pragma once

#include <memory>
#include <string_view>

#include "language/runtime/protocols.h"
#include "language/vm/code.h"
#include "reference_engine/dispatch/runtime.h"

namespace lockstep::reference {

/// All that a program can import: the standard library's subset and `torch`.
const language::Library& library();

/// Compiles statements, or one expression, for any Session. Throws language::Unsupported.
std::shared_ptr<const language::Code> compile(std::string_view source);
std::shared_ptr<const language::Code> compile_expression(std::string_view source);

/// A live run of the reference engine, seeded and with `DEVICE` defined. It stays usable after
/// language::Raised or language::Unsupported. tensor_of() gives the Tensor behind a Value.
class Session {
 public:
  explicit Session(language::Budget budget = {}, const RuntimeOptions& options = {});

  /// Returns the value of an expression, and None after statements.
  language::Value execute(const std::shared_ptr<const language::Code>& code);
  language::Value execute(std::string_view source) { return execute(compile(source)); }
  language::Value evaluate(std::string_view source) { return execute(compile_expression(source)); }
  /// A top-level variable; absent if there is none.
  language::Value variable(std::string_view name);

  language::Run& run() { return run_; }

 private:
  language::Run run_;
};

}  // namespace lockstep::reference
