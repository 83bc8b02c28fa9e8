// What the engines ask of a machine, and what they make of its failures.

#include <gmock/gmock.h>

#include "compiled_engine/engine.h"
#include "core/judge.h"
#include "reference_engine/cuda/context.h"
#include "reference_engine/cuda/emulator.h"
#include "reference_engine/operators/table.h"

namespace lockstep::compiled {
namespace {

namespace cuda = reference::cuda;
using core::Ending;
using core::Verdict;
using testing::HasSubstr;

constexpr std::int64_t kCapacity = 1 << 20;

class WatchedEmulator final : public cuda::Emulator {
 public:
  WatchedEmulator() : Emulator(kCapacity) {}

  void download(void* to, cuda::Address from, std::int64_t size) override {
    counts.largest_download = std::max(counts.largest_download, size);
    Emulator::download(to, from, size);
  }
  void launch(cuda::Kernel kernel, cuda::Grid grid, const void* parameter) override {
    if (++counts.launches == counts.failing_launch) throw cuda::DeviceError("a planted error");
    Emulator::launch(kernel, grid, parameter);
  }
  void multiply(const cuda::Gemm& gemm) override {
    ++counts.products;
    Emulator::multiply(gemm);
  }

  struct {
    std::int64_t largest_download = 0;
    int launches = 0, products = 0, builds = 0, failing_launch = 0;
  } counts;

 private:
  cuda::Kernel build(const cuda::KernelSource& source) override {
    ++counts.builds;
    return Emulator::build(source);
  }
};

class CudaTraffic : public testing::Test {
 protected:
  /// Variables that start with `_` are not observed, and so not fetched.
  static std::vector<core::Observation> run(core::Target& target, const std::string& body,
                                            int ranks = 0) {
    machine->counts = {.failing_launch = machine->counts.failing_launch};
    return target.run({.source = "import torch\n" + body, .ranks = ranks});
  }
  void TearDown() override { machine->counts = {}; }

  static inline const auto machine = std::make_shared<WatchedEmulator>();
  std::shared_ptr<core::Target> eager_ =
      reference::make_target("reference", {}, {reference::Device::kCuda, machine});
  std::shared_ptr<core::Target> compiled_ =
      make_target(Fault::kNone, {reference::Device::kCuda, machine});
};

constexpr const char* kDistributed = R"(
from torch.distributed.tensor import Replicate, Shard, distribute_tensor, init_device_mesh
def _f(x):
    return (x.t() @ x).redistribute(placements=[Replicate()]).to_local() + x.full_tensor()
_whole = torch.arange(25.0, device=DEVICE).reshape(5, 5)
_out = torch.compile(_f)(distribute_tensor(_whole, init_device_mesh(DEVICE, (2,)), [Shard(0)]))
assert _out.is_cuda and (_out == _whole.t() @ _whole + _whole).all()
)";

TEST_F(CudaTraffic, AChainIsOneLaunchWhenCompiledAndItsKernelIsCached) {
  const auto chain = [](int size) {
    return fmt::format(
        "_y = torch.compile(lambda x: (x * {0} + 1).relu().sum())("
        "torch.ones({0}, device=DEVICE))",
        size);
  };
  run(*eager_, chain(5));
  EXPECT_EQ(machine->counts.launches, 1 + 4);
  run(*compiled_, chain(5));
  EXPECT_EQ(machine->counts.launches, 1 + 1);
  EXPECT_EQ(machine->counts.builds, 1);
  run(*compiled_, chain(700));
  EXPECT_EQ(machine->counts.launches, 1 + 1);
  EXPECT_EQ(machine->counts.builds, 0);
}

TEST_F(CudaTraffic, ShardsAndCollectivesStayOnTheDevice) {
  for (const auto& target : {eager_, compiled_}) {
    for (const core::Observation& rank : run(*target, kDistributed, 2)) {
      EXPECT_EQ(rank.ending, Ending::kCompleted) << rank.failure.message;
    }
    EXPECT_EQ(machine->counts.products, 4);
    EXPECT_LE(machine->counts.largest_download, sizeof(cuda::kernel::Problem));
  }
}

TEST_F(CudaTraffic, AnOperatorWithoutAKernelIsRefused) {
  cuda::Context gpu(*machine);
  reference::Runtime runtime({.gpu = &gpu});
  const Tensor x =
      runtime.from_elements({1}, reference::DType::kFloat32, {1.0}, reference::Device::kCuda);
  for (const char* model : {"exp", "clone"}) {
    reference::Operator novel = reference::operator_named(model);
    novel.name = novel.schema.name = "novel";
    novel.functional = &novel;
    try {
      runtime.call(novel, {x});
      ADD_FAILURE() << "a new operator like " << model << " ran";
    } catch (const reference::TensorError& error) {
      EXPECT_EQ(error.kind(), reference::ErrorKind::kUnsupported);
      EXPECT_STREQ(error.what(), "novel on cuda");
    }
  }
}

TEST_F(CudaTraffic, ExhaustedMemoryCostsOneCaseAndIsAllGivenBack) {
  const auto ones = [](std::int64_t bytes) {
    return core::Case{.program = {fmt::format(R"(import torch
try:
    x = torch.compile(lambda: torch.ones({}, device=DEVICE))()
except Exception:
    pass
)",
                                              bytes / 4)}};
  };
  const auto host = reference::make_target();
  const core::Result on_target = core::judge(ones(2 * kCapacity), *host, *compiled_);
  ASSERT_EQ(on_target.verdict, Verdict::kDiverges);
  EXPECT_EQ(on_target.severity, core::Severity::kCrash);
  EXPECT_THAT(on_target.divergences[0].message, HasSubstr("device memory is exhausted"));
  const core::Result on_baseline = core::judge(ones(2 * kCapacity), *eager_, *compiled_);
  EXPECT_EQ(on_baseline.verdict, Verdict::kInvalid);
  EXPECT_THAT(on_baseline.reason, HasSubstr("device memory is exhausted"));
  EXPECT_EQ(core::judge(ones(kCapacity - 4), *eager_, *compiled_).verdict, Verdict::kConforms);
}

TEST_F(CudaTraffic, AnErrorInAnyLaunchEndsOneRankClearlyAndLeaksNothing) {
  run(*compiled_, kDistributed, 2);
  const int launches = machine->counts.launches;
  ASSERT_GT(launches, 10);
  for (int failing = 1; failing <= launches; ++failing) {
    machine->counts.failing_launch = failing;
    const std::vector<core::Observation> ranks = run(*compiled_, kDistributed, 2);
    ASSERT_EQ(std::ranges::count(ranks, Ending::kCrashed, &core::Observation::ending), 1);
    EXPECT_EQ(
        std::ranges::find(ranks, Ending::kCrashed, &core::Observation::ending)->failure.message,
        "met a CUDA error: a planted error");
  }
  EXPECT_NO_THROW(machine->release(machine->allocate(kCapacity)));
}

}  // namespace
}  // namespace lockstep::compiled
