# Read by ctest, with the variables that lockstep_add_cases wrote: adds the tests.

function(lockstep_describe_test test)
  set_tests_properties("${test}" PROPERTIES
    LABELS "${lockstep_labels}" WORKING_DIRECTORY "${lockstep_directory}" ${ARGN})
endfunction()

# `lockstep list --cmake` prints a call of this for each case.
function(lockstep_case case file)
  set(test "${lockstep_name}/${target}/${case}")
  set(skipped "no case was executed")
  set(launcher "")
  if(lockstep_may_fall_back)
    set(launcher sh -c [[text=$("$@") || echo "$text" | grep -q '^nothing was compiled'
      status=$?
      echo "$text"
      exit $status]] sh)
  else()
    string(APPEND skipped "|nothing was compiled")
  endif()
  if(lockstep_batch)
    add_test("${test}" ${launcher} "${lockstep_program}" show "${results}" "--case=${case}")
    lockstep_describe_test("${test}" FIXTURES_REQUIRED "${lockstep_name}/${target}")
  else()
    add_test("${test}" ${launcher} "${lockstep_program}" run "${file}" "--case=${case}"
      --target "${target}" ${lockstep_options})
  endif()
  lockstep_describe_test("${test}" SKIP_REGULAR_EXPRESSION "\n(${skipped})")
endfunction()

# This test fails if a case cannot be read, or if there is none.
set(lockstep_list "${lockstep_program}" list ${lockstep_paths} ${lockstep_select})
add_test("${lockstep_name}/readable" ${lockstep_list})
lockstep_describe_test("${lockstep_name}/readable")
execute_process(COMMAND ${lockstep_list} --cmake OUTPUT_VARIABLE lockstep_calls ERROR_QUIET)

foreach(target IN LISTS lockstep_targets)
  if(lockstep_batch)
    string(MAKE_C_IDENTIFIER "${target}" results)
    set(results "${lockstep_scratch}/${results}.json")
    # Statuses 1 and 2 are for the tests of the cases to report.
    add_test("${lockstep_name}/${target}" sh -c [[rm -f "$0"; "$@"; test $? -le 2]] "${results}"
      "${lockstep_program}" run ${lockstep_paths} ${lockstep_select} --target "${target}"
      --json "${results}" ${lockstep_options})
    lockstep_describe_test("${lockstep_name}/${target}"
      FIXTURES_SETUP "${lockstep_name}/${target}" RUN_SERIAL TRUE)
  endif()
  cmake_language(EVAL CODE "${lockstep_calls}")
endforeach()
