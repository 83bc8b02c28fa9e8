#pragma once

#include <string>
#include <vector>

#include "reference_engine/dispatch/schema.h"
#include "reference_engine/tensor/error.h"

namespace lockstep::reference {

class Backward;
struct Operator;

/// An operator with its arguments, defaults filled in.
struct Call {
  Runtime& runtime;
  const Operator& op;
  const Args& args;

  const Arg& operator[](std::size_t index) const { return args[index]; }
  [[nodiscard]] Tensor self() const { return args[0].tensor(); }
  /// Argument `index` as a dimension of `self`.
  [[nodiscard]] std::int64_t dim(std::size_t index) const {
    return wrap_dim(args[index].integer(), self().dim());
  }
};

/// What an operator does to memory.
enum class Effect : std::uint8_t {
  kFresh,        ///< Returns new storage.
  kView,         ///< Returns views of `self`.
  kInPlace,      ///< Writes the elements of `self` and returns it.
  kOut,          ///< Writes its last arguments, resizing them, and returns them.
  kInPlaceView,  ///< Changes the layout or storage of `self` and returns it.
  kComposite,    ///< Calls other operators, and may return an input as it is.
};

/// What an `out=` tensor of another dtype than the result's means.
enum class OutDType : std::uint8_t { kCast, kError, kUnsupported };

/// What a derivative reads beyond the arguments that stay as they are.
enum class Saves : std::uint8_t {
  kNothing,
  kResult,
  kSelf,           ///< So the in-place form must copy `self` first.
  kSelfForOthers,  ///< The same, but only when another argument needs a gradient.
  kSelfAndResult,
};

enum class Autocast : std::uint8_t { kNone, kLowerPrecision, kFloat32 };

/// Where Python finds an operator, apart from `torch.ops.aten`.
enum Exposure : std::uint8_t {
  kHidden = 0,
  kFunction = 1,    ///< `torch.NAME`
  kMethod = 2,      ///< `Tensor.NAME`
  kFunctional = 4,  ///< `torch.nn.functional.NAME`
};

/// How a pointwise operator's dtypes follow from those of its operands.
enum class Promotion : std::uint8_t {
  kCommon,      ///< Computes in the promoted dtype.
  kIntToFloat,  ///< The same, but integers become the default float.
  kPredicate,   ///< Computes in the promoted dtype and returns bool.
  kSelect,      ///< As kCommon, but the first operand is a condition that takes no part.
};

/// The scalar function of a pointwise operator. `x` holds the numeric arguments in order.
struct Pointwise {
  using Real = double (*)(const double* x);
  using Integer = std::int64_t (*)(const std::int64_t* x);

  Promotion promotion = Promotion::kCommon;
  Real real = nullptr;        ///< Null if floats are rejected.
  Integer integer = nullptr;  ///< Null if integers are rejected.
  std::size_t operands = 0;   ///< How many leading arguments take part in promotion.
  bool takes_bool = true;
  ErrorKind rejection = ErrorKind::kNotImplemented;  ///< Raised for a rejected dtype.
  /// A number among the operands stays float32 when the tensors are half or bfloat16.
  bool keeps_number_precision = false;
  /// If set, the function to use instead: it depends on a mode argument or on the dtype.
  Pointwise (*variant)(const Call&) = nullptr;
};

/// One ATen operator. Dispatch, the Python bindings, capture and the generator all read this.
struct Operator {
  using Check = void (*)(const Call&);
  using Rule = Layout (*)(const Call&);
  using MultiRule = Layouts (*)(const Call&);
  using Kernel = Elements (*)(const Call&, const Layout& result);
  using MultiKernel = std::vector<Elements> (*)(const Call&, const Layouts& results);
  using DeviceKernel = void (*)(const Call&, Tensor result);
  using Derivative = void (*)(Backward&);
  using Body = Tensor (*)(const Call&);
  using MultiBody = Tensors (*)(const Call&);

  Schema schema;
  std::string name;  ///< The schema's full name.
  std::string_view family;
  Effect effect = Effect::kFresh;
  unsigned exposure = kFunction | kMethod;

  Check check = nullptr;
  Rule rule = nullptr;
  MultiRule multi_rule = nullptr;
  Kernel kernel = nullptr;
  MultiKernel multi_kernel = nullptr;
  /// Runs on `cuda`, for an operator that is not in the table and so has no kernel in cuda/.
  DeviceKernel device_kernel = nullptr;
  std::optional<Pointwise> pointwise;
  /// A composite's decomposition, or the whole of an in-place view that has no view form.
  Body body = nullptr;
  MultiBody multi_body = nullptr;

  Derivative derivative = nullptr;
  Saves saves = Saves::kNothing;
  bool differentiable = true;
  bool random = false;
  /// The kernel may raise: an index out of range, an integer divided by zero.
  bool checks_data = false;
  /// False for a view of a temporary, which autograd treats as a new tensor.
  bool tracks_view = true;
  /// The result does not depend on the elements of `self`, only on its layout.
  bool ignores_self_data = false;
  Autocast autocast = Autocast::kNone;
  OutDType out_dtype = OutDType::kUnsupported;

  /// The forms of one operator point at each other. Derived forms share all the functions above.
  const Operator* functional = nullptr;
  const Operator* in_place = nullptr;
  const Operator* out = nullptr;

  /// Checks the arguments and gives the layouts of the results. Reads no data unless the shape
  /// of a result depends on it.
  [[nodiscard]] Layouts infer(const Call& call) const;
  /// The elements of each result.
  [[nodiscard]] std::vector<Elements> compute(const Call& call, const Layouts& results) const;
  /// The tensors among `args` that a call writes.
  [[nodiscard]] Tensors written(const Args& args) const;
};

}  // namespace lockstep::reference
