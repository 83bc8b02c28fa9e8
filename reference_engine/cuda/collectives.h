#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "reference_engine/tensor/tensor.h"

/// The device's side of collectives. Ranks share one GPU, so each reads the others' parts in place.
namespace lockstep::reference::cuda {

/// A contiguous copy of a tensor, which may outlive its rank.
using SharedPart = std::shared_ptr<const DeviceBuffer>;

SharedPart share(Tensor tensor);

/// These take parts that have the sizes and the dtype of `like`.
void concatenate_parts(const std::vector<SharedPart>& parts, const Layout& like, Tensor result);
/// `reduction` is sum, avg, max or min.
void reduce_parts(const std::vector<SharedPart>& parts, const Layout& like,
                  std::string_view reduction, Tensor result);

}  // namespace lockstep::reference::cuda
