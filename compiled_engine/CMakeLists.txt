# The tensor compiler: all that happens behind region.h.
lockstep_library(backend
  SOURCES
    autodiff/segment.cpp
    autodiff/survivors.cpp
    cpu/loop.cpp
    cpu/vector_kernels.cpp
    cuda/fused_kernel.cpp
    driver.cpp
    epilogue/epilogue.cpp
    faults/faults.cpp
    graph/graph.cpp
    graph/loop_plan.cpp
    graph/printer.cpp
    graph/verifier.cpp
    passes/functionalize.cpp
    passes/fuse.cpp
    passes/simplify.cpp
    program.cpp
    steps.cpp
    trace/input_set.cpp
    trace/tracer.cpp
  PUBLIC lockstep_cuda lockstep_tensor)
# g++ vectorises loops of unknown length only at -O3, and crashes there on headers precompiled at -O1.
set_source_files_properties(cpu/loop.cpp cpu/vector_kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

# Capture, which deals in Python objects, and the target that joins the two halves.
lockstep_library(compiled
  SOURCES
    capture/backward.cpp
    capture/capture.cpp
    capture/capture_heap.cpp
    capture/describe.cpp
    capture/epilogue.cpp
    capture/guards.cpp
    capture/lowering.cpp
    capture/needs.cpp
    engine.cpp
  PUBLIC lockstep_backend lockstep_reference)

lockstep_tests(capture_tests
  SOURCES tests/backward_test.cpp tests/capture_test.cpp tests/lowering_test.cpp
    tests/stages_test.cpp tests/suite_test.cpp
  LINK lockstep_compiled lockstep_harness)
lockstep_tests(backend_tests SOURCES tests/region_test.cpp LINK lockstep_backend)
lockstep_benchmark(fusion_benchmark SOURCES benchmarks/fusion_benchmark.cpp LINK lockstep_backend)
lockstep_tests(compiled_operator_tests
  SOURCES tests/operators_test.cpp ../reference_engine/tests/call_generator.cpp
  LINK lockstep_compiled)

lockstep_tests(cuda_tests LABEL cuda WHOLE
  SOURCES tests/cuda_kernels_test.cpp tests/cuda_traffic_test.cpp
    ../reference_engine/tests/call_generator.cpp
  LINK lockstep_compiled lockstep_harness)
# Not a Google Benchmark program, so that it can be carried to a machine without that library.
if(LOCKSTEP_TESTS OR LOCKSTEP_BENCHMARKS)
  add_executable(cuda_bandwidth benchmarks/cuda_bandwidth.cpp)
  lockstep_common_settings(cuda_bandwidth)
  lockstep_warnings(cuda_bandwidth)
  target_link_libraries(cuda_bandwidth PRIVATE lockstep_backend)
endif()
