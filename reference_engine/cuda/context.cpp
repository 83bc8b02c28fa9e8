#include "reference_engine/cuda/context.h"

#include "reference_engine/cuda/operators.h"

namespace lockstep::reference::cuda {
namespace {

/// Uninitialised. An empty one has no allocation, which CUDA would reject.
class Buffer final : public DeviceBuffer {
 public:
  Buffer(Machine& machine, std::int64_t size)
      : machine_(machine), size_(size), address_(size > 0 ? machine.allocate(size) : 0) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() override {
    if (size_ > 0) machine_.release(address_);
  }

  [[nodiscard]] std::uint64_t address() const override { return address_; }
  [[nodiscard]] std::int64_t size() const override { return size_; }

  [[nodiscard]] std::unique_ptr<DeviceBuffer> copy(std::int64_t size,
                                                   std::int64_t kept) const override {
    auto made = std::make_unique<Buffer>(machine_, size);
    if (kept > 0) machine_.copy(made->address_, address_, kept);
    if (kept < size) machine_.zero(made->address_ + kept, size - kept);
    return made;
  }

  [[nodiscard]] Bytes download() const override {
    Bytes bytes(size_);
    if (size_ > 0) machine_.download(bytes.data(), address_, size_);
    return bytes;
  }

  void upload(const Bytes& bytes) override {
    if (!bytes.empty()) machine_.upload(address_, bytes.data(), std::ssize(bytes));
  }

 private:
  Machine& machine_;
  std::int64_t size_;
  Address address_;
};

}  // namespace

Context& Context::of(const Runtime& runtime) {
  return dynamic_cast<Context&>(*runtime.options().gpu);
}

std::unique_ptr<DeviceBuffer> Context::allocate(std::int64_t size) {
  return Buffer(machine_, 0).copy(size, 0);
}

void Context::compute(const Call& call, const Layouts& layouts, const Tensors& results) {
  run_operator(call, layouts, results);
}

kernel::Problem Context::launch(KernelId id, Grid grid, kernel::Arguments& arguments) {
  Kernel& kernel = kernels_[static_cast<std::size_t>(id)];
  if (kernel.function == nullptr) kernel = machine_.load(source_of(id));
  kernel::Problem problem = kernel::Problem::kNone;
  if (!problem_) problem_ = allocate(sizeof problem);
  arguments.problem = static_cast<long long>(problem_->address());
  launch(kernel, grid, &arguments);
  machine_.download(&problem, problem_->address(), sizeof problem);
  if (problem != kernel::Problem::kNone) problem_.reset();
  return problem;
}

void Context::launch(Kernel kernel, Grid grid, const void* parameter) {
  const auto start = std::chrono::steady_clock::now();
  machine_.launch(kernel, grid, parameter);
  usage_.launch_time += std::chrono::steady_clock::now() - start;
  ++usage_.launches;
}

}  // namespace lockstep::reference::cuda
