cmake_minimum_required(VERSION 3.25)
project(Lockstep VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Conformance test harness and fuzzer for tensor compilers")

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(LOCKSTEP_TESTS "Build Lockstep's own tests" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_BENCHMARKS "Build the benchmarks" OFF)
option(LOCKSTEP_LIBFUZZER "Build the libFuzzer targets (needs clang)" OFF)
set(LOCKSTEP_COVERED backend compiled CACHE STRING "The libraries whose coverage guides libFuzzer")
option(LOCKSTEP_MIMALLOC "Allocate with mimalloc, which speeds up the C++ engines" OFF)
option(LOCKSTEP_PRECOMPILE "Precompile the standard headers" OFF)
option(LOCKSTEP_STATIC "Link every library but the C library statically" OFF)
option(LOCKSTEP_WERROR "Treat warnings in the product's source as errors" OFF)

include(GNUInstallDirs)
include(cmake/Libraries.cmake)
include(cmake/Precompiled.cmake)
include(cmake/Targets.cmake)
include(cmake/LockstepCases.cmake)

add_subdirectory(core)
add_subdirectory(language)
add_subdirectory(reference_engine)
add_subdirectory(compiled_engine)
add_subdirectory(fuzz)
add_subdirectory(reports)
add_subdirectory(harness)
add_subdirectory(cases)
add_subdirectory(docs)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
