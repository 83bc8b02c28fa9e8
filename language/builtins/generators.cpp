#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/iterators.h"
#include "language/runtime/exceptions.h"
#include "language/vm/interpreter.h"

namespace lockstep::language {
namespace {

Value close_generator(Run& run, const Args& args) {
  try {
    const Value request = make_exception(run, error_class(Error::kGeneratorExit), run.tuple({}));
    if (resume(run, self_of<Generator>(args), Value::none(), request).is_absent()) {
      return Value::none();
    }
  } catch (const Raised& raised) {
    if (raised.is(Error::kGeneratorExit)) {
      return Value::none();
    }
    throw;
  }
  raise(Error::kRuntimeError, "generator ignored GeneratorExit");
}

}  // namespace

void define_generator_type() {
  ClassBuilder builder(types().generator);
  define_iterator(builder, [](Run& run, const Args& args) {
    return resume(run, self_of<Generator>(args), Value::none());
  });
  builder
      .method("send",
              [](Run& run, const Args& args) {
                return yielded_or_stop(resume(run, self_of<Generator>(args, 1), args[1]));
              })
      .method("throw",
              [](Run& run, const Args& args) {
                Generator& self = self_of<Generator>(args, 1);
                return yielded_or_stop(
                    resume(run, self, Value::none(), to_raised(run, args[1]).instance()));
              })
      .method("close", close_generator)
      .lacks("__del__ __name__ __qualname__ gi_code gi_frame gi_running gi_suspended gi_yieldfrom");
}

}  // namespace lockstep::language
