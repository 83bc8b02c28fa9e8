#include "reference_engine/cuda/walk.h"

namespace lockstep::reference::cuda {
namespace {

std::int64_t broadcast_stride(const Layout& layout, std::int64_t from_end) {
  const std::int64_t dim = layout.dim() - from_end;
  return dim < 0 || layout.sizes[dim] == 1 ? 0 : layout.strides[dim];
}

}  // namespace

Walk::Walk(const Shape& domain, const std::vector<bool>& in_lane, const Layouts& operands)
    : strides(operands.size()) {
  for (const bool of_lane : {false, true}) {
    lane_start = sizes.size();
    for (std::int64_t d = 0; d < std::ssize(domain); ++d) {
      if (domain[d] == 1 || (!in_lane.empty() && in_lane[d]) != of_lane) continue;
      (of_lane ? length : count) *= domain[d];
      const auto stride = [&](std::size_t i) {
        return broadcast_stride(operands[i], std::ssize(domain) - d);
      };
      bool merges = sizes.size() > lane_start;
      for (std::size_t i = 0; i < operands.size(); ++i) {
        merges = merges && strides[i].back() == stride(i) * domain[d];
      }
      if (!merges) sizes.push_back(1);
      sizes.back() *= domain[d];
      for (std::size_t i = 0; i < operands.size(); ++i) {
        strides[i].resize(sizes.size());
        strides[i].back() = stride(i);
      }
    }
  }
}

}  // namespace lockstep::reference::cuda
