# The tensor compiler: all that happens behind region.h.
lockstep_library(backend
  SOURCES
    autodiff/segment.cpp
    autodiff/survivors.cpp
    cpu/loop.cpp
    cpu/program.cpp
    cpu/vector_kernels.cpp
    driver.cpp
    epilogue/epilogue.cpp
    faults/faults.cpp
    graph/graph.cpp
    graph/printer.cpp
    graph/verifier.cpp
    passes/functionalize.cpp
    passes/fuse.cpp
    passes/simplify.cpp
    trace/input_set.cpp
    trace/tracer.cpp
  PUBLIC lockstep_tensor)
# g++ vectorises loops of unknown length only at -O3.
set_source_files_properties(cpu/loop.cpp cpu/vector_kernels.cpp PROPERTIES COMPILE_OPTIONS -O3)

lockstep_tests(backend_tests SOURCES tests/region_test.cpp LINK lockstep_backend)
lockstep_benchmark(fusion_benchmark SOURCES benchmarks/fusion_benchmark.cpp LINK lockstep_backend)
