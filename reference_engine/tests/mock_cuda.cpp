// The driver, NVRTC and cuBLAS as one library over the emulator, so that cuda/gpu.cpp can run
// without a GPU. NVIDIA's headers give it its symbols and constants, and it rejects what their
// documentation forbids. Its "machine code" is the source.
#if __has_include(<cuda.h>)
#include <cublas_v2.h>
#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstring>
#include <deque>

#include "reference_engine/cuda/emulator.h"

namespace {

namespace cuda = lockstep::reference::cuda;

struct Card {
  cuda::Emulator emulator{std::int64_t{1} << 30};
  std::atomic<int> references = 0;
  std::atomic<bool> has_faulted = false;
  std::atomic<bool> faults_next_launch = false;
  std::mutex mutex;
  std::deque<cuda::Kernel> functions;
} card;

thread_local CUcontext current = nullptr;

template <typename Action>
CUresult in_context(Action action, CUresult failure = CUDA_ERROR_INVALID_VALUE) {
  if (current == nullptr || card.references == 0) return CUDA_ERROR_INVALID_CONTEXT;
  if (card.has_faulted) return CUDA_ERROR_ILLEGAL_ADDRESS;
  try {
    action();
  } catch (const cuda::DeviceError&) {
    return failure;
  }
  return CUDA_SUCCESS;
}

cublasStatus_t in_blas(CUresult result) {
  return result == CUDA_SUCCESS ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

std::string& text_of(void* handle) { return *static_cast<std::string*>(handle); }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the headers name these.
extern "C" {

/// As an illegal address does: the launch succeeds, and all later calls fail.
void mock_fault_next_launch() { card.faults_next_launch = true; }

CUresult cuInit(unsigned flags) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible != nullptr && *visible == '\0') return CUDA_ERROR_NO_DEVICE;
  return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_NO_DEVICE         ? "CUDA_ERROR_NO_DEVICE"
          : error == CUDA_ERROR_OUT_OF_MEMORY   ? "CUDA_ERROR_OUT_OF_MEMORY"
          : error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                                : nullptr;
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int* version) {
  *version = 13000;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int length, CUdevice) {
  std::strncpy(name, "mock, not a GPU", length);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) {
  ++card.references;
  *context = reinterpret_cast<CUcontext>(&card);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice) {
  return --card.references >= 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream) {
  return in_context([] {});
}

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size) {
  if (size == 0) return CUDA_ERROR_INVALID_VALUE;
  return in_context([&] { *pointer = card.emulator.allocate(size); }, CUDA_ERROR_OUT_OF_MEMORY);
}

CUresult cuMemFree(CUdeviceptr pointer) {
  return in_context([&] { card.emulator.release(pointer); });
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t size) {
  if (value != 0) return CUDA_ERROR_NOT_SUPPORTED;
  return in_context([&] { card.emulator.zero(to, size); });
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return in_context([&] { card.emulator.copy(to, from, size); });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  return in_context([&] { card.emulator.upload(to, from, size); });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  return in_context([&] { card.emulator.download(to, from, size); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return in_context([&] {
    *module = reinterpret_cast<CUmodule>(new std::string(static_cast<const char*>(image)));
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return in_context([&] {
    const cuda::Kernel kernel = card.emulator.load({name, text_of(module)});
    const std::lock_guard lock(card.mutex);
    *function = reinterpret_cast<CUfunction>(&card.functions.emplace_back(kernel));
  });
}

CUresult cuModuleUnload(CUmodule module) {
  delete &text_of(module);
  return in_context([] {});
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned grid_y, unsigned grid_z,
                        unsigned threads, unsigned block_y, unsigned block_z, unsigned shared,
                        CUstream stream, void** parameters, void** extra) {
  if (grid_y * grid_z * block_y * block_z != 1 || threads > 1024 || shared != 0 ||
      stream != nullptr || extra != nullptr) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  return in_context([&] {
    card.emulator.launch(*reinterpret_cast<cuda::Kernel*>(function), {blocks, threads},
                         parameters[0]);
    if (card.faults_next_launch.exchange(false)) card.has_faulted = true;
  });
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = 13;
  *minor = 0;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char*, int,
                               const char* const*, const char* const*) {
  *program = reinterpret_cast<nvrtcProgram>(new std::string(source));
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  delete &text_of(*program);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram, int count, const char* const* options) {
  const bool fits_card =
      std::count(options, options + count, std::string_view("--gpu-architecture=sm_90")) == 1;
  return fits_card ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_OPTION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram, size_t* size) {
  *size = 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram, char* log) {
  *log = '\0';
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  *size = text_of(program).size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) {
  std::memcpy(cubin, text_of(program).c_str(), text_of(program).size() + 1);
  return NVRTC_SUCCESS;
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return in_blas(in_context(
      [&] { *handle = reinterpret_cast<cublasHandle_t>(new cublasMath_t(CUBLAS_DEFAULT_MATH)); }));
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  delete reinterpret_cast<cublasMath_t*>(handle);
  return in_blas(in_context([] {}));
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  *reinterpret_cast<cublasMath_t*>(handle) = mode;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t handle, cublasOperation_t op_a,
                                         cublasOperation_t op_b, int m, int n, int k,
                                         const double* alpha, const double* a, int lda,
                                         long long stride_a, const double* b, int ldb,
                                         long long stride_b, const double* beta, double* c, int ldc,
                                         long long stride_c, int batches) {
  if (lda < m || ldb < k || ldc < m) return CUBLAS_STATUS_INVALID_VALUE;
  if (op_a != CUBLAS_OP_N || op_b != CUBLAS_OP_N || *beta != 0 ||
      *reinterpret_cast<cublasMath_t*>(handle) != CUBLAS_PEDANTIC_MATH) {
    return CUBLAS_STATUS_NOT_SUPPORTED;
  }
  return in_blas(in_context([&] {
    for (int batch = 0; batch < batches; ++batch, a += stride_a, b += stride_b, c += stride_c) {
      for (int i = 0; i < m * n; ++i) {
        double sum = 0;
        for (int j = 0; j < k; ++j) sum += a[(i % m) + (j * lda)] * b[j + (i / m * ldb)];
        c[(i % m) + (i / m * ldc)] = *alpha * sum;
      }
    }
  }));
}
}
// NOLINTEND(readability-identifier-naming)
#endif
