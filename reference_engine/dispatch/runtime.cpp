#include "reference_engine/dispatch/runtime.h"

#include "reference_engine/autograd/node.h"

namespace lockstep::reference {

Runtime::Runtime(const RuntimeOptions& options) : generator(options.seed), options_(options) {}

Runtime::~Runtime() = default;

Memory Runtime::new_memory(Device device) const {
  return device == Device::kCuda ? Memory(options_.gpu->allocate(0)) : Memory(device);
}

Storage* Runtime::new_storage(std::int64_t size, bool has_data, Device device) {
  if (device == Device::kCuda && options_.gpu == nullptr) {
    refuse("the device cuda, in a run without `--device cuda`");
  }
  Storage& storage = storages_.emplace_back();
  if (device != Device::kCpu) storage.memory = has_data ? new_memory(device) : Memory(device);
  storage.has_data = has_data;
  grow_storage(storage, size);
  return &storage;
}

Storage* Runtime::new_storage(std::int64_t size, Memory contents) {
  charge_bytes(size);
  return &storages_.emplace_back(Storage{.size = size, .memory = std::move(contents)});
}

void Runtime::grow_storage(Storage& storage, std::int64_t size) {
  if (size <= storage.size) return;
  if (storage.has_data) {
    charge_bytes(size - storage.size);
    storage.memory.resize(size);
  }
  storage.size = size;
}

Tensor Runtime::new_tensor(Storage* storage, Layout layout) {
  charge_bytes(sizeof(TensorImpl));
  auto impl = std::make_unique<TensorImpl>();
  impl->runtime = this;
  impl->serial = next_serial();
  impl->storage = storage;
  impl->layout = std::move(layout);
  impl->version = &versions_.emplace_back(0);
  return Tensor(tensors_.emplace_back(std::move(impl)).get());
}

Tensor Runtime::allocate(Layout layout, Device device) {
  std::optional<DType> narrow_dtype;
  if (options_.widen_floats && is_floating(layout.dtype)) {
    narrow_dtype = std::exchange(layout.dtype, DType::kFloat64);
  }
  Storage* storage =
      new_storage(layout.extent() * size_of(layout.dtype), tracer == nullptr, device);
  storage->narrow_dtype = narrow_dtype;
  return new_tensor(storage, std::move(layout));
}

Tensor Runtime::from_elements(Shape sizes, DType dtype, const Elements& elements, Device device) {
  const Tensor tensor = allocate(contiguous_layout(std::move(sizes), dtype), device);
  if (tracer != nullptr) {
    tracer->constant(tensor, elements);
  } else {
    tensor.write(elements);
  }
  return tensor;
}

const ViewStep* Runtime::keep(ViewStep step) {
  return view_steps_.emplace_back(std::make_unique<ViewStep>(std::move(step))).get();
}

void Runtime::adopt(std::unique_ptr<Node> node) {
  node->sequence = std::ssize(nodes_);
  nodes_.push_back(std::move(node));
}

void Runtime::charge_work(std::int64_t elements) {
  if (elements > options_.max_elements) {
    fail(ErrorKind::kBudget, "a tensor of {} elements is over the budget of {}", elements,
         options_.max_elements);
  }
  work_ += elements;
  if (work_ > options_.max_work) {
    fail(ErrorKind::kBudget, "tensor operators went over the budget of {} elements in all",
         options_.max_work);
  }
}

void Runtime::charge_bytes(std::int64_t bytes) {
  if (bytes > options_.max_bytes - bytes_) {
    fail(ErrorKind::kBudget, "tensors went over the budget of {} bytes", options_.max_bytes);
  }
  bytes_ += bytes;
}

}  // namespace lockstep::reference
