#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <string>
#include <unordered_map>

namespace lockstep::reference::cuda {

/// A call of CUDA failed, or device memory ran out. It ends the run: a program cannot catch it.
class DeviceError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Address = std::uint64_t;

/// CUDA C++ that needs no header, and defines `extern "C" __global__ void NAME(const P)`.
struct KernelSource {
  std::string name;
  std::string text;
};

/// A built kernel. It is valid as long as the lease under which it was loaded.
struct Kernel {
  void* module = nullptr;
  void* function = nullptr;
};

struct Grid {
  unsigned blocks = 1;
  unsigned threads = 1;

  /// For a kernel whose threads stride over `count` pieces of work, of which there is at least one.
  static Grid covering(std::int64_t count);
};

/// `c = a * b` for each of `batches` packed matrices of doubles. As in BLAS they are column-major:
/// `a` is m by k, and `b` is k by n. No size is zero.
struct Gemm {
  int m, n, k, batches;
  Address a, b, c;
};

/// A GPU, or its emulation. Operations take effect in the order of their calls, and throw
/// DeviceError. Any thread may call them, while some thread holds a lease for it.
class Machine {
 public:
  using Lease = std::shared_lock<std::shared_mutex>;

  virtual ~Machine() = default;

  /// For one run. If the machine holds too many kernels, this waits for the other runs to end and
  /// unloads them. Throws DeviceError once the machine is lost: CUDA then needs a new process.
  [[nodiscard]] Lease lease();
  /// Builds each text once.
  Kernel load(const KernelSource& source);

  /// The card, or core::kEmulated.
  [[nodiscard]] virtual std::string description() const = 0;

  /// Uninitialised. Here and below, no size is zero.
  virtual Address allocate(std::int64_t size) = 0;
  virtual void release(Address address) noexcept = 0;
  virtual void zero(Address to, std::int64_t size) = 0;
  virtual void copy(Address to, Address from, std::int64_t size) = 0;
  virtual void upload(Address to, const void* from, std::int64_t size) = 0;
  virtual void download(void* to, Address from, std::int64_t size) = 0;

  /// These two wait for the end, so that an error is blamed on the right call.
  virtual void launch(Kernel kernel, Grid grid, const void* parameter) = 0;
  virtual void multiply(const Gemm& gemm) = 0;

 protected:
  virtual Kernel build(const KernelSource& source) = 0;
  virtual void unload(Kernel kernel) noexcept = 0;

  void mark_lost() { is_lost_ = true; }
  /// A derived class calls this from its destructor.
  void unload_all();

 private:
  struct Entry {
    std::mutex building;
    Kernel kernel;
  };

  bool needs_clearing();

  std::shared_mutex runs_;
  std::atomic<bool> is_lost_ = false;
  std::mutex cache_mutex_;
  std::unordered_map<std::string, Entry> cache_;
};

}  // namespace lockstep::reference::cuda
