#include "compiled_engine/faults/faults.h"

#include <array>

namespace lockstep::compiled {
namespace {

constexpr std::array kFaults = {
    FaultInfo{Fault::kParameterSubclassIsinstance, "parameter-subclass-isinstance", "capture",
              "A tensor subclass that was made a Parameter is not taken for one.",
              "https://github.com/pytorch/pytorch/pull/126960"},
    FaultInfo{Fault::kDataclassMetadataRefused, "dataclass-metadata-refused", "capture",
              "A subclass cannot be built in the graph with a dataclass as metadata.",
              "https://github.com/pytorch/pytorch/issues/133858"},
    FaultInfo{Fault::kGradFnUnguarded, "grad-fn-unguarded", "guards",
              "A leaf and a tensor with a grad_fn share a graph.",
              "https://github.com/pytorch/pytorch/pull/126960"},
    FaultInfo{Fault::kInputAliasingUnguarded, "input-aliasing-unguarded", "guards",
              "A graph for separate inputs is used for inputs that share memory.",
              "https://github.com/pytorch/pytorch/issues/139789"},
    FaultInfo{Fault::kStridesUnguarded, "strides-unguarded", "guards",
              "A graph is used for an input with other strides.",
              "https://github.com/pytorch/pytorch/issues/133512"},
    FaultInfo{Fault::kRequiresGradUnguarded, "requires-grad-unguarded", "guards",
              "A graph is used after a leaf was frozen or unfrozen.",
              "https://github.com/pytorch/pytorch/issues/139476"},
    FaultInfo{Fault::kUnusedOutputGetsZeros, "unused-output-gets-zeros", "autodiff",
              "A leaf that only feeds an unused output gets zeros instead of None.",
              "https://github.com/pytorch/pytorch/issues/131794"},
    FaultInfo{Fault::kOutputNotCut, "output-not-cut", "autodiff",
              "A gradient from one output does not pass through another.",
              "https://github.com/pytorch/pytorch/issues/132929"},
    FaultInfo{Fault::kTangentLayoutAssumed, "tangent-layout-assumed", "autodiff",
              "An incoming gradient is read as if it were contiguous.",
              "https://github.com/pytorch/pytorch/issues/124397"},
    FaultInfo{Fault::kViewReadsStaleBase, "view-reads-stale-base", "functionalization",
              "A view at an offset does not see a write to its storage.",
              "https://github.com/pytorch/pytorch/issues/198095"},
    FaultInfo{Fault::kPartialWriteLosesRest, "partial-write-loses-rest", "functionalization",
              "A write through a view with gaps clears the gaps.",
              "https://github.com/pytorch/pytorch/issues/198102"},
    FaultInfo{Fault::kWriteIgnoresOffset, "write-ignores-offset", "functionalization",
              "A write through a view lands at the start of the storage.",
              "https://github.com/pytorch/pytorch/issues/104505"},
    FaultInfo{Fault::kInputNotWrittenBack, "input-not-written-back", "functionalization",
              "An input that is passed as out= keeps its old elements.",
              "https://github.com/pytorch/pytorch/issues/108022"},
    FaultInfo{Fault::kCseIgnoresNumbers, "cse-ignores-numbers", "passes",
              "Calls that differ only in a number are merged.",
              "https://github.com/pytorch/pytorch/issues/197889"},
    FaultInfo{Fault::kCseMergesRandom, "cse-merges-random", "passes",
              "A random result is reused in place of a second draw.",
              "https://github.com/pytorch/pytorch/issues/197085"},
    FaultInfo{Fault::kDceDropsRandom, "dce-drops-random", "passes",
              "An unused draw is dropped, so later draws differ.",
              "https://github.com/pytorch/pytorch/pull/157981"},
    FaultInfo{Fault::kDceDropsChecks, "dce-drops-checks", "passes",
              "An unused operator is dropped with its error for a bad index or divisor.",
              "https://github.com/pytorch/pytorch/issues/183769"},
    FaultInfo{Fault::kRelayoutTakenForNoOp, "relayout-taken-for-no-op", "passes",
              "A copy into another memory order is removed.",
              "https://github.com/pytorch/pytorch/issues/198364"},
    FaultInfo{Fault::kFusionIgnoresLayout, "fusion-ignores-layout", "back end",
              "A loop reads a view of its own result in the order of the result.",
              "https://github.com/csarofeen/pytorch/issues/1630"},
    FaultInfo{Fault::kFusedAlphaIgnored, "fused-alpha-ignored", "back end",
              "A fused add or sub drops alpha.",
              "https://github.com/pytorch/pytorch/issues/195442"},
    FaultInfo{Fault::kBufferReusedWhileLive, "buffer-reused-while-live", "back end",
              "A write reuses a buffer whose old value is still needed.",
              "https://github.com/pytorch/pytorch/pull/198096"},
    FaultInfo{Fault::kInGraphParameterIsView, "in-graph-parameter-is-view", "epilogue",
              "A Parameter made and written in the graph comes out with a grad_fn.",
              "https://github.com/pytorch/pytorch/pull/126960"},
    FaultInfo{Fault::kEqualOutputsShareStorage, "equal-outputs-share-storage", "epilogue",
              "Two equal results come out in one storage.",
              "https://github.com/pytorch/pytorch/pull/134726"},
    FaultInfo{Fault::kMetadataWriteLost, "metadata-write-lost", "epilogue",
              "A change to the shape or strides of an input is lost.",
              "https://github.com/pytorch/pytorch/issues/143889"},
    FaultInfo{Fault::kVersionNotBumped, "version-not-bumped", "epilogue",
              "A write leaves the version of its tensor as it was.",
              "https://github.com/pytorch/pytorch/issues/135441"},
    FaultInfo{Fault::kInputHistoryNotUpdated, "input-history-not-updated", "epilogue",
              "An input that was written keeps its old autograd history.",
              "https://github.com/pytorch/pytorch/issues/185497"},
    FaultInfo{Fault::kOutputViewLosesBase, "output-view-loses-base", "epilogue",
              "An output shares memory with its base, and autograd does not know.",
              "https://github.com/pytorch/pytorch/issues/173926"},
};

}  // namespace

std::span<const FaultInfo> all_faults() { return kFaults; }

std::optional<Fault> fault_named(std::string_view name) {
  for (const FaultInfo& info : kFaults) {
    if (info.name == name) return info.fault;
  }
  return std::nullopt;
}

}  // namespace lockstep::compiled
