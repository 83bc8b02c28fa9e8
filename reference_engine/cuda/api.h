#pragma once

#include <cstddef>
#include <string>
#include <vector>

// The part of CUDA that we call, declared here so that the project builds without the toolkit.
// tests/cuda_driver_test.cpp holds every line against NVIDIA's headers.
namespace lockstep::reference::cuda::api {

using Status = int;  // Each library's enum, in which success is 0.
using Handle = void*;
using Pointer = unsigned long long;

constexpr Status kDriverOutOfMemory = 2;
constexpr Status kBlasOutOfMemory = 3;
constexpr int kCapabilityMajor = 75;
constexpr int kCapabilityMinor = 76;
constexpr int kNotTransposed = 0;
constexpr int kPedanticMath = 2;

// X(name, parameters...). A name is the symbol that NVIDIA's header maps the plain name to: without
// `_v2`, the driver gives an old function with 32-bit pointers.
// clang-format off
#define LOCKSTEP_DRIVER_FUNCTIONS(X)                                                             \
  X(cuInit, unsigned)                                                                            \
  X(cuGetErrorName, Status, const char**)                                                        \
  X(cuDriverGetVersion, int*)                                                                    \
  X(cuDeviceGet, int*, int)                                                                      \
  X(cuDeviceGetName, char*, int, int)                                                            \
  X(cuDeviceGetAttribute, int*, int, int)                                                        \
  X(cuDevicePrimaryCtxRetain, Handle*, int)                                                      \
  X(cuDevicePrimaryCtxRelease_v2, int)                                                           \
  X(cuCtxSetCurrent, Handle)                                                                     \
  X(cuStreamSynchronize, Handle)                                                                 \
  X(cuMemAlloc_v2, Pointer*, std::size_t)                                                        \
  X(cuMemFree_v2, Pointer)                                                                       \
  X(cuMemsetD8_v2, Pointer, unsigned char, std::size_t)                                          \
  X(cuMemcpyDtoD_v2, Pointer, Pointer, std::size_t)                                              \
  X(cuMemcpyHtoD_v2, Pointer, const void*, std::size_t)                                          \
  X(cuMemcpyDtoH_v2, void*, Pointer, std::size_t)                                                \
  X(cuModuleLoadData, Handle*, const void*)                                                      \
  X(cuModuleGetFunction, Handle*, Handle, const char*)                                           \
  X(cuModuleUnload, Handle)                                                                      \
  X(cuLaunchKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    Handle, void**, void**)

#define LOCKSTEP_NVRTC_FUNCTIONS(X)                                                              \
  X(nvrtcVersion, int*, int*)                                                                    \
  X(nvrtcCreateProgram, Handle*, const char*, const char*, int, const char* const*,              \
    const char* const*)                                                                          \
  X(nvrtcDestroyProgram, Handle*)                                                                \
  X(nvrtcCompileProgram, Handle, int, const char* const*)                                        \
  X(nvrtcGetProgramLogSize, Handle, std::size_t*)                                                \
  X(nvrtcGetProgramLog, Handle, char*)                                                           \
  X(nvrtcGetCUBINSize, Handle, std::size_t*)                                                     \
  X(nvrtcGetCUBIN, Handle, char*)

#define LOCKSTEP_BLAS_FUNCTIONS(X)                                                               \
  X(cublasCreate_v2, Handle*)                                                                    \
  X(cublasDestroy_v2, Handle)                                                                    \
  X(cublasSetMathMode, Handle, int)                                                              \
  X(cublasDgemmStridedBatched, Handle, int, int, int, int, int, const double*,                   \
    const double*, int, long long, const double*, int, long long, const double*,                 \
    double*, int, long long, int)
// clang-format on

/// The first of some files that loads. It stays loaded, since CUDA's libraries have threads and
/// exit handlers of their own. Throws DeviceError, as does a missing symbol.
class Library {
 public:
  explicit Library(const std::vector<std::string>& files);
  [[nodiscard]] void* symbol(const char* name) const;

 private:
  void* handle_ = nullptr;
};

template <typename... Parameters>
struct Function {
  Function(const Library& library, const char* symbol)
      : name(symbol), call(reinterpret_cast<Status (*)(Parameters...)>(library.symbol(symbol))) {}

  const char* name;
  Status (*call)(Parameters...);
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared.
#define LOCKSTEP_MEMBER(name, ...) Function<__VA_ARGS__> name{library, #name};
struct Driver {
  Library library;
  LOCKSTEP_DRIVER_FUNCTIONS(LOCKSTEP_MEMBER)
};
struct Nvrtc {
  Library library;
  LOCKSTEP_NVRTC_FUNCTIONS(LOCKSTEP_MEMBER)
};
struct Blas {
  Library library;
  LOCKSTEP_BLAS_FUNCTIONS(LOCKSTEP_MEMBER)
};
#undef LOCKSTEP_MEMBER

/// Where to look for the toolkit's `libNAME`, from the release `newest_major` down.
std::vector<std::string> toolkit_files(const std::string& name, int newest_major);

}  // namespace lockstep::reference::cuda::api
