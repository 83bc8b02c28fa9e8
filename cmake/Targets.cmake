# The kinds of target that Lockstep's folders declare.

if(LOCKSTEP_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  add_custom_target(unit_tests)
endif()
if(LOCKSTEP_BENCHMARKS)
  find_package(benchmark REQUIRED)
endif()

function(lockstep_common_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${Lockstep_SOURCE_DIR}>)
  # Fused multiply-add would make results depend on the compiler.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  # clang 19 blames the caller for what libstdc++ 12 uses inside std::stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

function(lockstep_warnings target)
  # Designated initialisers leave out the members that keep their defaults.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
    $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror>)
endfunction()

# For libFuzzer, all is sanitized but the library that writes its inputs. Only the code under test
# counts its edges, and none traces comparisons, of which our mutators make no use.
function(lockstep_instrument target name)
  if(NOT LOCKSTEP_LIBFUZZER OR name STREQUAL fuzz)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  if(name IN_LIST LOCKSTEP_COVERED)
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
endfunction()

# lockstep_library(NAME SOURCES ... [PUBLIC libs...] [PRIVATE libs...]) makes lockstep_NAME.
function(lockstep_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(lockstep_${name} STATIC ${arg_SOURCES})
  lockstep_common_settings(lockstep_${name})
  lockstep_warnings(lockstep_${name})
  lockstep_precompile(lockstep_${name} source)
  lockstep_instrument(lockstep_${name} ${name})
  target_link_libraries(lockstep_${name} PUBLIC fmt::fmt ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# lockstep_tests(NAME SOURCES ... LINK libs... [LABEL label] [WHOLE]) makes a GoogleTest program.
# Its tests run in the repository's root, with the label `unit` unless another is given. Those that
# start PyTorch have the label `torch`; WHOLE runs them as one ctest test, to share that start-up.
function(lockstep_tests name)
  if(NOT LOCKSTEP_TESTS)
    return()
  endif()
  cmake_parse_arguments(arg "WHOLE" "LABEL" "SOURCES;LINK" ${ARGN})
  if(NOT arg_LABEL)
    set(arg_LABEL unit)
  endif()
  add_executable(${name} ${arg_SOURCES})
  lockstep_common_settings(${name})
  lockstep_precompile(${name} test)
  if(arg_LABEL STREQUAL unit)
    add_dependencies(unit_tests ${name})
  endif()
  # Test bodies are large and run once: optimising them costs more than it saves.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main ${allocator})
  if(arg_WHOLE)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${Lockstep_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS ${arg_LABEL})
  else()
    gtest_discover_tests(${name} WORKING_DIRECTORY ${Lockstep_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
      DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${arg_LABEL})
  endif()
endfunction()

# lockstep_benchmark(NAME SOURCES ... LINK libs...) makes a Google Benchmark program.
function(lockstep_benchmark name)
  if(NOT LOCKSTEP_BENCHMARKS)
    return()
  endif()
  cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  lockstep_common_settings(${name})
  lockstep_warnings(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINK} benchmark::benchmark_main ${allocator})
endfunction()

# lockstep_fuzzer(NAME SOURCES ... LINK libs...) makes a libFuzzer program in the `libfuzzer` preset.
function(lockstep_fuzzer name)
  if(NOT LOCKSTEP_LIBFUZZER)
    return()
  endif()
  cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  lockstep_common_settings(${name})
  lockstep_warnings(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  lockstep_instrument(${name} ${name})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

# lockstep_embed(TARGET FUNCTION FILES...) puts text files into the binary. It defines FUNCTION, a
# qualified name that the target declares as `std::span<const core::EmbeddedFile> FUNCTION()`.
# A file is named by its path from the first one's folder.
function(lockstep_embed target function)
  string(MAKE_C_IDENTIFIER ${function} stem)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${ARGN}" -DOUTPUT=${output} -P ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DEPENDS ${ARGN} ${script} VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
