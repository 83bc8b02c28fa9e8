# Tensors, operators, dispatch and autograd. Nothing here knows about Python.
lockstep_library(tensor
  SOURCES
    autograd/engine.cpp
    autograd/history.cpp
    autograd/node.cpp
    autograd/operator_node.cpp
    autograd/record.cpp
    dispatch/argument.cpp
    dispatch/devices.cpp
    dispatch/dispatch.cpp
    dispatch/execute.cpp
    dispatch/operator.cpp
    dispatch/overlap.cpp
    dispatch/runtime.cpp
    dispatch/schema.cpp
    operators/activations.cpp
    operators/binary.cpp
    operators/comparisons.cpp
    operators/copies.cpp
    operators/definition.cpp
    operators/factories.cpp
    operators/functions.cpp
    operators/indexing.cpp
    operators/joins.cpp
    operators/lanes.cpp
    operators/layers.cpp
    operators/losses.cpp
    operators/matrix_product.cpp
    operators/pointwise.cpp
    operators/products.cpp
    operators/random.cpp
    operators/reductions.cpp
    operators/reshapes.cpp
    operators/scans.cpp
    operators/scatters.cpp
    operators/table.cpp
    operators/unary.cpp
    operators/view_layouts.cpp
    operators/views.cpp
    tensor/dtype.cpp
    tensor/error.cpp
    tensor/generator.cpp
    tensor/layout.cpp
    tensor/memory.cpp
    tensor/scalar.cpp
    tensor/tensor.cpp
  PRIVATE Eigen3::Eigen)

# The device `cuda`. It loads CUDA's libraries when asked for, so building needs no toolkit.
lockstep_library(cuda
  SOURCES
    cuda/api.cpp
    cuda/collectives.cpp
    cuda/context.cpp
    cuda/copies.cpp
    cuda/emulator.cpp
    cuda/gpu.cpp
    cuda/indexing.cpp
    cuda/lanes.cpp
    cuda/launcher.cpp
    cuda/machine.cpp
    cuda/nvrtc.cpp
    cuda/operators.cpp
    cuda/products.cpp
    cuda/sources.cpp
    cuda/walk.cpp
  PUBLIC lockstep_tensor Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS})
# A test puts the emulator into a shared library, which the precompiled headers are not made for.
set_target_properties(lockstep_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON
  DISABLE_PRECOMPILE_HEADERS ON)
file(GLOB kernel_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cuda/kernels/*)
lockstep_embed(lockstep_cuda lockstep::reference::cuda::kernel_files ${kernel_files})

# The `torch` module of the Python subset.
lockstep_library(reference
  SOURCES
    bindings/autograd.cpp
    bindings/creation.cpp
    bindings/custom_function.cpp
    bindings/devices.cpp
    bindings/functional.cpp
    bindings/grad_modes.cpp
    bindings/operator_calls.cpp
    bindings/store_watch.cpp
    bindings/subclasses.cpp
    bindings/tensor_indexing.cpp
    bindings/tensor_members.cpp
    bindings/tensor_object.cpp
    bindings/tensor_operators.cpp
    bindings/torch_dispatch.cpp
    bindings/torch_function.cpp
    bindings/values.cpp
    dtensor/collectives.cpp
    dtensor/conversions.cpp
    dtensor/dtensor.cpp
    dtensor/exchanges.cpp
    dtensor/mesh_objects.cpp
    dtensor/module.cpp
    dtensor/placement_objects.cpp
    dtensor/process_group.cpp
    dtensor/sharding.cpp
    dtensor/spec.cpp
    dtensor/strategies.cpp
    dtensor/view_rules.cpp
    library/compile.cpp
    library/custom_op.cpp
    library/deepcopy.cpp
    library/pytree.cpp
    library/two_tensor.cpp
    library/wrappers.cpp
    nn/backward_hooks.cpp
    nn/containers.cpp
    nn/hooks.cpp
    nn/init.cpp
    nn/layers.cpp
    nn/module.cpp
    nn/optimizers.cpp
    nn/state.cpp
    nn/torch_calls.cpp
    nn/traversal.cpp
    observe/call_recorder.cpp
    observe/native_kinds.cpp
    observe/observer.cpp
    observe/reader.cpp
    script.cpp
    session.cpp
    target.cpp
  PUBLIC lockstep_core lockstep_cuda lockstep_language lockstep_tensor)
set_source_files_properties(target.cpp PROPERTIES
  COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")

lockstep_tests(operator_tests LABEL torch WHOLE
  SOURCES tests/call_generator.cpp tests/operators_against_torch_test.cpp
  LINK lockstep_reference lockstep_harness)

lockstep_tests(reference_target_tests
  SOURCES tests/device_test.cpp tests/ranks_test.cpp tests/subset_test.cpp tests/target_test.cpp
  LINK lockstep_reference)
lockstep_tests(reference_conformance_tests SOURCES tests/conformance_test.cpp
  LINK lockstep_reference lockstep_harness LABEL torch WHOLE)
lockstep_tests(dtensor_conformance_tests SOURCES tests/dtensor_against_torch_test.cpp
  LINK lockstep_compiled lockstep_harness LABEL torch WHOLE)

# With the toolkit's headers, the code that calls CUDA is tested against them and against a mock.
find_path(LOCKSTEP_CUDA_HEADERS nvrtc.h HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include)
find_library(LOCKSTEP_NVRTC nvrtc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES lib64)
if(LOCKSTEP_TESTS AND LOCKSTEP_CUDA_HEADERS AND LOCKSTEP_NVRTC)
  set(mock_folder ${Lockstep_BINARY_DIR}/mock-cuda)
  add_library(mock_cuda MODULE tests/mock_cuda.cpp)
  lockstep_common_settings(mock_cuda)
  target_link_libraries(mock_cuda PRIVATE lockstep_cuda)
  set_target_properties(mock_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${mock_folder})
  file(MAKE_DIRECTORY ${mock_folder})
  foreach(name libcuda.so.1 libnvrtc.so.13 libcublas.so.13)
    file(CREATE_LINK libmock_cuda.so ${mock_folder}/${name} SYMBOLIC)
  endforeach()

  lockstep_tests(cuda_driver_tests SOURCES tests/cuda_driver_test.cpp LINK lockstep_reference
    LABEL cuda WHOLE)
  add_dependencies(cuda_driver_tests mock_cuda)
  cmake_path(GET LOCKSTEP_NVRTC PARENT_PATH cuda_libraries)
  target_compile_definitions(cuda_driver_tests PRIVATE LOCKSTEP_CUDA_LIBRARIES="${cuda_libraries}")
  set_tests_properties(cuda_driver_tests PROPERTIES ENVIRONMENT LD_LIBRARY_PATH=${mock_folder})
  foreach(target mock_cuda cuda_driver_tests)
    target_include_directories(${target} SYSTEM PRIVATE ${LOCKSTEP_CUDA_HEADERS})
  endforeach()
endif()
