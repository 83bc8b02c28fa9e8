#pragma once

#include <map>
#include <vector>

#include "reference_engine/cuda/machine.h"

namespace lockstep::reference::cuda {

/// Runs the kernels' own source on the host, built by `$CXX` or `c++` behind kernels/host_shim.cu.
/// Matrix products are a plain loop. It shows nothing about races, speed or CUDA's libraries.
class Emulator : public Machine {
 public:
  explicit Emulator(std::int64_t capacity = std::int64_t{1} << 33) : free_(capacity) {}
  ~Emulator() override { unload_all(); }

  [[nodiscard]] std::string description() const override;

  Address allocate(std::int64_t size) override;
  void release(Address address) noexcept override;
  void zero(Address to, std::int64_t size) override;
  void copy(Address to, Address from, std::int64_t size) override;
  void upload(Address to, const void* from, std::int64_t size) override;
  void download(void* to, Address from, std::int64_t size) override;
  void launch(Kernel kernel, Grid grid, const void* parameter) override;
  void multiply(const Gemm& gemm) override;

 protected:
  Kernel build(const KernelSource& source) override;
  void unload(Kernel kernel) noexcept final;

 private:
  /// Throws unless all the bytes lie in one allocation.
  void* checked(Address address, std::int64_t size);

  std::mutex mutex_;
  std::map<Address, std::vector<char>> allocations_;
  std::int64_t free_;
};

}  // namespace lockstep::reference::cuda
