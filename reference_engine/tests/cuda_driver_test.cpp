// Our use of CUDA's libraries, against NVIDIA's headers and against mock_cuda.cpp.
#if __has_include(<cuda.h>)
#include <cublas_v2.h>
#include <cuda.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nvrtc.h>
#include <unistd.h>

#include <filesystem>

#include "reference_engine/cuda/api.h"
#include "reference_engine/cuda/gpu.h"
#include "reference_engine/cuda/nvrtc.h"
#include "reference_engine/target.h"

namespace lockstep::reference::cuda::api {
namespace {

using core::Ending;
using testing::HasSubstr;

/// How we declare one of NVIDIA's types: an enum as an int, and a handle as a pointer to void.
template <typename T>
struct Ours {
  static_assert(!std::is_enum_v<T> || sizeof(T) == sizeof(int));
  using Type = std::conditional_t<std::is_enum_v<T>, int, T>;
};
template <typename T>
struct Ours<T*> {
  using Type = std::conditional_t<std::is_class_v<T>, void*, T*>;
};
template <typename T>
  requires std::is_class_v<T>
struct Ours<T**> {
  using Type = void**;
};
template <typename Result, typename... Parameters>
struct Ours<Result(Parameters...)> {
  using Type = typename Ours<Result>::Type(typename Ours<Parameters>::Type...);
};

#define LOCKSTEP_CHECK(name, ...) \
  static_assert(std::is_same_v<Ours<decltype(name)>::Type, Status(__VA_ARGS__)>, #name);
LOCKSTEP_DRIVER_FUNCTIONS(LOCKSTEP_CHECK)
LOCKSTEP_NVRTC_FUNCTIONS(LOCKSTEP_CHECK)
LOCKSTEP_BLAS_FUNCTIONS(LOCKSTEP_CHECK)

static_assert(kDriverOutOfMemory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(kBlasOutOfMemory == CUBLAS_STATUS_ALLOC_FAILED);
static_assert(kCapabilityMajor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(kCapabilityMinor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(kNotTransposed == CUBLAS_OP_N);
static_assert(kPedanticMath == CUBLAS_PEDANTIC_MATH);

// Its ranks are threads, and no two sizes of its product are equal.
const core::Request kProducts = {.source = R"(import torch
a = torch.arange(24.0).reshape(2, 3, 4) + torch.distributed.get_rank()
b = torch.arange(40.0).reshape(2, 4, 5)
assert torch.equal((a.cuda() @ b.cuda()).cpu(), a @ b)
assert torch.zeros(0, device=DEVICE).sum().item() == 0
)",
                                 .ranks = 3};

class MockGpu : public testing::Test {
 protected:
  void expect_products_to_work() {
    for (const core::Observation& rank : target_->run(kProducts)) {
      EXPECT_EQ(rank.ending, Ending::kCompleted) << rank.failure.message;
    }
  }

  std::shared_ptr<Machine> gpu_ = open_gpu();
  std::shared_ptr<core::Target> target_ = make_target("reference", {}, {Device::kCuda, gpu_});
};

TEST_F(MockGpu, ResultsNameTheCard) {
  EXPECT_EQ(target_->info().instruction_set, "mock, not a GPU (sm_90)");
}

TEST_F(MockGpu, EachThreadGetsTheContextAndProductsAreColumnMajor) { expect_products_to_work(); }

TEST_F(MockGpu, ExhaustedMemoryIsNamed) {
  EXPECT_THAT([&] { gpu_->allocate(std::int64_t{1} << 40); },
              testing::ThrowsMessage<DeviceError>(
                  "device memory is exhausted: cuMemAlloc_v2 gave CUDA_ERROR_OUT_OF_MEMORY"));
  expect_products_to_work();
}

// In a process of its own, which the fault spoils.
TEST_F(MockGpu, AFaultInAKernelIsReportedAndNoLaterRunPassesForOne) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto fault = [&] {
    reinterpret_cast<void (*)()>(Library({"libcuda.so.1"}).symbol("mock_fault_next_launch"))();
    const core::Observation run = target_->run(kProducts)[0];
    fmt::print(stderr, "line {}: {}; ", run.failure.line, run.failure.message);
    try {
      target_->run(kProducts);
    } catch (const core::TargetError& error) {
      fmt::print(stderr, "{}", error.what());
    }
    std::_Exit(run.ending == Ending::kCrashed ? 0 : 1);
  };
  EXPECT_EXIT(fault(), testing::ExitedWithCode(0),
              "line 4: .*CUDA_ERROR_ILLEGAL_ADDRESS; .*only in a new process");
}

TEST(Toolkit, IsFoundAmongPythonsPackages) {
  namespace fs = std::filesystem;
  const fs::path packages = fs::path(testing::TempDir()) / fmt::format("packages {}", getpid());
  setenv("PYTHONPATH", packages.c_str(), 1);
  for (const auto& [name, file] :
       {std::pair("new", "cu13/lib/libnew.so.13"), {"old", "cuda_old/lib/libold.so.12"}}) {
    EXPECT_THROW(Library(toolkit_files(name, 13)), DeviceError);
    fs::create_directories((packages / "nvidia" / file).parent_path());
    fs::create_symlink(LOCKSTEP_CUDA_LIBRARIES "/stubs/libcuda.so", packages / "nvidia" / file);
    EXPECT_NO_THROW(Library(toolkit_files(name, 13))) << file;
    fs::remove_all(packages);
  }
  unsetenv("PYTHONPATH");
}

TEST(Toolkit, HasEverySymbolThatWeLoad) {
  const std::string folder = LOCKSTEP_CUDA_LIBRARIES;
  EXPECT_NO_THROW(Driver{Library({folder + "/stubs/libcuda.so"})});
  EXPECT_NO_THROW(Nvrtc{Library({folder + "/libnvrtc.so"})});
  EXPECT_NO_THROW(Blas{Library({folder + "/libcublas.so"})});
}

TEST(Toolkit, NvrtcNeedsNoSearchForItsBuiltins) {
  const std::string folder = LOCKSTEP_CUDA_LIBRARIES;
  load_builtins(Nvrtc{Library({folder + "/libnvrtc.so"})});
  EXPECT_NE(dlopen((folder + "/libnvrtc-builtins.so").c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr);
}

}  // namespace
}  // namespace lockstep::reference::cuda::api
#endif
