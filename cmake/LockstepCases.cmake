# lockstep_add_cases(NAME
#   CASES path...        case files and folders
#   TARGETS target...    as for `lockstep run --target`
#   [PYTHON exe]         default: $LOCKSTEP_PYTHON when ctest runs, else python3
#   [SELECT option...]   --tag and --filter options that choose among the cases
#   [OPTIONS option...]  more options for `lockstep run`
#   [LABELS label...]
#   [MAY_FALL_BACK]     a case that conforms and compiles nothing passes, and is not skipped
#   [BATCH])
#
# Makes a ctest test NAME/TARGET/CASE for each case and target. Cases are listed when ctest starts,
# so a new one needs no configuring. Each test starts its own target. With BATCH, one fixture for
# each target runs all the cases, and their tests report its results: PyTorch then starts once, but
# asking for one test runs them all.

function(lockstep_add_cases name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BATCH;MAY_FALL_BACK" "PYTHON"
    "CASES;TARGETS;SELECT;OPTIONS;LABELS")
  if(NOT arg_CASES OR NOT arg_TARGETS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: lockstep_add_cases(NAME CASES path... TARGETS target... [PYTHON exe] "
      "[SELECT option...] [OPTIONS option...] [LABELS label...] [MAY_FALL_BACK] [BATCH])")
  endif()
  set(paths "")
  foreach(path IN LISTS arg_CASES)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND paths "${path}")
  endforeach()
  if(arg_PYTHON)
    list(APPEND arg_OPTIONS --python "${arg_PYTHON}")
  endif()

  string(MAKE_C_IDENTIFIER "lockstep_${name}" stem)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${stem}.cmake")
  file(GENERATE OUTPUT "${script}" CONTENT "
set(lockstep_program [==[$<TARGET_FILE:Lockstep::lockstep>]==])
set(lockstep_name [==[${name}]==])
set(lockstep_paths [==[${paths}]==])
set(lockstep_targets [==[${arg_TARGETS}]==])
set(lockstep_select [==[${arg_SELECT}]==])
set(lockstep_options [==[${arg_OPTIONS}]==])
set(lockstep_labels [==[${arg_LABELS}]==])
set(lockstep_batch ${arg_BATCH})
set(lockstep_may_fall_back ${arg_MAY_FALL_BACK})
set(lockstep_directory [==[${CMAKE_CURRENT_SOURCE_DIR}]==])
set(lockstep_scratch [==[${CMAKE_CURRENT_BINARY_DIR}/${stem}]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LockstepListCases.cmake]==])
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()
