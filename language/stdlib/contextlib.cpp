#include "language/builtins/helpers.h"
#include "language/runtime/exceptions.h"
#include "language/stdlib/install.h"
#include "language/vm/interpreter.h"

namespace lockstep::language {
namespace {

/// `exception` is None if the body ended normally. Returns whether the exception is swallowed.
bool finish(Run& run, Generator& generator, Value exception) {
  try {
    if (resume(run, generator, Value::none(), exception.is_none() ? Value() : exception)
            .is_absent()) {
      return !exception.is_none();
    }
  } catch (const Raised& raised) {
    // A StopIteration comes back out of a generator as the cause of a RuntimeError.
    const bool is_wrapped = has_type(exception, error_class(Error::kStopIteration)) &&
                            raised.is(Error::kRuntimeError) && raised.instance().is_present() &&
                            run.heap().get(cause_cell(raised.instance())).is(exception);
    if (is_wrapped || raised.instance().is(exception)) {
      return false;
    }
    throw;
  }
  raise(Error::kRuntimeError, "generator didn't stop");
}

Class& make_generator_manager() {
  ClassBuilder builder("contextlib._GeneratorContextManager");
  const auto generator = [&type = builder.type()](const Args& args) -> Generator& {
    return expect<Generator>(expect_record(args[0], type)[0]);
  };
  return builder
      .method("__enter__",
              [generator](Run& run, const Args& args) {
                if (generator(args).frame.position != 0) {
                  unsupported("entering a generator's context twice");
                }
                const Value entered = resume(run, generator(args), Value::none());
                if (entered.is_absent()) {
                  raise(Error::kRuntimeError, "generator didn't yield");
                }
                return entered;
              })
      .method("__exit__", taking(4,
                                 [generator](Run& run, const Args& args) {
                                   const Value exception = args[2].is_none()
                                                               ? args[2]
                                                               : to_raised(run, args[2]).instance();
                                   return Value::boolean(finish(run, generator(args), exception));
                                 }))
      .type();
}

Native context_manager() {
  Class& manager = make_generator_manager();
  const Value start = Shared::function("helper", [&manager](Run& run, const Args& args) -> Value {
    return run.record(manager, {call(run, args[0], args.drop(1))});
  });
  return taking(1, [start](Run& run, const Args& args) -> Value {
    return run.record(types().partial_method, {start, args[0]});
  });
}

Class& make_null_context() {
  ClassBuilder builder("contextlib.nullcontext");
  return builder
      .constructor([](Run& run, const Args& args) -> Value {
        const auto [type, result] = args.bind({"cls", "enter_result?"});
        return run.record(*type.as<Class>(), {result.or_else(Value::none())});
      })
      .method("__enter__", [&type = builder.type()](
                               Run&, const Args& args) { return expect_record(args[0], type)[0]; })
      .method("__exit__", returning(Value::none()))
      .type();
}

Class& make_suppress() {
  ClassBuilder builder("contextlib.suppress");
  return builder
      .constructor([](Run& run, const Args& args) -> Value {
        args.expect(1, SIZE_MAX);
        return run.record(*args[0].as<Class>(),
                          Values(args.positional.begin() + 1, args.positional.end()));
      })
      .method("__enter__", returning(Value::none()))
      .method("__exit__",
              taking(4,
                     [&type = builder.type()](Run& run, const Args& args) {
                       const Value classes = run.tuple(expect_record(args[0], type).fields());
                       return Value::boolean(!args[1].is_none() &&
                                             is_subclass(run, expect<Class>(args[1]), classes));
                     }))
      .type();
}

/// Calls the exits, last first, as nested `with` statements would. `exception` may be None.
Value unwind(Run& run, Value exits, Value exception) {
  const Value original = exception;
  while (length(run, exits) > 0) {
    const Value exit = call_method(run, exits, "pop");
    try {
      const Value type = exception.is_none() ? exception : type_of(exception);
      const Value traceback = exception.is_none() ? exception : opaque_traceback();
      exception =
          truth(run, call(run, exit, {type, exception, traceback})) ? Value::none() : exception;
    } catch (const Raised& raised) {
      exception = exception_object(run, raised);
    }
  }
  if (!exception.is_none() && !exception.is(original)) {
    throw to_raised(run, exception);
  }
  return Value::boolean(exception.is_none() && !original.is_none());
}

/// A Record of a list of bound `__exit__` methods.
Class& make_exit_stack() {
  ClassBuilder builder("contextlib.ExitStack");
  const auto exits = [&type = builder.type()](const Args& args) {
    return expect_record(args[0], type)[0];
  };
  // Receives (function, type, exception, traceback), and never swallows the exception.
  const Value call_back = Shared::function("callback", [](Run& run, const Args& args) {
    call(run, args[0]);
    return Value::none();
  });
  return builder
      .constructor(taking(1,
                          [](Run& run, const Args& args) -> Value {
                            return run.record(*args[0].as<Class>(), {run.list()});
                          }))
      .method("__enter__", [](Run&, const Args& args) { return args[0]; })
      .method("__exit__",
              taking(4, [exits](Run& run,
                                const Args& args) { return unwind(run, exits(args), args[2]); }))
      .method("enter_context", taking(2,
                                      [exits](Run& run, const Args& args) {
                                        const auto [exit, entered] = enter_context(run, args[1]);
                                        call_method(run, exits(args), "append", {exit});
                                        return entered;
                                      }))
      .method("callback",
              [exits, call_back](Run& run, const Args& args) {
                const Value function = call(run, types().partial, args.drop(1));
                call_method(run, exits(args), "append",
                            {run.record(types().method, {call_back, function})});
                return args[1];
              })
      .type();
}

}  // namespace

void install_contextlib(Library& library) {
  library.module("contextlib")
      .function("contextmanager", context_manager())
      .type(make_exit_stack())
      .type(make_null_context())
      .type(make_suppress());
}

}  // namespace lockstep::language
