lockstep_library(language SOURCES
  builtins/aggregates.cpp
  builtins/callables.cpp
  builtins/exceptions.cpp
  builtins/generators.cpp
  builtins/helpers.cpp
  builtins/iterators.cpp
  builtins/mappings.cpp
  builtins/numbers.cpp
  builtins/numerals.cpp
  builtins/objects.cpp
  builtins/ranges.cpp
  builtins/sequences.cpp
  builtins/sets.cpp
  builtins/strings.cpp
  objects/errors.cpp
  objects/heap.cpp
  objects/native.cpp
  objects/object.cpp
  objects/table.cpp
  objects/types.cpp
  runtime/attributes.cpp
  runtime/calls.cpp
  runtime/classes.cpp
  runtime/containers.cpp
  runtime/conversions.cpp
  runtime/exceptions.cpp
  runtime/numbers.cpp
  runtime/operators.cpp
  runtime/run.cpp
  stdlib/abstract_collections.cpp
  stdlib/collections.cpp
  stdlib/contextlib.cpp
  stdlib/copy.cpp
  stdlib/dataclasses.cpp
  stdlib/enum.cpp
  stdlib/fields.cpp
  stdlib/functools.cpp
  stdlib/itertools.cpp
  stdlib/library.cpp
  stdlib/math.cpp
  stdlib/operator.cpp
  stdlib/types.cpp
  syntax/expression_parser.cpp
  syntax/format_string.cpp
  syntax/lexer.cpp
  syntax/operators.cpp
  syntax/parser.cpp
  syntax/printer.cpp
  syntax/text.cpp
  vm/compiler.cpp
  vm/emitter.cpp
  vm/expression_compiler.cpp
  vm/interpreter.cpp
  vm/invocation.cpp)

lockstep_tests(language_tests SOURCES tests/syntax_test.cpp tests/vm_test.cpp LINK lockstep_language)
lockstep_tests(language_cpython_tests SOURCES tests/cpython_test.cpp LINK lockstep_language
  LABEL torch WHOLE)
lockstep_fuzzer(language_fuzzer SOURCES tests/language_fuzzer.cpp LINK lockstep_language)

if(LOCKSTEP_MIMALLOC)
  add_library(lockstep_allocator OBJECT objects/allocator.cpp)
  lockstep_common_settings(lockstep_allocator)
  lockstep_warnings(lockstep_allocator)
  target_link_libraries(lockstep_allocator PUBLIC mimalloc)
endif()
