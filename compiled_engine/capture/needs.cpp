#include "compiled_engine/capture/needs.h"

#include <algorithm>
#include <bit>

#include "compiled_engine/trace/numbering.h"
#include "reference_engine/bindings/tensor_object.h"

namespace lockstep::compiled {
namespace {

Step step_of(const Write& write) {
  switch (write.kind) {
    case Write::Kind::kSetCell:
      return Step::kCellStores;
    case Write::Kind::kAppend:
      return Step::kAppends;
    case Write::Kind::kUpdate:
      return std::ranges::any_of(write.values, &Value::is_absent) ? Step::kDeletions
                                                                  : Step::kAttributeStores;
    default:
      return Step::kContainerStores;
  }
}

}  // namespace

Step last_step_of(const Stretch& stretch) {
  Step last = stretch.region->last_step();
  for (const Write& write : stretch.journal) last = std::max(last, step_of(write));
  return stretch.subclasses.empty() ? last : std::max(last, Step::kSubclasses);
}

Circumstances::Circumstances(Run& run, const language::Frame& frame, const Tensors& inputs)
    : modes_(reference::runtime_of(run).modes) {
  for (const Value local : frame.locals) {
    if (local.is_float()) floats_.push_back(std::bit_cast<std::uint64_t>(local.as_float()));
  }
  Numbering<reference::Storage> storages;
  for (const Tensor input : inputs) {
    strides_.push_back(input.layout().strides);
    storages_.push_back(storages.add(input->storage).first);
    requires_grad_.push_back(input.requires_grad());
    has_history_.push_back(input->history.node != nullptr);
  }
}

Step Circumstances::step_of_reuse(const Circumstances& first) const {
  if (requires_grad_ != first.requires_grad_) return Step::kReuseWithOtherRequiresGrad;
  if (has_history_ != first.has_history_) return Step::kReuseWithOtherHistory;
  if (storages_ != first.storages_) return Step::kReuseWithOtherAliases;
  if (strides_ != first.strides_) return Step::kReuseWithOtherStrides;
  if (modes_ != first.modes_) return Step::kReuseInOtherModes;
  return floats_ != first.floats_ ? Step::kReuseWithOtherNumbers : Step::kReuse;
}

}  // namespace lockstep::compiled
