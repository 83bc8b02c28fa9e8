#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "reference_engine/cuda/machine.h"

namespace lockstep::reference::cuda {

/// The reference's kernels, each a file in kernels/.
enum class KernelId : std::uint8_t { kPointwise, kReduce, kScan, kSort, kIndexed };
inline constexpr std::array kAllKernels = {KernelId::kPointwise, KernelId::kReduce, KernelId::kScan,
                                           KernelId::kSort, KernelId::kIndexed};

const KernelSource& source_of(KernelId id);
/// The text of a file in kernels/.
std::string_view kernel_file(std::string_view name);

/// The number by which the pointwise kernel knows a function.
std::optional<int> find_pointwise_function(std::string_view name);

}  // namespace lockstep::reference::cuda
