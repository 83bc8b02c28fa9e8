#include "compiled_engine/steps.h"

#include <array>

namespace lockstep::compiled {
namespace {

constexpr std::array kSteps = {
    StepInfo{Step::kNothing, "nothing", ""},
    StepInfo{Step::kCapture, "capture", "", true},
    StepInfo{Step::kAttributeStores, "journal", "attributes and keys"},
    StepInfo{Step::kContainerStores, "journal", "whole containers"},
    StepInfo{Step::kWrites, "functionalization", "writes"},
    StepInfo{Step::kAutodiff, "autodiff", "", true},
    StepInfo{Step::kSubclasses, "lowering", "", true},
    StepInfo{Step::kResultsOfSeveralParts, "lowering", "results of several parts"},
    StepInfo{Step::kBackwardGraphs, "backward", "graphs"},
    StepInfo{Step::kBackwardThroughSubclasses, "backward", "subclasses"},
    StepInfo{Step::kBackwardThroughFunctions, "backward", "custom Functions"},
    StepInfo{Step::kGradientsWithOtherStrides, "backward", "gradients with other strides"},
    StepInfo{Step::kGradientsOfOtherClasses, "backward", "gradients of another class"},
    StepInfo{Step::kGradientsWithOtherPlacements, "backward", "gradients with other placements"},
    StepInfo{Step::kNestedSubclasses, "lowering", "nested subclasses"},
    StepInfo{Step::kWritesToViews, "functionalization", "writes to views"},
    StepInfo{Step::kWritesToViewsWithGaps, "functionalization", "writes to views with gaps"},
    StepInfo{Step::kOutArguments, "functionalization", "out arguments"},
    StepInfo{Step::kCellStores, "journal", "cells"},
    StepInfo{Step::kAppends, "journal", "appends"},
    StepInfo{Step::kDeletions, "journal", "deletions"},
    StepInfo{Step::kHistoriesOfInputs, "epilogue", "histories of inputs"},
    StepInfo{Step::kLayoutsOfInputs, "epilogue", "layouts of inputs"},
    StepInfo{Step::kWrittenLeaves, "epilogue", "new leaves that are written"},
    StepInfo{Step::kNoOps, "passes", "no-ops"},
    StepInfo{Step::kCommonSubexpressions, "passes", "common subexpressions"},
    StepInfo{Step::kDeadCode, "passes", "dead code"},
    StepInfo{Step::kCommonSubexpressionsBesideDraws, "passes",
             "common subexpressions beside random draws"},
    StepInfo{Step::kDeadCodeBesideDraws, "passes", "dead code beside random draws"},
    StepInfo{Step::kFusion, "back end", "fusion"},
    StepInfo{Step::kFusionBesideViews, "back end", "fusion beside views"},
    StepInfo{Step::kWritesInPlace, "back end", "writes in place"},
    StepInfo{Step::kReuse, "guards", "objects", true},
    StepInfo{Step::kReuseWithOtherNumbers, "guards", "numbers"},
    StepInfo{Step::kReuseWithOtherStoredNumbers, "guards", "numbers in attributes"},
    StepInfo{Step::kReuseWithNewKeys, "guards", "absent attributes"},
    StepInfo{Step::kReuseWithNewItems, "guards", "empty containers"},
    StepInfo{Step::kReuseWithOtherMetadata, "guards", "metadata of subclasses"},
    StepInfo{Step::kReuseWithNewParts, "guards", "parts of subclasses"},
    StepInfo{Step::kReuseInOtherModes, "guards", "modes"},
    StepInfo{Step::kReuseWithOtherStrides, "guards", "strides"},
    StepInfo{Step::kReuseWithOtherAliases, "guards", "aliases"},
    StepInfo{Step::kReuseWithOtherRequiresGrad, "guards", "requires_grad"},
    StepInfo{Step::kReuseWithOtherHistory, "guards", "history"},
};
static_assert(kSteps.size() == static_cast<std::size_t>(Step::kAll) + 1);

}  // namespace

std::string StepInfo::name() const { return std::string(stage).append(": ").append(pass); }

std::span<const StepInfo> all_steps() { return kSteps; }

Step step_named(std::string_view name) {
  if (name.empty()) return Step::kAll;
  for (const StepInfo& info : kSteps) {
    if (info.name() == name) return info.step;
  }
  return Step::kAll;
}

}  // namespace lockstep::compiled
