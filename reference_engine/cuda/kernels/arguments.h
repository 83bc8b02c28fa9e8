#pragma once

// What the host passes to the reference's kernels. Both sides compile this file, and NVRTC has no
// standard headers, so it includes nothing.
namespace lockstep::reference::cuda::kernel {

constexpr int kMostDims = 16;
constexpr int kMostOperands = 10;

/// DType, in the same order.
enum class Type : int {
  kBool,
  kUInt8,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
};

enum class Source : int {
  kMemory,
  kConstant,
  kPosition,  ///< The value is the offset that the strides give, as in `arange`.
};

/// What a kernel found wrong with its data. Of several, the last in this list is reported.
enum class Problem : int {
  kNone,
  kUndefinedCast,
  kUnordered,
  kTies,
  kTwoValues,
  kZeroDivision,
  kIndexOutOfRange,
};

/// The functions of each kernel. Those of `pointwise` are numbered by their table, after the copy.
constexpr int kCopy = 0;
enum class Fold : int {
  kSum,
  kMean,
  kProduct,
  kDot,
  kCount,
  kAll,
  kAny,
  kMax,
  kMin,
  kArgMax,
  kArgMin,
  kVariance,
  kDeviation,
  kLogSumExp,
  kNorm1,
  kNorm2,
};
enum class Scan : int {
  kSum,
  kProduct,
  kSoftmax,
  kLogSoftmax,
  kSoftmaxBackward,
  kLogSoftmaxBackward,
  kLayerNorm,
  kNonzero
};
enum class Order : int { kAscending, kDescending };
enum class Access : int { kRead, kWrite, kAdd, kVerify };

struct Operand {
  long long word;  ///< The address of the first element, or the bits of a constant.
  long long strides[kMostDims];
  Source source;
  Type type;
  Type cast;  ///< What a value is rounded to when it is read.
  /// Of an index: it lies in [lowest, limit), and each unit moves `step` elements.
  long long lowest, limit, step;
};

/// A kernel runs over `count` lanes, which the first `lane_start` dimensions number. Each lane has
/// `length` elements, over the other dimensions.
struct Arguments {
  long long count, length;
  long long sizes[kMostDims];
  int lane_start, rank;
  int function, operand_count;
  long long problem;  ///< The address of an int.
  Operand operands[kMostOperands];
};

static_assert(sizeof(Arguments) <= 4096, "CUDA's limit for the parameters of a kernel");

}  // namespace lockstep::reference::cuda::kernel
