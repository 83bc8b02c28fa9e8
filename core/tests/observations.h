#pragma once

// Hand-made observations for the tests of the comparator and the judge.

#include <string>
#include <vector>

#include "core/observation.h"

namespace lockstep::core {

template <typename T>
Node tensor_node(std::uint64_t id, const std::string& dtype, const std::vector<T>& values) {
  return {.id = id,
          .type = "Tensor",
          .tensor = TensorFacts{
              .dtype = dtype,
              .device = "cpu",
              .shape = {std::ssize(values)},
              .strides = {{1}},
              .storage = id,
              .data = std::make_shared<const std::string>(
                  reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T))}};
}

inline Node floats(const std::vector<float>& values) { return tensor_node(1, "float32", values); }
inline Node doubles(const std::vector<double>& values) { return tensor_node(1, "float64", values); }

/// A run of one statement, after which the variable `x` holds `node`.
inline Observation holding_x(Node node) {
  const Node root{.edges = {{Slot::kVariable, "x", 1}}};
  return {.snapshots = {{.line = 1, .end_line = 1, .nodes = {root, std::move(node)}}}};
}

}  // namespace lockstep::core
