#include "language/runtime/exceptions.h"

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"

namespace lockstep::language {
namespace {

Cell& arguments_cell(Value exception) {
  return cell_in(expect_record(exception, error_class(Error::kBaseException)), 0);
}

Tuple& arguments_of(Run& run, Value exception) {
  auto* arguments = run.heap().get(arguments_cell(exception)).as<Tuple>();
  if (arguments == nullptr) {
    unsupported("the message of a built-in " + type_of(exception).name());
  }
  return *arguments;
}

Value rest_as_tuple(Run& run, const Args& args) {
  return run.tuple(Values(args.positional.begin() + 1, args.positional.end()));
}

Value exception_str(Run& run, const Args& args) {
  Tuple& arguments = arguments_of(run, args[0]);
  const Values& items = arguments.items();
  if (items.size() != 1) {
    return run.str(items.empty() ? "" : to_repr(run, arguments));
  }
  const bool quotes = has_type(args[0], error_class(Error::kKeyError));
  return run.str(quotes ? to_repr(run, items[0]) : to_str(run, items[0]));
}

}  // namespace

void define_exception_types() {
  ClassBuilder base(error_class(Error::kBaseException));
  define_cell_property(base, "__cause__", 1);
  base.constructor([](Run& run, const Args& args) {
        return make_exception(run, *args[0].as<Class>(), rest_as_tuple(run, args));
      })
      .method("__init__",
              [](Run& run, const Args& args) {
                args.expect(1, SIZE_MAX);
                run.heap().set(arguments_cell(args[0]), rest_as_tuple(run, args));
                return Value::none();
              })
      .property("args",
                [](Run& run, const Args& args) -> Value { return arguments_of(run, args[0]); })
      .method("__str__", exception_str)
      .method("__repr__",
              [](Run& run, const Args& args) -> Value {
                const std::string inside = join_reprs(run, arguments_of(run, args[0]).items());
                return run.str(type_of(args[0]).name() + "(" + inside + ")");
              })
      .lacks("__context__ __setstate__ __suppress_context__ __traceback__ add_note with_traceback");
  ClassBuilder(error_class(Error::kStopIteration)).lacks("value");
  ClassBuilder(error_class(Error::kAttributeError)).lacks("name obj");
  ClassBuilder(error_class(Error::kNameError)).lacks("name");
  ClassBuilder(error_class(Error::kImportError)).lacks("msg name name_from path");
}

}  // namespace lockstep::language
