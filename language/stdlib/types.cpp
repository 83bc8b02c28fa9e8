#include "language/builtins/helpers.h"
#include "language/builtins/mappings.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

Native namespace_method(Class& type, Value (*body)(Run&, Dict&, const Args&)) {
  return [&type, body](Run& run, const Args& args) {
    if (!has_type(args[0], type)) {
      refuse_argument(args[0]);
    }
    return body(run, *args[0].object()->attributes(), args);
  };
}

Class& make_namespace_type() {
  ClassBuilder builder("types.SimpleNamespace");
  Class& type = builder.type();
  builder.plain()
      .constant("__hash__", Value::none())
      .method("__init__", namespace_method(type,
                                           [](Run& run, Dict& attributes, const Args& args) {
                                             Args{args.positional}.expect(1, 1);
                                             for (const Keyword& keyword : args.keywords) {
                                               store_item(run, attributes, *keyword.name,
                                                          keyword.value);
                                             }
                                             return Value::none();
                                           }))
      .method("__eq__", namespace_method(type,
                                         [](Run& run, Dict& attributes, const Args& args) {
                                           return &type_of(args[1]) != &type_of(args[0])
                                                      ? not_implemented()
                                                      : Value::boolean(
                                                            equal(run, attributes,
                                                                  *args[1].object()->attributes()));
                                         }))
      .lacks("__replace__");
  return type;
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
