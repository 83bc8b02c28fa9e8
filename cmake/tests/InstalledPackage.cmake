# Installs the build in BUILD_DIR, moves the installation, and runs the example project against it.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(scratch "${BUILD_DIR}/installed-package")
file(REMOVE_RECURSE "${scratch}")
run("${CMAKE_COMMAND}" --install "${BUILD_DIR}" --prefix "${scratch}/first")
file(RENAME "${scratch}/first" "${scratch}/moved here")
run("${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}/../../ci/example-project" -B "${scratch}/example"
  -G Ninja "-DCMAKE_PREFIX_PATH=${scratch}/moved here")
run("${CMAKE_CTEST_COMMAND}" --test-dir "${scratch}/example" --output-on-failure --no-tests=error)
