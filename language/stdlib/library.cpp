#include "language/builtins/install.h"
#include "language/objects/errors.h"
#include "language/objects/types.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

// Any other name that is not defined is a NameError.
constexpr std::string_view kLackingBuiltins =
    "BaseExceptionGroup BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError "
    "ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError "
    "DeprecationWarning EOFError EncodingWarning EnvironmentError ExceptionGroup FileExistsError "
    "FileNotFoundError FloatingPointError FutureWarning IOError ImportWarning IndentationError "
    "InterruptedError IsADirectoryError KeyboardInterrupt MemoryError ModuleNotFoundError "
    "NotADirectoryError OSError PendingDeprecationWarning PermissionError ProcessLookupError "
    "PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeWarning "
    "StopAsyncIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError "
    "UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning "
    "UserWarning Warning __annotations__ __build_class__ __builtins__ __cached__ __debug__ __doc__ "
    "__file__ __import__ __loader__ __module__ __package__ __spec__ aiter anext ascii bin "
    "breakpoint bytearray bytes chr compile complex copyright credits dir eval exec exit help hex "
    "input license locals memoryview oct open ord quit";

bool define_builtin_types() {
  define_object_types();
  define_callable_types();
  define_number_types();
  define_str_type();
  define_sequence_types();
  define_mapping_types();
  define_set_types();
  define_range_types();
  define_generator_type();
  define_exception_types();
  return true;
}

void install_builtins(ModuleBuilder builtins) {
  const Types& all = types();
  for (Class* type :
       {&all.object, &all.type, &all.integer, &all.boolean, &all.real, &all.str, &all.tuple,
        &all.list, &all.dict, &all.set, &all.frozenset, &all.slice, &all.range, &all.property,
        &all.static_method, &all.class_method, &all.super}) {
    builtins.type(*type);
  }
  for (std::size_t i = 0; i < kErrorCount; ++i) {
    if (Class& type = error_class(static_cast<Error>(i)); type.module() == "builtins") {
      builtins.type(type);
    }
  }
  builtins.constant("Ellipsis", ellipsis()).constant("NotImplemented", not_implemented());
  install_object_functions(builtins);
  install_number_functions(builtins);
  install_iterator_functions(builtins);
  install_aggregate_functions(builtins);
  Shared::define_lacking(builtins.object(), "", kLackingBuiltins);
}

}  // namespace

Library::Library() : modules_(&Shared::make<Object>(types().object, Layout::kPlain)) {
  [[maybe_unused]] static const bool defined = define_builtin_types();
  builtins_ = &module("builtins").object();
  install_builtins(module("builtins"));
  install_collections(*this);
  install_abstract_collections(*this);
  install_contextlib(*this);
  install_copy(*this);
  install_dataclasses(*this);
  install_enum(*this);
  install_functools(*this);
  install_itertools(*this);
  install_math(*this);
  install_operator(*this);
  install_types(*this);
}

}  // namespace lockstep::language
