lockstep_library(fuzz
  SOURCES
    features.cpp operator_programs.cpp validity.cpp
    syntax/calls.cpp syntax/layout.cpp syntax/sweep.cpp syntax/tree.cpp syntax/undistribute.cpp
    syntax/vocabulary.cpp
    generator/catalogue.cpp generator/draft.cpp generator/generator.cpp generator/modules.cpp
    generator/parts.cpp generator/rehearsal.cpp generator/scenario.cpp generator/swarm.cpp
    generator/wrap.cpp generator/wrapper_source.cpp generator/writer.cpp
    generator/writer_variables.cpp
    generator/families/autograd.cpp generator/families/classes.cpp
    generator/families/container.cpp generator/families/control.cpp
    generator/families/device.cpp
    generator/families/dtensor.cpp generator/placements.cpp
    generator/families/hooks.cpp generator/families/memory.cpp
    generator/families/scenario_changes.cpp generator/families/setattr.cpp
    generator/families/subclass.cpp generator/families/values.cpp
    mutators/calls.cpp mutators/expressions.cpp mutators/mutate.cpp mutators/mutation.cpp
    mutators/splice.cpp mutators/statements.cpp
    reducer/edit.cpp reducer/gate.cpp reducer/lines.cpp reducer/reduce.cpp reducer/risks.cpp
    reducer/search.cpp
    reducer/passes/blocks.cpp reducer/passes/bypasses.cpp reducer/passes/data.cpp
    reducer/passes/fillings.cpp reducer/passes/modules.cpp
    reducer/passes/inlining.cpp reducer/passes/operands.cpp reducer/passes/operators.cpp
    reducer/passes/options.cpp reducer/passes/parameters.cpp reducer/passes/results.cpp
    reducer/passes/statements.cpp reducer/passes/subclasses.cpp
  PUBLIC lockstep_core lockstep_language
  PRIVATE lockstep_compiled lockstep_reference)

# What the libFuzzer targets check, as libraries, so that ctest can replay their corpus too.
lockstep_library(differential_check SOURCES libfuzzer/differential_check.cpp
  PUBLIC lockstep_fuzz PRIVATE lockstep_compiled)
lockstep_library(case_file_check SOURCES libfuzzer/case_file_check.cpp PUBLIC lockstep_core)
lockstep_fuzzer(differential_fuzzer SOURCES libfuzzer/differential_fuzzer.cpp
  LINK lockstep_differential_check)
lockstep_fuzzer(case_loader_fuzzer SOURCES libfuzzer/case_loader_fuzzer.cpp
  LINK lockstep_case_file_check)

lockstep_tests(fuzz_tests
  SOURCES tests/dtensor_test.cpp tests/engines_test.cpp tests/features_test.cpp
    tests/generator_test.cpp tests/mutate_test.cpp tests/operator_programs_test.cpp
    tests/reduce_test.cpp
  LINK lockstep_case_file_check lockstep_differential_check lockstep_compiled)
lockstep_benchmark(fuzz_benchmark SOURCES benchmarks/fuzz_benchmark.cpp LINK lockstep_fuzz)
