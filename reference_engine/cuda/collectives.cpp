#include "reference_engine/cuda/collectives.h"

#include "reference_engine/cuda/launcher.h"

namespace lockstep::reference::cuda {
namespace {

Operand elements_of(const SharedPart& part, const Layout& like) {
  return Operand::in(*part, contiguous_layout(like.sizes, like.dtype));
}

}  // namespace

SharedPart share(Tensor tensor) {
  Launcher launcher(tensor.runtime());
  const Operand source = launcher.operand(tensor);
  SharedPart part =
      Context::of(tensor.runtime()).allocate(tensor.numel() * size_of(tensor.dtype()));
  launcher.copy(elements_of(part, tensor.layout()), source);
  return part;
}

void concatenate_parts(const std::vector<SharedPart>& parts, const Layout& like, Tensor result) {
  Launcher launcher(result.runtime());
  const Operand whole = launcher.operand(result);
  Layout place = contiguous_layout(like.sizes, like.dtype);
  for (const SharedPart& part : parts) {
    launcher.copy(whole.viewed(place), elements_of(part, like));
    place.offset += place.numel();
  }
}

void reduce_parts(const std::vector<SharedPart>& parts, const Layout& like,
                  std::string_view reduction, Tensor result) {
  Launcher launcher(result.runtime());
  const bool adds = reduction == "sum" || reduction == "avg";
  const std::string step = adds ? "add" : fmt::format("all_reduce {}", reduction);
  const Operand total = launcher.accumulator(like.sizes, like.dtype);
  launcher.copy(total, elements_of(parts.front(), like));
  for (std::size_t i = 1; i < parts.size(); ++i) {
    launcher.map(step, total, {total, elements_of(parts[i], like), Operand::constant(1)});
  }
  if (reduction == "avg") {
    launcher.map("div", total, {total, Operand::constant(std::ssize(parts))});
  }
  launcher.copy(launcher.operand(result), total);
}

}  // namespace lockstep::reference::cuda
