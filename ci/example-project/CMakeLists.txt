# A project that checks its own cases, and part of Lockstep's suite, with ctest.
cmake_minimum_required(VERSION 3.25)
project(Example LANGUAGES NONE)
enable_testing()

set(LOCKSTEP_GIT_URL "" CACHE STRING "Build Lockstep from this repository, not an installed one")
set(LOCKSTEP_GIT_TAG main CACHE STRING "The commit, tag or branch to build")
if(LOCKSTEP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Lockstep GIT_REPOSITORY ${LOCKSTEP_GIT_URL} GIT_TAG ${LOCKSTEP_GIT_TAG})
  FetchContent_MakeAvailable(Lockstep)
else()
  find_package(Lockstep 0.1 REQUIRED)
endif()

lockstep_add_cases(own CASES cases TARGETS torch:aot_eager)
lockstep_add_cases(suite CASES ${Lockstep_CASES_DIR}/devices TARGETS torch:aot_eager BATCH)
