#include "language/builtins/helpers.h"
#include "language/builtins/mappings.h"
#include "language/runtime/classes.h"
#include "language/stdlib/install.h"
#include "language/vm/frame.h"

namespace lockstep::language {
namespace {

/// The fields of a partial with more arguments applied to it.
Values apply_more(Run& run, const Record& partial, const Args& more) {
  Values positional = collect(run, partial[1]);
  positional.insert(positional.end(), more.positional.begin(), more.positional.end());
  Dict& keywords = run.dict();
  for (const auto& [name, value] : items_of(run, *partial[2].as<Dict>())) {
    store_item(run, keywords, name, value);
  }
  for (const Keyword& keyword : more.keywords) {
    store_item(run, keywords, *keyword.name, keyword.value);
  }
  return {partial[0], run.tuple(std::move(positional)), keywords};
}

Value make_partial(Run& run, const Args& args) {
  if (args.size() < 2 || !is_callable(run, args[1])) {
    raise(Error::kTypeError, "the first argument must be callable");
  }
  const Record* inner = as_record(args[1], types().partial);
  if (inner == nullptr) {
    inner = &run.record(types().partial, {args[1], run.tuple({}), run.dict()});
  }
  return run.record(types().partial, apply_more(run, *inner, args.drop(2)));
}

Value call_partial(Run& run, const Args& args) {
  const Values all = apply_more(run, expect_record(args[0], types().partial), args.drop(1));
  return call_unpacked(run, all[0], all[1].as<Tuple>()->items(), all[2].as<Dict>());
}

bool define_partial() {
  ClassBuilder(types().partial)
      .with_dict()
      .constructor(make_partial)
      .method("__call__", call_partial)
      .field("func", 0)
      .field("args", 1)
      .field("keywords", 2)
      .lacks("__class_getitem__ __get__ __setstate__ __vectorcalloffset__");
  return true;
}

Value reduce(Run& run, const Args& args) {
  args.expect(2, 3);
  const Value iterator = iterate(run, args[1]);
  Value total = args.size() == 3 ? args[2] : next(run, iterator);
  if (total.is_absent()) {
    raise(Error::kTypeError, "reduce() of an empty iterable with no initial value");
  }
  for (Value item = next(run, iterator); item.is_present(); item = next(run, iterator)) {
    total = call(run, args[0], {total, item});
  }
  return total;
}

/// Receives (wrapped, wrapper).
Value copy_labels(Run& run, const Args& args) {
  const Record* method = as_record(args[0], types().method);
  const Value source = method != nullptr ? (*method)[0] : args[0];
  auto& wrapper = expect<Function>(args[1]);
  for (const auto& [name, value] : items_of(run, *expect<Function>(source).attributes())) {
    if (!is_hidden_name(text_of(name))) {
      store_item(run, *wrapper.attributes(), name, value);
    }
  }
  for (const char* name : {"__name__", "__qualname__"}) {
    set_attribute(run, wrapper, run.str(name), get_attribute(run, source, name));
  }
  set_attribute(run, wrapper, run.str("__wrapped__"), args[0]);
  return wrapper;
}

/// A function that returns `inner` with its argument bound.
Native binding(Native inner) {
  const Value function = Shared::function("bound", std::move(inner));
  return taking(1, [function](Run& run, const Args& args) -> Value {
    return run.record(types().method, {function, args[0]});
  });
}

/// A Record of the function, and a cell with the name that it was given in its class.
Class& make_cached_property() {
  ClassBuilder builder("functools.cached_property");
  const auto self = [&type = builder.type()](const Args& args) -> Record& {
    return expect_record(args[0], type);
  };
  return builder
      .constructor(taking(2,
                          [](Run& run, const Args& args) -> Value {
                            return run.record(*args[0].as<Class>(),
                                              {args[1], run.make<Cell>(Value::none())});
                          }))
      .method("__set_name__", taking(3,
                                     [self](Run& run, const Args& args) {
                                       run.heap().set(cell_in(self(args), 1), args[2]);
                                       return Value::none();
                                     }))
      .method("__get__", taking(3,
                                [self](Run& run, const Args& args) {
                                  if (args[1].is_none()) {
                                    return args[0];
                                  }
                                  Str& name = expect<Str>(run.heap().get(cell_in(self(args), 1)));
                                  const Value attributes = get_attribute(run, args[1], "__dict__");
                                  const Value value = call(run, self(args)[0], {args[1]});
                                  set_item(run, attributes, name, value);
                                  return value;
                                }))
      .type();
}

}  // namespace

void install_functools(Library& library) {
  [[maybe_unused]] static const bool defined = define_partial();
  library.module("functools")
      .type(types().partial)
      .type(make_cached_property())
      .function("reduce", reduce)
      .function("wraps", binding(taking(2, copy_labels)));
}

}  // namespace lockstep::language
