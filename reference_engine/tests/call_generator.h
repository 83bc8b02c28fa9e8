#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "reference_engine/dispatch/operator.h"

namespace lockstep::reference {

/// Writes random calls of an operator from its schema alone, so that a new operator is tested
/// without a line being added here. Many of the calls are invalid: errors must match too.
class CallGenerator {
 public:
  CallGenerator(const Operator& op, std::uint32_t seed) : op_(op), random_(seed) {}

  /// Defines `_tensor` and `_attempt`, which the calls use.
  static const char* prelude();
  /// A Python expression that makes the call, and a backward pass if there can be one. Its value
  /// holds the inputs, the result, and the name of an exception if one was raised.
  std::string next();

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  bool chance(std::size_t percent) { return below(100) < percent; }
  template <typename T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

  Shape some_shape();
  Shape shape_for(const Parameter& parameter);
  DType dtype_for(const Parameter& parameter);
  std::string add_tensor(const Shape& sizes, DType dtype, bool is_index);
  std::string integer_for(const std::string& name);
  std::string integers_for(const std::string& name);
  std::string argument_for(const Parameter& parameter);
  std::string callee(std::vector<std::string>& arguments);

  const Operator& op_;
  std::mt19937 random_;
  // Of the call being written.
  std::vector<std::string> tensors_;
  Shape shape_;
  DType dtype_ = DType::kFloat32;
  bool cubic_ = false;  // Every size is 3, which suits products and indices.
};

}  // namespace lockstep::reference
