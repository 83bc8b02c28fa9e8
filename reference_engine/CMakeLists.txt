find_package(Eigen3 REQUIRED NO_MODULE)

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
    dtensor/module.cpp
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
    observe/native_kinds.cpp
    observe/observer.cpp
    observe/reader.cpp
    session.cpp
    target.cpp
  PUBLIC lockstep_core lockstep_language lockstep_tensor)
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
