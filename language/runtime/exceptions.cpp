#include "language/runtime/exceptions.h"

#include "language/runtime/protocols.h"

namespace lockstep::language {
namespace {

/// For reports only, so it runs none of the program's code.
std::string message_of(Run& run, const Record& exception) {
  const auto* arguments = run.heap().get(*exception[0].as<Cell>()).as<Tuple>();
  const bool has_text =
      arguments != nullptr && !arguments->items().empty() && arguments->items()[0].as<Str>();
  return has_text ? arguments->items()[0].as<Str>()->text().substr(0, 1000) : std::string();
}

}  // namespace

Value make_exception(Run& run, Class& type, Value arguments) {
  return run.record(type, {run.make<Cell>(arguments), run.make<Cell>(Value::none())});
}

Cell& cause_cell(Value exception) { return *(*exception.as<Record>())[1].as<Cell>(); }

Value exception_object(Run& run, const Raised& raised) {
  return raised.instance().is_present() ? raised.instance()
                                        : make_exception(run, raised.type(), {});
}

Raised to_raised(Run& run, Value exception) {
  const Class& root = error_class(Error::kBaseException);
  if (const auto* type = exception.as<Class>(); type != nullptr && type->derives_from(root)) {
    exception = call(run, exception);
  }
  const Record* record = as_record(exception, root);
  if (record == nullptr) {
    raise(Error::kTypeError, "exceptions must derive from BaseException");
  }
  return {record->type(), message_of(run, *record), exception};
}

void raise_key_error(Run& run, Value key) {
  throw to_raised(run, make_exception(run, error_class(Error::kKeyError), run.tuple({key})));
}

Value opaque_traceback() {
  static const Value value = Shared::make<Object>(ClassBuilder("traceback").type(), Layout::kPlain);
  return value;
}

}  // namespace lockstep::language
