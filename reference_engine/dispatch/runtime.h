#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "reference_engine/dispatch/operator.h"
#include "reference_engine/tensor/generator.h"

namespace lockstep::reference {

/// The `__torch_dispatch__` layer, which the Python bindings provide.
class PythonDispatch {
 public:
  virtual ~PythonDispatch() = default;
  /// Whether a dispatch mode wants every call, with or without a subclass among its arguments.
  [[nodiscard]] virtual bool has_mode() const = 0;
  virtual Tensors dispatch(const Operator& op, const Args& args) = 0;
};

/// Stands in for the kernels while a function is captured. Every layer above them runs as usual,
/// on tensors without data, so a tracer sees plain tensors and no composite operators.
class Tracer {
 public:
  virtual ~Tracer() = default;
  /// The tensor that takes the place of `tensor` in the trace; itself if it was made there.
  virtual Tensor stand_in(Tensor tensor) = 0;
  /// Announces a read or a write of a stand-in's `grad`.
  virtual void use_grad(Tensor tensor) = 0;
  /// `tensor` is new and starts with these elements.
  virtual void constant(Tensor tensor, const Elements& elements) = 0;
  /// `results` have their layouts and storages, and no elements.
  virtual void record(const Operator& op, const Args& args, const Tensors& results) = 0;
};

/// The memory and the kernels of the device `cuda`.
class Accelerator {
 public:
  virtual ~Accelerator() = default;
  /// Zeroed.
  virtual std::unique_ptr<DeviceBuffer> allocate(std::int64_t size) = 0;
  /// Fills `results`, which the operator's rule would lay out as `layouts`. Refuses a call that it
  /// has no kernel for.
  virtual void compute(const Call& call, const Layouts& layouts, const Tensors& results) = 0;
};

/// Bugs of PyTorch's functional devices, which a planted fault brings back on the lazy one.
struct LazyDeviceBugs {
  bool views_from_subclasses_fail = false;
  bool moves_replace_parameters = false;
};

/// PyTorch's thread-local state.
struct Modes {
  bool grad_enabled = true;
  /// Set inside `__torch_dispatch__`, where neither history nor views nor versions are tracked.
  bool below_autograd = false;
  bool torch_function = true;     ///< Whether subclasses may override Python functions.
  std::optional<DType> autocast;  ///< Of tensors on the CPU.
  DType default_dtype = DType::kFloat32;
  bool operator==(const Modes&) const = default;
};

/// Sets a variable until the end of the scope.
template <typename T>
class ScopedValue {
 public:
  ScopedValue(T& variable, T value)
      : variable_(variable), previous_(std::exchange(variable, std::move(value))) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = std::move(previous_); }

 private:
  T& variable_;
  T previous_;
};

/// One step from a view's base to the view.
struct ViewStep {
  const ViewStep* previous;
  const Operator* op;
  Args args;  ///< The first is replaced on replay.
  std::size_t result;
};

struct RuntimeOptions {
  std::uint64_t seed = 0;
  /// Programs get float64 for every float, with the draws that float32 would have had.
  bool widen_floats = false;
  Device device = Device::kCpu;  ///< What `DEVICE` names.
  Accelerator* gpu = nullptr;    ///< Without one, `cuda` is refused. It outlives the Runtime.
  std::int64_t max_elements = std::int64_t{1} << 23;  ///< Of one tensor that is read or written.
  std::int64_t max_bytes = std::int64_t{1} << 29;     ///< Of all tensors that a run ever makes.
  std::int64_t max_work = std::int64_t{1} << 28;      ///< Elements read, written or multiplied.
};

/// Owns every tensor, storage and autograd node of one run, and dispatches its operators.
class Runtime {
 public:
  explicit Runtime(const RuntimeOptions& options = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  /// Runs `op` through autocast, autograd, `__torch_dispatch__` and the kernel (or the tracer).
  /// Trailing arguments may be left to their defaults.
  Tensors call(const Operator& op, Args args);
  /// The same for an operator with one result, by its full name.
  Tensor call(std::string_view name, Args args);

  /// Empty, and able to grow.
  [[nodiscard]] Memory new_memory(Device device) const;
  Storage* new_storage(std::int64_t size, bool has_data, Device device);
  Storage* new_storage(std::int64_t size, Memory contents);
  void grow_storage(Storage& storage, std::int64_t size);
  /// A tensor over existing storage, with no history and a version counter of its own.
  Tensor new_tensor(Storage* storage, Layout layout);
  /// A tensor with new, zeroed storage.
  Tensor allocate(Layout layout, Device device);
  Tensor from_elements(Shape sizes, DType dtype, const Elements& elements,
                       Device device = Device::kCpu);
  const ViewStep* keep(ViewStep step);

  template <typename T, typename... Arguments>
  T* new_node(Arguments&&... arguments) {
    auto node = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    T* pointer = node.get();
    adopt(std::move(node));
    return pointer;
  }

  /// Counts against the budget, before `elements` are touched.
  void charge_work(std::int64_t elements);
  [[nodiscard]] const RuntimeOptions& options() const { return options_; }
  /// The sequence number of the next node.
  [[nodiscard]] std::int64_t next_sequence() const { return std::ssize(nodes_); }
  /// The serial number of the next tensor.
  [[nodiscard]] std::int64_t next_serial() const { return std::ssize(tensors_); }

  Modes modes;
  Generator generator;
  PythonDispatch* python = nullptr;
  Tracer* tracer = nullptr;
  LazyDeviceBugs lazy_bugs;

 private:
  void adopt(std::unique_ptr<Node> node);
  void charge_bytes(std::int64_t bytes);

  RuntimeOptions options_;
  std::int64_t bytes_ = 0;
  std::int64_t work_ = 0;
  std::vector<std::unique_ptr<TensorImpl>> tensors_;
  std::deque<Storage> storages_;
  std::deque<std::int64_t> versions_;
  std::vector<std::unique_ptr<ViewStep>> view_steps_;
  std::vector<std::unique_ptr<Node>> nodes_;
};

}  // namespace lockstep::reference
