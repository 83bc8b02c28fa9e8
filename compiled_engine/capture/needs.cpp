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

Step step_of_change(const Guard& read, const Sightings& sightings) {
  const auto was = [&](auto is) { return std::ranges::any_of(read.seen, is); };
  if (sightings.wrappers.contains(read.source))
    return was(&Value::is_none) ? Step::kReuseWithNewParts : Step::kReuseWithOtherMetadata;
  if (read.seen.empty()) return Step::kReuseWithNewItems;
  if (read.kind != Guard::Kind::kEntry) return Step::kReuse;
  if (was(&Value::is_absent)) return Step::kReuseWithNewKeys;
  return was(&Value::is_number) ? Step::kReuseWithOtherStoredNumbers : Step::kReuse;
}

}  // namespace

Step step_of_reads(Run& run, Stretch& stretch, const language::Frame& frame) {
  Binding binding(run, stretch.sightings, Fault::kNone);
  if (!binding.match(stretch.entry.locals, frame.locals) ||
      !binding.match(stretch.entry.stack, frame.stack))
    return Step::kReuse;
  for (const Guard& read : stretch.guards) {
    if (!binding.check(read)) return step_of_change(read, stretch.sightings);
  }
  return Step::kReuse;
}

bool has_steps_for(const Stretch& stretch, const CompileOptions& options) {
  if (options.does(Step::kAll)) return true;
  Step last = stretch.region->last_step();
  for (const Write& write : stretch.journal) last = std::max(last, step_of(write));
  for (const Lowered& outer : stretch.subclasses) {
    const bool is_nested = std::ranges::any_of(outer.parts, [](const Lowered::Part& part) {
      return reference::tensor_of(part.tensor)->python_dispatch;
    });
    const bool is_result = stretch.outputs.contains(outer.wrapper);
    last = std::max(
        {last, is_nested ? Step::kNestedSubclasses : Step::kSubclasses,
         is_result && outer.parts.size() > 1 ? Step::kResultsOfSeveralParts : Step::kSubclasses});
  }
  return options.does(last);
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
