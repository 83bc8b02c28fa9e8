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
    tensor/scalar.cpp
    tensor/tensor.cpp
  PRIVATE Eigen3::Eigen)
