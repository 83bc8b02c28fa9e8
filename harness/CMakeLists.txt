lockstep_library(harness
  SOURCES
    campaign/appetite.cpp campaign/campaign.cpp campaign/common_cause.cpp campaign/grouping.cpp campaign/known_causes.cpp campaign/ledger.cpp
    campaign/merge.cpp campaign/operator_service.cpp
    campaign/program_source.cpp campaign/publish.cpp campaign/signature.cpp campaign/sqlite.cpp
    campaign/store.cpp campaign/triage.cpp
    locate/graph_search.cpp locate/locate.cpp locate/own_steps.cpp
    locate/stages.cpp locate/suspect_code.cpp
    reproduce/reduction.cpp reproduce/repro.cpp reproduce/repro_adapter.cpp reproduce/repro_compiler.cpp
    scoreboard/join.cpp scoreboard/scoring.cpp scoreboard/survey.cpp
    suite/attendance.cpp
    suite/case_names.cpp suite/discovery.cpp suite/known_entry.cpp suite/known_failures.cpp
    suite/installed_suite.cpp
    suite/known_text.cpp suite/result_text.cpp suite/shard.cpp suite/suite_runner.cpp
    system/descriptor.cpp system/interrupt.cpp system/parallel.cpp system/terminal.cpp
    targets/declaration.cpp targets/self_test.cpp targets/targets.cpp targets/whole_tensors.cpp
    torch/channel.cpp torch/fork_server.cpp torch/messages.cpp torch/supervisor.cpp
    torch/crew.cpp torch/host.cpp torch/output_log.cpp torch/torch_target.cpp
  PUBLIC lockstep_core lockstep_fuzz lockstep_reports Threads::Threads yaml-cpp
  PRIVATE lockstep_compiled SQLite::SQLite3)
file(GLOB_RECURSE worker_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  ../python/lockstep/worker/*.py)
lockstep_embed(lockstep_harness lockstep::harness::worker_files ${worker_files})

add_executable(lockstep
  cli/attend_command.cpp
  cli/command.cpp
  cli/compare_command.cpp
  cli/doctor_command.cpp
  cli/explain_command.cpp
  cli/faults_command.cpp
  cli/fuzz_command.cpp
  cli/generate_command.cpp
  cli/generator_options.cpp
  cli/list_command.cpp
  cli/main.cpp
  cli/merge_command.cpp
  cli/operators_command.cpp
  cli/reduce_command.cpp
  cli/report_command.cpp
  cli/repro_command.cpp
  cli/run_command.cpp
  cli/run_reports.cpp
  cli/show_command.cpp
  cli/stored_files.cpp)
lockstep_common_settings(lockstep)
lockstep_warnings(lockstep)
lockstep_precompile(lockstep source)
target_link_libraries(lockstep PRIVATE lockstep_harness lockstep_compiled CLI11::CLI11 ${allocator})
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${Lockstep_BINARY_DIR})
# Parsing the command line takes no time, and optimising CLI11 takes long.
set_source_files_properties(cli/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")
add_executable(Lockstep::lockstep ALIAS lockstep)

# Where `@suite` is. The path is relative, so that an installation can be moved.
file(RELATIVE_PATH suite ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/lockstep/cases)
set_source_files_properties(suite/installed_suite.cpp PROPERTIES
  COMPILE_DEFINITIONS LOCKSTEP_SUITE_FROM_PROGRAM="${suite}")
file(CREATE_LINK ${Lockstep_SOURCE_DIR}/cases ${Lockstep_BINARY_DIR}/lockstep-suite SYMBOLIC)

lockstep_tests(harness_tests
  SOURCES tests/campaign_test.cpp tests/compilers_test.cpp tests/known_failures_test.cpp tests/graph_search_test.cpp tests/parallel_test.cpp
    tests/stages_test.cpp tests/suite_test.cpp tests/whole_tensors_test.cpp
  LINK lockstep_harness)
lockstep_tests(observation_tests SOURCES tests/observation_test.cpp LINK lockstep_harness
  LABEL torch WHOLE)

lockstep_tests(generated_programs_tests SOURCES tests/generated_programs_test.cpp
  LINK lockstep_harness LABEL torch WHOLE)

foreach(name search suite)
  lockstep_benchmark(${name}_benchmark
    SOURCES benchmarks/${name}_benchmark.cpp benchmarks/cpu_time.cpp LINK lockstep_harness)
endforeach()

if(LOCKSTEP_TESTS)
  file(GLOB end_to_end_tests CONFIGURE_DEPENDS tests/end_to_end/test_*.py)
  foreach(file IN LISTS end_to_end_tests)
    cmake_path(GET file STEM name)
    add_test(NAME end_to_end/${name} COMMAND pytest -q -p no:cacheprovider ${file})
    set_tests_properties(end_to_end/${name} PROPERTIES
      LABELS torch ENVIRONMENT "LOCKSTEP=$<TARGET_FILE:lockstep>")
  endforeach()
endif()
