#include "reference_engine/cuda/gpu.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <utility>

#include "reference_engine/cuda/nvrtc.h"

namespace lockstep::reference::cuda {
namespace {

template <typename Functions>
Functions load_library(const std::vector<std::string>& files, std::string_view what) {
  try {
    return Functions{api::Library(files)};
  } catch (const DeviceError& error) {
    throw DeviceError(fmt::format("{} cannot be loaded: {}", what, error.what()));
  }
}

/// All work goes to the default stream, which orders it across threads.
class Gpu final : public Machine {
 public:
  Gpu()
      : driver_(load_library<api::Driver>({"libcuda.so.1"}, "NVIDIA's driver")),
        release_(start_driver()),
        // The driver cannot load code from a toolkit that is newer than itself.
        nvrtc_(load_library<api::Nvrtc>(api::toolkit_files("nvrtc", release_), "NVRTC")),
        blas_(load_library<api::Blas>(api::toolkit_files("cublas", release_), "cuBLAS")) {
    load_builtins(nvrtc_);
    std::array<char, 256> name{};
    int major = 0;
    int minor = 0;
    check(driver_.cuDeviceGetName, name.data(), static_cast<int>(name.size() - 1), device_);
    check(driver_.cuDeviceGetAttribute, &major, api::kCapabilityMajor, device_);
    check(driver_.cuDeviceGetAttribute, &minor, api::kCapabilityMinor, device_);
    architecture_ = (major * 10) + minor;
    description_ = fmt::format("{} (sm_{})", name.data(), architecture_);
    check(driver_.cuDevicePrimaryCtxRetain, &context_, device_);
  }

  ~Gpu() override {
    unload_all();
    close_blas();
    if (context_ != nullptr) clean_up(driver_.cuDevicePrimaryCtxRelease_v2, device_);
  }

  [[nodiscard]] std::string description() const override { return description_; }

  Address allocate(std::int64_t size) override {
    api::Pointer pointer = 0;
    in_context(driver_.cuMemAlloc_v2, &pointer, size);
    return pointer;
  }
  void release(Address address) noexcept override { clean_up(driver_.cuMemFree_v2, address); }

  void zero(Address to, std::int64_t size) override {
    in_context(driver_.cuMemsetD8_v2, to, 0, size);
  }
  void copy(Address to, Address from, std::int64_t size) override {
    in_context(driver_.cuMemcpyDtoD_v2, to, from, size);
  }
  void upload(Address to, const void* from, std::int64_t size) override {
    in_context(driver_.cuMemcpyHtoD_v2, to, from, size);
  }
  void download(void* to, Address from, std::int64_t size) override {
    in_context(driver_.cuMemcpyDtoH_v2, to, from, size);
  }

  void launch(Kernel kernel, Grid grid, const void* parameter) override {
    std::array parameters = {const_cast<void*>(parameter)};
    in_context(driver_.cuLaunchKernel, kernel.function, grid.blocks, 1, 1, grid.threads, 1, 1, 0,
               nullptr, parameters.data(), nullptr);
    in_context(driver_.cuStreamSynchronize, nullptr);
  }

  void multiply(const Gemm& gemm) override {
    const std::lock_guard lock(blas_mutex_);
    if (blas_handle_ == nullptr) {
      api::Handle handle = nullptr;
      in_blas(blas_.cublasCreate_v2, &handle);
      blas_handle_ = handle;
    }
    // No TF32, and no emulation of doubles, whatever the environment asks for.
    in_blas(blas_.cublasSetMathMode, blas_handle_, api::kPedanticMath);
    const double one = 1;
    const double none = 0;
    const auto [m, n, k, batches, a, b, c] = gemm;
    in_blas(blas_.cublasDgemmStridedBatched, blas_handle_, api::kNotTransposed, api::kNotTransposed,
            m, n, k, &one, std::bit_cast<const double*>(a), m, 1LL * m * k,
            std::bit_cast<const double*>(b), k, 1LL * k * n, &none, std::bit_cast<double*>(c), m,
            1LL * m * n, batches);
    in_context(driver_.cuStreamSynchronize, nullptr);
  }

 private:
  Kernel build(const KernelSource& source) override {
    const std::string cubin = compile_to_cubin(nvrtc_, source, architecture_);
    Kernel kernel;
    in_context(driver_.cuModuleLoadData, &kernel.module, cubin.data());
    try {
      in_context(driver_.cuModuleGetFunction, &kernel.function, kernel.module, source.name.c_str());
    } catch (const DeviceError&) {
      unload(kernel);
      throw;
    }
    return kernel;
  }

  void unload(Kernel kernel) noexcept override { clean_up(driver_.cuModuleUnload, kernel.module); }

  /// Returns the major release of CUDA that the driver supports.
  int start_driver() {
    int version = 0;
    check(driver_.cuInit, 0);
    check(driver_.cuDeviceGet, &device_, 0);
    check(driver_.cuDriverGetVersion, &version);
    return version / 1000;
  }

  void close_blas() noexcept {
    if (blas_handle_ == nullptr) return;
    clean_up(blas_.cublasDestroy_v2, std::exchange(blas_handle_, nullptr));
  }

  template <typename Function, typename... Arguments>
  void check(const Function& function, Arguments... arguments) {
    const api::Status status = function.call(arguments...);
    if (status == 0) return;
    const char* name = nullptr;
    if (driver_.cuGetErrorName.call(status, &name) != 0) name = "an unknown error";
    fail(fmt::format("{} gave {}", function.name, name), status == api::kDriverOutOfMemory);
  }

  /// Each thread has a current context of its own, and jobs and ranks are threads.
  template <typename Function, typename... Arguments>
  void in_context(const Function& function, Arguments... arguments) {
    check(driver_.cuCtxSetCurrent, context_);
    check(function, arguments...);
  }

  template <typename Function, typename... Arguments>
  void in_blas(const Function& function, Arguments... arguments) {
    check(driver_.cuCtxSetCurrent, context_);
    const api::Status status = function.call(arguments...);
    if (status == 0) return;
    fail(fmt::format("{} gave cuBLAS status {}", function.name, status),
         status == api::kBlasOutOfMemory);
  }

  /// Destructors cannot throw, so a failure here stops the next run.
  template <typename Function, typename... Arguments>
  void clean_up(const Function& function, Arguments... arguments) noexcept {
    if (driver_.cuCtxSetCurrent.call(context_) != 0 || function.call(arguments...) != 0) {
      mark_lost();
    }
  }

  [[noreturn]] void fail(const std::string& message, bool is_out_of_memory) {
    // After a fault in a kernel, every call in the context fails.
    if (context_ != nullptr) clean_up(driver_.cuStreamSynchronize, nullptr);
    throw DeviceError(is_out_of_memory ? "device memory is exhausted: " + message : message);
  }

  api::Driver driver_;
  int device_ = 0;
  api::Handle context_ = nullptr;
  int release_;
  api::Nvrtc nvrtc_;
  api::Blas blas_;
  int architecture_ = 0;
  std::string description_;
  std::mutex blas_mutex_;
  api::Handle blas_handle_ = nullptr;
};

}  // namespace

std::shared_ptr<Machine> open_gpu() { return std::make_shared<Gpu>(); }

}  // namespace lockstep::reference::cuda
