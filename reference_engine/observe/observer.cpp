#include "reference_engine/observe/observer.h"

#include "language/runtime/protocols.h"
#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/dtensor/dtensor.h"
#include "reference_engine/library/wrappers.h"
#include "reference_engine/tensor/error.h"

namespace lockstep::reference {
namespace {

using language::Value;

constexpr std::int64_t kBytesPerNode = 256;
constexpr std::size_t kUsualGrowth = 8;  // in nodes, from one snapshot to the next

/// Stands for a read that raised.
Value unreadable() {
  static const Value marker =
      language::Shared::make<language::Object>(language::types().object, language::Layout::kPlain);
  return marker;
}

core::Placement observed(dtensor::Placement placement) {
  if (placement.is_shard()) return {"Shard", std::to_string(placement.dim())};
  if (placement.is_replicate()) return {"Replicate"};
  return {"Partial", std::string(dtensor::kReduceNames.at(placement.detail))};
}

bool fits_storage(Tensor tensor) {
  std::int64_t last = tensor.layout().offset;
  for (std::int64_t d = 0; d < tensor.dim(); ++d) {
    last += (tensor.sizes()[d] - 1) * tensor.strides()[d];
  }
  return (last + 1) * size_of(tensor.dtype()) <= tensor->storage->size;
}

/// Appends the elements of dimension `dim` and those after it, in row-major order.
void gather(const Layout& layout, std::size_t dim, const std::byte* from, std::string& to) {
  const std::int64_t width = size_of(layout.dtype);
  const bool is_scalar = dim == layout.sizes.size();
  if (is_scalar || (dim + 1 == layout.sizes.size() && layout.strides[dim] == 1)) {
    to.append(reinterpret_cast<const char*>(from), width * (is_scalar ? 1 : layout.sizes[dim]));
    return;
  }
  for (std::int64_t i = 0; i < layout.sizes[dim]; ++i) {
    gather(layout, dim + 1, from + i * layout.strides[dim] * width, to);
  }
}

}  // namespace

core::Snapshot Observer::snapshot() {
  held_.clear();
  for (const auto& entry : run_.heap().entries(run_.globals())) {
    const std::string& name = language::expect<language::Str>(entry.key).text();
    if (!name.starts_with('_') && name != "DEVICE" &&
        &type_of(entry.value) != &language::types().module) {
      held_.push_back({core::Slot::kVariable, name, entry.value});
    }
  }
  return walk();
}

core::Snapshot Observer::snapshot(std::vector<Held> variables) {
  held_.assign(std::make_move_iterator(variables.begin()),
               std::make_move_iterator(variables.end()));
  return walk();
}

core::Snapshot Observer::walk() {
  nodes_.clear();
  nodes_.reserve(held_ends_.size() + kUsualGrowth);
  seen_.clear();
  leaves_.clear();
  nodes_.emplace_back();
  held_ends_.assign(1, held_.size());
  // Breadth first, so that depth costs no stack.
  for (std::size_t node = 0, next = 0; node < nodes_.size(); ++node) {
    std::vector<core::Edge> edges;
    edges.reserve(held_ends_[node] - next);
    for (; next < held_ends_[node]; ++next) {
      const Value value = unwrap(held_[next].value);
      const bool is_wrapped = value.is_object() && !value.is(held_[next].value);
      const std::uint32_t child = node_for(value);
      edges.push_back({held_[next].slot, std::move(held_[next].key), child, is_wrapped});
    }
    nodes_[node].edges = std::move(edges);
  }
  const Modes& modes = runtime_of(run_).modes;
  return {.grad_enabled = modes.grad_enabled,
          .autocast_enabled = modes.autocast.has_value(),
          .nodes = std::move(nodes_)};
}

std::uint32_t Observer::node_for(Value value) {
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  if (value.is_object()) {
    if (const auto [known, is_new] = seen_.try_emplace(value.object(), index); !is_new) {
      return known->second;
    }
  }
  Reading reading = value.is(unreadable()) ? Reading{false, "unreadable", "RuntimeError"}
                                           : read_object(run_, value, held_);
  run_.charge_bytes(kBytesPerNode + std::ssize(reading.text));
  core::Node& node = nodes_.emplace_back();
  node.id = reading.has_identity ? value.object()->serial() : 0;
  node.type = std::move(reading.type);
  node.text = std::move(reading.text);
  if (value.as<TensorObject>() != nullptr) {
    node.tensor = read_tensor(value);
    if (node.tensor->requires_grad && node.tensor->is_leaf)
      leaves_.emplace_back(index, tensor_of(value));
  }
  held_ends_.push_back(held_.size());
  return index;
}

core::TensorFacts Observer::read_tensor(Value value) {
  const Tensor tensor = tensor_of(value);
  core::TensorFacts facts{
      .dtype = std::string(name_of(tensor.dtype())),
      .device = std::string(name_of(tensor.device())),
      .shape = {tensor.sizes().begin(), tensor.sizes().end()},
      .strides = std::vector<std::int64_t>(tensor.strides().begin(), tensor.strides().end()),
      .is_view = static_cast<bool>(tensor->view.base),
      .is_parameter = is_parameter(run_, value),
      .requires_grad = tensor.requires_grad()};
  if (has_type(value, dtensor::pending_class())) {
    language::unsupported("keeping an AsyncCollectiveTensor in a variable");
  }
  if (dtensor::is_dtensor(tensor)) {
    const dtensor::Spec spec = dtensor::spec_of(tensor);
    facts.mesh = spec.mesh_text();
    for (const dtensor::Placement placement : spec.placements)
      facts.placements.push_back(observed(placement));
  }
  const bool is_wrapper = tensor->python_dispatch &&
                          (!tensor->storage->has_data || tensor->storage->size == 0 ||
                           find_member(run_, type_of(value), "__tensor_flatten__").is_present());
  if (!is_wrapper) {
    facts.data = read_elements(tensor);
  }
  if (!is_wrapper && tensor.numel() > 0) {
    facts.storage = reinterpret_cast<std::uintptr_t>(tensor->storage);
    facts.byte_offset = tensor.layout().offset * size_of(tensor.dtype());
  }
  try {
    facts.has_grad_fn = grad_fn(tensor) != nullptr;
    facts.is_leaf = !facts.has_grad_fn;
  } catch (const TensorError& error) {  // A view whose base was written in another grad mode.
    if (error.kind() != ErrorKind::kRuntime) {
      rethrow_in_python(run_, error);
    }
    held_.push_back({core::Slot::kAttribute, "grad_fn", unreadable()});
    return facts;
  }
  if (tensor->grad) {
    held_.push_back({core::Slot::kAttribute, "grad", wrap(run_, tensor->grad)});
  }
  if (facts.is_leaf) {
    add_hooks(run_, "_backward_hooks", value.as<TensorObject>()->backward_hooks, held_);
  }
  return facts;
}

std::shared_ptr<const std::string> Observer::read_elements(Tensor tensor) {
  std::string bytes;
  if (tensor.numel() > 0) {
    if (!tensor->storage->has_data || !fits_storage(tensor)) {
      language::unsupported("observing a tensor without all of its data");
    }
    if (tensor.numel() > tensor.runtime().options().max_elements) {
      language::unsupported("observing a tensor over the budget of " +
                            std::to_string(tensor.runtime().options().max_elements) + " elements");
    }
    run_.charge_steps(tensor.numel() / 256);
    const std::int64_t width = size_of(tensor.dtype());
    bytes.reserve(tensor.numel() * width);
    Bytes staging;
    const std::byte* data = tensor->storage->memory.read(staging).data();
    gather(tensor.layout(), 0, data + tensor.layout().offset * width, bytes);
  }
  std::shared_ptr<const std::string>& last = last_elements_[tensor.impl()];
  if (last == nullptr || *last != bytes) {
    run_.charge_bytes(std::ssize(bytes));
    last = std::make_shared<const std::string>(std::move(bytes));
  }
  return last;
}

}  // namespace lockstep::reference
