#include "reference_engine/tensor/tensor.h"

#include <algorithm>

#include "reference_engine/dispatch/runtime.h"
#include "reference_engine/tensor/access.h"
#include "reference_engine/tensor/error.h"

namespace lockstep::reference {

Memory& memory_of(Tensor tensor, const Layout& layout) {
  Storage& storage = *tensor->storage;
  if (!storage.has_data) {
    if (tensor.runtime().tracer != nullptr) {
      fail(ErrorKind::kNotTraceable, "the result depends on a tensor's data");
    }
    refuse("touching the data of a wrapper subclass, which has none");
  }
  if (layout.extent() * size_of(layout.dtype) > storage.size) {
    refuse("a tensor that reaches past the end of its storage");
  }
  tensor.runtime().charge_work(layout.numel());
  return storage.memory;
}

std::int64_t Tensor::size(std::int64_t dim) const {
  const std::int64_t index = wrap_dim(dim, this->dim());
  return sizes().empty() ? 1 : sizes()[index];
}

bool Tensor::requires_grad() const {
  const Tensor base = impl_->view.base;
  return impl_->leaf_requires_grad || impl_->history.node != nullptr ||
         (base && base.requires_grad());
}

Elements Tensor::read(const Layout& layout) const {
  Bytes staging;
  const std::byte* data = memory_of(*this, layout).read(staging).data();
  const std::int64_t width = size_of(layout.dtype);
  Elements elements;
  elements.reserve(layout.numel());
  for (const std::int64_t position : layout.positions()) {
    elements.push_back(Scalar::load(data + (position * width), layout.dtype));
  }
  return elements;
}

void Tensor::write(const Elements& elements) const {
  Memory& memory = memory_of(*this, layout());
  if (device() != Device::kCpu) {  // The whole storage is copied, however little is written.
    runtime().charge_work(
        std::min(impl_->storage->size / size_of(dtype()), runtime().options().max_elements));
  }
  const bool is_staged = device() == Device::kCuda;
  Bytes staging = is_staged ? memory.buffer().download() : Bytes();
  std::byte* data = (is_staged ? staging : memory.edit()).data();
  const std::int64_t width = size_of(dtype());
  auto element = elements.begin();
  for (const std::int64_t position : layout().positions()) {
    (element++)->store(data + (position * width), dtype());
  }
  if (is_staged) memory.buffer().upload(staging);
}

}  // namespace lockstep::reference
