#pragma once

#include <memory>

#include "core/observation.h"
#include "language/objects/errors.h"
#include "language/objects/native.h"

namespace lockstep::reference {

/// What `torch.compile` means in one run. Without a Compiler it returns its argument.
class Compiler {
 public:
  virtual ~Compiler() = default;

  /// A function that calls `callable` compiled.
  virtual language::Value entry_for(language::Value callable, bool full_graph) = 0;
  /// Calls without compiling anything: `torch.compiler.disable`.
  virtual language::Value call_eagerly(language::Value callable, const language::Args& args) = 0;
  /// Forgets all that was compiled.
  virtual void reset() = 0;
  /// How often a graph has run so far.
  [[nodiscard]] virtual int graphs_run() const = 0;
  /// Fills in the counts and the graphs.
  virtual void report(core::Observation& observation) const = 0;
};

/// The run's Compiler, if any, which the run owns.
std::unique_ptr<Compiler>& compiler_of(language::Run& run);

/// `torch._dynamo.exc.Unsupported`, which a graph break raises under `fullgraph=True`.
language::Class& graph_break_error();

/// An exception as a run records it, without its place.
core::Failure describe(const language::Raised& raised);

/// `torch.compile`, `torch.compiler` and `torch._dynamo`.
void install_compile(language::Library& library);

}  // namespace lockstep::reference
