#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference_engine/dispatch/argument.h"

namespace lockstep::reference {

enum class ParameterType : std::uint8_t {
  kTensor,
  kOperand,  ///< A Tensor in ATen's schema, for which PyTorch also takes a Python number.
  kTensorList,
  kIndexList,  ///< `Tensor?[]`
  kScalar,
  kInt,
  kFloat,
  kBool,
  kIntList,
  kDims,  ///< `int[1]`: a list, for which one integer may stand.
  kDType,
  kString,
  kDevice,
  kLayout,
  kMemoryFormat,
};

struct Parameter {
  std::string name;
  ParameterType type = ParameterType::kTensor;
  bool optional = false;
  bool keyword_only = false;
  std::optional<Arg> fallback;
};

/// An operator's signature, in ATen's notation:
///   `max.dim(Tensor self, int dim, bool keepdim=False) -> (values, indices)`
/// Without an arrow it returns one tensor, and with `-> Tensor[]` a list of them.
struct Schema {
  std::string name;
  std::string overload;
  std::vector<Parameter> parameters;
  std::vector<std::string> results;  ///< The names of a tuple's fields; empty for one tensor.
  bool returns_list = false;

  static Schema parse(std::string_view text);
  /// `name` or `name.overload`.
  [[nodiscard]] std::string full_name() const;
};

}  // namespace lockstep::reference
