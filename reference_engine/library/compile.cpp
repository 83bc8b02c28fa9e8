#include "reference_engine/library/compile.h"

#include "language/builtins/helpers.h"
#include "reference_engine/library/wrappers.h"
#include "reference_engine/observe/call_recorder.h"

namespace lockstep::reference {
namespace {

using language::Args;
using language::Run;
using language::Shared;
using language::types;
using language::Value;

/// A decorator that was given only options: the same function, waiting for its subject.
Value with_options(Run& run, const char* module, const char* name, const Args& args) {
  const Value self = Shared::members(*run.library().find(module)).find(name);
  return run.record(types().partial, {self, run.tuple({}), keywords_to_dict(run, args)});
}

/// Receives ((callable, entry), argument...).
Value call_recorded(Run& run, const Args& args) {
  const auto& both = *args[0].as<language::Record>();
  return run.heap().is_tentative() ? call(run, both[1], args.drop(1))
                                   : recorder_of(run)->call(both[0], both[1], args.drop(1));
}

// The back end is the target's, and shapes are always specialised, so only `fullgraph` matters.
Value compile(Run& run, const Args& args) {
  const auto [model, full_graph, dynamic, backend, mode, options, disable] = args.bind(
      {"model?", "*fullgraph?", "*dynamic?", "*backend?", "*mode?", "*options?", "*disable?"});
  if (!model.is_given()) {
    return with_options(run, "torch", "compile", args);
  }
  if (!is_callable(run, model)) {
    raise(language::Error::kAssertionError, "torch.compile needs a callable");
  }
  Compiler* compiler = compiler_of(run).get();
  const bool is_recorded = recorder_of(run) != nullptr;
  if ((compiler == nullptr && !is_recorded) || truth(run, disable) || run.heap().is_tentative())
    return model;
  Value entry = compiler != nullptr ? compiler->entry_for(model, truth(run, full_graph)) : model;
  if (is_recorded) {
    static const Value recorded = Shared::function("recorded", call_recorded);
    entry = run.record(types().method, {recorded, run.record(types().object, {model, entry})});
  }
  return make_compiled_wrapper(run, model, entry);
}

/// Receives (function, argument...).
Value call_disabled(Run& run, const Args& args) {
  run.heap().leave("a function with compilation disabled");
  Compiler* compiler = compiler_of(run).get();
  return compiler == nullptr ? call(run, args[0], args.drop(1))
                             : compiler->call_eagerly(args[0], args.drop(1));
}

Value disable(Run& run, const Args& args) {
  static const Value caller = Shared::function("disabled", call_disabled);
  const auto [function] = args.bind({"fn?"});
  if (!function.is_given()) {
    return with_options(run, "torch.compiler", "disable", args);
  }
  if (!has_type(function, types().function)) {
    refuse_argument(function);
  }
  return run.record(types().partial_method, {caller, function});
}

Value reset(Run& run, const Args& /*args*/) {
  run.heap().leave("resetting the compiler");
  if (Compiler* compiler = compiler_of(run).get()) {
    compiler->reset();
  }
  return Value::none();
}

Value graph_break(Run& run, const Args& /*args*/) {
  run.heap().leave("graph_break()");
  return Value::none();
}

}  // namespace

std::unique_ptr<Compiler>& compiler_of(Run& run) { return run.state<std::unique_ptr<Compiler>>(); }

language::Class& graph_break_error() {
  static language::Class& type =
      language::ClassBuilder("torch._dynamo.exc.Unsupported",
                             {&error_class(language::Error::kRuntimeError)})
          .type();
  return type;
}

core::Failure describe(const language::Raised& raised) {
  core::Failure failure{.type = raised.type().name(),
                        .message = raised.what(),
                        .trace = "raised on line " + std::to_string(raised.line()),
                        .refusal = &raised.type() == &graph_break_error()};
  for (const language::Class* base : std::span(raised.type().mro()).subspan(1)) {
    failure.bases.push_back(base->name());
  }
  return failure;
}

void install_compile(language::Library& library) {
  library.module("torch").function("compile", compile);
  // Capture follows every function, so there is nothing to allow.
  const language::Native allow =
      language::taking(1, [](Run&, const Args& args) { return args[0]; });
  for (const char* module : {"torch.compiler", "torch._dynamo"}) {
    library.module(module)
        .function("allow_in_graph", allow)
        .function("disable", disable)
        .function("reset", reset);
  }
  language::ModuleBuilder dynamo = library.module("torch._dynamo");
  dynamo.function("graph_break", graph_break);
  for (const char* hint :
       {"mark_dynamic", "maybe_mark_dynamic", "mark_static", "mark_static_address"}) {
    dynamo.function(hint, language::returning(Value::none()));
  }
  library.module("torch._dynamo.exc").type(graph_break_error());
}

}  // namespace lockstep::reference
