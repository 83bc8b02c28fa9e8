#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace lockstep::compiled {

/// Bugs planted in the compiler, to measure the suite and the fuzzer.
enum class Fault : std::uint8_t {
  kNone,
  // Capture.
  kParameterSubclassIsinstance,
  kDataclassMetadataRefused,
  // Guards on objects, and the journal.
  kEmptyHookTableUnguarded,
  kAbsentAttributeUnguarded,
  kNumberAttributeUnguarded,
  kFloatUnguarded,
  kObjectIdentityUnguarded,
  kGradModeUnguarded,
  kCellWriteLost,
  kAppendLost,
  kDeletionLost,
  kSetattrUnwrapsDTensor,
  // The lowering of subclasses.
  kSubclassMetadataUnguarded,
  kOptionalPartUnguarded,
  kPartsOutOfOrder,
  kNestedWrapperLost,
  // Tensor guards.
  kGradFnUnguarded,
  kInputAliasingUnguarded,
  kStridesUnguarded,
  kRequiresGradUnguarded,
  // Autodiff.
  kUnusedOutputGetsZeros,
  kOutputNotCut,
  kTangentLayoutAssumed,
  // Backward through subclasses, DTensors and custom Functions.
  kGradientClassAssumed,
  kGradientPlacementAssumed,
  kPendingGradientNotReduced,
  kCustomBackwardDropped,
  // Functionalization.
  kViewReadsStaleBase,
  kPartialWriteLosesRest,
  kWriteIgnoresOffset,
  kInputNotWrittenBack,
  // Passes.
  kCseIgnoresNumbers,
  kCseMergesRandom,
  kDceDropsRandom,
  kDceDropsChecks,
  kRelayoutTakenForNoOp,
  // The CPU back end.
  kFusionIgnoresLayout,
  kFusedAlphaIgnored,
  kBufferReusedWhileLive,
  // The epilogue.
  kInGraphParameterIsView,
  kEqualOutputsShareStorage,
  kMetadataWriteLost,
  kVersionNotBumped,
  kInputHistoryNotUpdated,
  kOutputViewLosesBase,
  // The lazy device.
  kSubclassSkipsFunctionalization,
  kModuleMoveReplacesParameters,
};

/// Those that are on.
class Faults {
 public:
  Faults() = default;
  Faults(Fault fault) { add(fault); }  // NOLINT(google-explicit-constructor)

  void add(Fault fault) { bits_ |= fault == Fault::kNone ? 0 : bit_of(fault); }
  [[nodiscard]] bool has(Fault fault) const { return (bits_ & bit_of(fault)) != 0; }
  [[nodiscard]] bool any() const { return bits_ != 0; }

 private:
  static std::uint64_t bit_of(Fault fault) { return std::uint64_t{1} << static_cast<int>(fault); }

  std::uint64_t bits_ = 0;
};

struct FaultInfo {
  Fault fault;
  std::string_view name;
  std::string_view stage;
  std::string_view about;
  std::string_view link;  ///< The public bug that it is modelled on.
};

std::span<const FaultInfo> all_faults();
/// Whether one is in the lazy device, so that only programs that run there can show it.
bool needs_lazy_device(Faults faults);
std::optional<Fault> fault_named(std::string_view name);

}  // namespace lockstep::compiled
