#pragma once

// What the compiler can do, in the order in which it is switched on to find a cause: a difference
// belongs to the first step at which it shows. Code that needs a later step runs eagerly, so the
// steps that most programs need come first.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace lockstep::compiled {

enum class Step : std::uint8_t {
  kNothing,
  kCapture,
  kAttributeStores,
  kContainerStores,
  kWrites,
  kAutodiff,
  kSubclasses,
  kResultsOfSeveralParts,
  kBackwardGraphs,
  kBackwardThroughSubclasses,
  kBackwardThroughFunctions,
  kGradientsWithOtherStrides,
  kGradientsOfOtherClasses,
  kGradientsWithOtherPlacements,
  kNestedSubclasses,
  kWritesToViews,
  kWritesToViewsWithGaps,
  kOutArguments,
  kCellStores,
  kAppends,
  kDeletions,
  kHistoriesOfInputs,
  kLayoutsOfInputs,
  kWrittenLeaves,
  kNoOps,
  kCommonSubexpressions,
  kDeadCode,
  kCommonSubexpressionsBesideDraws,
  kDeadCodeBesideDraws,
  kFusion,
  kFusionBesideViews,
  kWritesInPlace,
  // A stretch is used again, though this has changed since its capture.
  kReuse,  ///< None of the following.
  kReuseWithOtherNumbers,
  kReuseWithOtherStoredNumbers,
  kReuseWithNewKeys,
  kReuseWithNewItems,
  kReuseWithOtherMetadata,
  kReuseWithNewParts,
  kReuseInOtherModes,
  kReuseWithOtherStrides,
  kReuseWithOtherAliases,
  kReuseWithOtherRequiresGrad,
  kReuseWithOtherHistory,
  kAll = kReuseWithOtherHistory,
};

struct StepInfo {
  Step step;
  std::string_view stage;
  std::string_view pass;
  bool is_broad = false;  ///< It does many things, so it may well hold several faults.

  /// For core::Request::stage.
  [[nodiscard]] std::string name() const;
};

std::span<const StepInfo> all_steps();
/// Step::kAll for any other name.
Step step_named(std::string_view name);

}  // namespace lockstep::compiled
