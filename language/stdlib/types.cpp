#include "language/builtins/helpers.h"
#include "language/builtins/mappings.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

Class& make_namespace_type() {
  ClassBuilder builder("types.SimpleNamespace");
  Class& type = builder.type();
  const auto attributes = [&type](Value value) -> Dict& {
    if (!has_type(value, type)) {
      refuse_argument(value);
    }
    return *value.object()->attributes();
  };
  const auto initialize = [attributes](Run& run, const Args& args) {
    Args{args.positional}.expect(1, 1);
    for (const Keyword& keyword : args.keywords) {
      store_item(run, attributes(args[0]), *keyword.name, keyword.value);
    }
    return Value::none();
  };
  const auto equals = [&type, attributes](Run& run, const Args& args) {
    return has_type(args[1], type)
               ? Value::boolean(equal(run, attributes(args[0]), attributes(args[1])))
               : not_implemented();
  };
  return builder.plain()
      .constant("__hash__", Value::none())
      .method("__init__", initialize)
      .method("__eq__", taking(2, equals))
      .lacks("__replace__")
      .type();
}

}  // namespace

void install_types(Library& library) {
  library.module("types")
      .type(make_namespace_type())
      .constant("MethodType", types().method)
      .constant("FunctionType", types().function)
      .constant("GeneratorType", types().generator);
}

}  // namespace lockstep::language
