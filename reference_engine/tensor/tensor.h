#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "reference_engine/tensor/layout.h"
#include "reference_engine/tensor/memory.h"
#include "reference_engine/tensor/scalar.h"

namespace lockstep::reference {

class Node;
class Runtime;
class TensorObject;
struct TensorImpl;
struct ViewStep;

struct Storage {
  std::int64_t size = 0;  ///< In bytes.
  /// False under a tracer and for a wrapper subclass: `memory` is then empty.
  bool has_data = true;
  bool of_wrapper = false;
  Memory memory{};
  /// In a run that widens floats, the dtype that the program asked for. Random draws have it.
  std::optional<DType> narrow_dtype;
};

/// A handle, cheap to copy and possibly null. The Runtime owns what it points to.
class Tensor {
 public:
  Tensor() = default;
  explicit Tensor(TensorImpl* impl) : impl_(impl) {}

  explicit operator bool() const { return impl_ != nullptr; }
  TensorImpl* operator->() const { return impl_; }
  [[nodiscard]] TensorImpl* impl() const { return impl_; }
  /// Identity, not values.
  bool operator==(const Tensor&) const = default;

  [[nodiscard]] Runtime& runtime() const;
  [[nodiscard]] const Layout& layout() const;
  [[nodiscard]] const Shape& sizes() const { return layout().sizes; }
  [[nodiscard]] const Shape& strides() const { return layout().strides; }
  [[nodiscard]] DType dtype() const { return layout().dtype; }
  [[nodiscard]] Device device() const;
  [[nodiscard]] std::int64_t dim() const { return layout().dim(); }
  [[nodiscard]] std::int64_t numel() const { return layout().numel(); }
  /// The size of a dimension, which may be negative. A 0-dim tensor has one of size 1.
  [[nodiscard]] std::int64_t size(std::int64_t dim) const;
  [[nodiscard]] bool requires_grad() const;

  /// These touch the data directly, without dispatch.
  [[nodiscard]] Elements read() const { return read(layout()); }
  /// Reads this tensor's storage through another layout.
  [[nodiscard]] Elements read(const Layout& layout) const;
  void write(const Elements& elements) const;

 private:
  TensorImpl* impl_ = nullptr;
};
using Tensors = std::vector<Tensor>;

/// Where a gradient goes: one of a node's incoming slots.
struct Edge {
  Node* node = nullptr;
  std::size_t slot = 0;
  bool operator==(const Edge&) const = default;
};

/// Receives a gradient, which may be null, and returns the one to use in its place.
using GradHook = std::function<Tensor(Tensor)>;

/// How a view was made. Only the history of an ordinary view may be rewritten by a later write.
enum class ViewOrigin : std::uint8_t { kOrdinary, kNoGrad, kMultiOutput, kCustomFunction };

struct ViewInfo {
  Tensor base;  ///< Null unless this is a view that autograd tracks. Never itself a view.
  ViewOrigin origin = ViewOrigin::kOrdinary;
  std::int64_t version = 0;         ///< The version at which `history` was right.
  const ViewStep* steps = nullptr;  ///< How to remake the view, kept for subclasses only.
};

struct TensorImpl {
  Runtime* runtime = nullptr;
  std::int64_t serial = 0;  ///< Order of creation.
  Storage* storage = nullptr;
  Layout layout;
  std::int64_t* version = nullptr;  ///< Shared with views and detached aliases.

  bool leaf_requires_grad = false;
  /// Stale for a view after a write: read it through `grad_fn` (autograd/history.h).
  Edge history;
  Node* accumulator = nullptr;
  Tensor grad;
  bool retains_grad = false;
  std::vector<GradHook> leaf_hooks;
  std::vector<GradHook> post_accumulate_hooks;  ///< Called with the leaf itself.
  ViewInfo view;
  bool was_referenced = false;    ///< By a view or a node, which may have died since.
  bool was_held_as_grad = false;  ///< It, or a view of it, has been some tensor's `grad`.

  TensorObject* object = nullptr;  ///< The Python object, once there is one.
  bool python_dispatch = false;    ///< Its class defines `__torch_dispatch__`.
};

inline Runtime& Tensor::runtime() const { return *impl_->runtime; }
inline Device Tensor::device() const { return impl_->storage->memory.device(); }
inline const Layout& Tensor::layout() const { return impl_->layout; }

}  // namespace lockstep::reference
