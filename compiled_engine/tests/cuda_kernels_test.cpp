// Both engines on `cuda`, against the reference on the CPU. The kernels run emulated, and NVRTC
// builds each for sm_90. With LOCKSTEP_TEST_GPU set, they run on the GPU instead.

#include <gmock/gmock.h>

#include <regex>

#include "compiled_engine/engine.h"
#include "core/judge.h"
#include "fuzz/generator/generator.h"
#include "harness/suite/discovery.h"
#include "reference_engine/cuda/emulator.h"
#include "reference_engine/cuda/gpu.h"
#include "reference_engine/cuda/kernels/arguments.h"
#include "reference_engine/cuda/nvrtc.h"
#include "reference_engine/operators/table.h"
#include "reference_engine/tests/call_generator.h"

namespace lockstep::compiled {
namespace {

namespace cuda = reference::cuda;
using core::Verdict;

class RecordingEmulator final : public cuda::Emulator {
 public:
  std::vector<cuda::KernelSource> built;

 private:
  cuda::Kernel build(const cuda::KernelSource& source) override {
    built.push_back(source);
    // The limit of older drivers and cards, which NVRTC does not hold sm_90 to.
    static const std::regex kParameters(R"(Int word\[(\d+)\])");
    if (std::smatch words; std::regex_search(source.text, words, kParameters)) {
      EXPECT_LE(std::stoi(words[1]) * 8, 4096);
    }
    return Emulator::build(source);
  }
};

/// Many fused kernels as one source, which NVRTC builds faster than each alone.
cuda::KernelSource batch_of(const std::vector<cuda::KernelSource>& kernels) {
  cuda::KernelSource batch{"batch"};
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    batch.text += fmt::format("#define fused fused{0}\nnamespace n{0} {{\n{1}}}\n#undef fused\n", i,
                              kernels[i].text);
  }
  return batch;
}

class Cuda : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    machine = std::getenv("LOCKSTEP_TEST_GPU") != nullptr ? cuda::open_gpu()
                                                          : std::make_shared<RecordingEmulator>();
    fmt::print("cuda is: {}\n", machine->description());
  }
  static void TearDownTestSuite() { machine.reset(); }

  void TearDown() override {
    auto* emulator = dynamic_cast<RecordingEmulator*>(machine.get());
    if (emulator == nullptr) return;
    std::optional<cuda::api::Nvrtc> nvrtc;
    try {
      nvrtc = cuda::api::Nvrtc{cuda::api::Library(cuda::api::toolkit_files("nvrtc", 13))};
      cuda::load_builtins(*nvrtc);
    } catch (const cuda::DeviceError& error) {
      GTEST_SKIP() << "the kernels ran emulated, but were not built for sm_90: " << error.what();
    }
    const auto build = [&](const cuda::KernelSource& source) {
      EXPECT_THAT(cuda::compile_to_cubin(*nvrtc, source, 90), testing::StartsWith("\177ELF"));
    };
    std::vector<cuda::KernelSource> fused;
    for (const cuda::KernelSource& source : std::exchange(emulator->built, {})) {
      source.name == "fused" ? fused.push_back(source) : build(source);
    }
    if (!fused.empty()) build(batch_of(fused));
    fmt::print("{} new fused kernels\n", fused.size());
  }

  /// What the host supports has to conform on the device. Returns whether it does support it.
  bool check(const core::Case& test_case, core::Target& target, const std::string& label) {
    const core::JudgeOptions options{.strict = true, .confirm = false};
    const core::Result result = core::judge(test_case, *host_, target, options);
    const bool conforms = result.verdict == Verdict::kConforms;
    if (conforms || core::judge(test_case, *host_, *host_, options).verdict == Verdict::kConforms) {
      EXPECT_TRUE(conforms) << target.info().name << ": " << label << "\n"
                            << result.reason
                            << (result.divergences.empty() ? "" : result.divergences[0].message);
    }
    return conforms;
  }

  void check_both(const std::string& program, int ranks = 0) {
    core::Case test_case{.program = {"import torch\n" + program}};
    test_case.ranks = ranks;
    EXPECT_TRUE(check(test_case, *eager_, program));
    EXPECT_TRUE(check(test_case, *compiled_, program));
  }

  static inline std::shared_ptr<cuda::Machine> machine;
  std::shared_ptr<core::Target> host_ = reference::make_target();
  std::shared_ptr<core::Target> eager_ =
      reference::make_target("reference", {}, {reference::Device::kCuda, machine});
  std::shared_ptr<core::Target> compiled_ =
      make_target(Fault::kNone, {reference::Device::kCuda, machine});
};

/// CallGenerator writes for the CPU.
std::string on_device(const std::string& text) {
  static const std::regex kCpu(R"(torch\.device\('cpu'\))");
  static const std::regex kMade(R"(torch\.tensor\(values|torch\.arange\(t\.numel\(\))");
  return std::regex_replace(std::regex_replace(text, kCpu, "DEVICE"), kMade, "$&, device=DEVICE");
}

TEST_F(Cuda, EveryOperatorAgreesWithTheHost) {
  constexpr int kCallsPerOperator = 30;
  const std::string prelude = on_device(reference::CallGenerator::prelude());
  std::uint32_t seed = 0;
  std::size_t conforming = 0;
  for (const reference::Operator& op : reference::all_operators()) {
    if (op.exposure == reference::kInternal) continue;
    reference::CallGenerator generator(op, ++seed);
    for (int i = 0; i < kCallsPerOperator; ++i) {
      const std::string call = on_device(generator.next());
      const core::Case test_case{.program = {prelude + "result = " + call + "\n"}};
      conforming += check(test_case, *eager_, call) ? 1 : 0;
      if (i == 0) check(test_case, *compiled_, call);
    }
  }
  fmt::print("{} calls conform\n", conforming);
  EXPECT_GT(conforming, seed * kCallsPerOperator * 3 / 4);
}

TEST_F(Cuda, TheSuiteConforms) {
  int conforming = 0;
  for (const core::Case& test_case : harness::discover({"cases"}).cases) {
    if (!test_case.needs.empty()) continue;
    if (check(test_case, *eager_, test_case.name) && check(test_case, *compiled_, test_case.name)) {
      ++conforming;
    }
  }
  fmt::print("{} cases conform\n", conforming);
  EXPECT_GT(conforming, 300);
}

// On PyTorch's CUDA that is an assertion in the kernel, after which nothing works.
TEST(CudaSuite, NoCaseHasAKernelFailOnItsData) {
  class Listener final : public cuda::Emulator {
   public:
    void launch(cuda::Kernel kernel, cuda::Grid grid, const void* parameter) override {
      Emulator::launch(kernel, grid, parameter);
      auto problem = cuda::kernel::Problem::kNone;
      download(&problem, static_cast<const cuda::kernel::Arguments*>(parameter)->problem,
               sizeof problem);
      heard = heard || problem != cuda::kernel::Problem::kNone;
    }
    bool heard = false;
  };
  const auto listener = std::make_shared<Listener>();
  const auto target = reference::make_target("reference", {}, {reference::Device::kCuda, listener});
  const auto fails = [&](const std::string& source, int ranks) {
    target->run({.source = source, .ranks = ranks, .watch = core::Watch::end_only()});
    return std::exchange(listener->heard, false);
  };
  ASSERT_TRUE(fails("import torch\ntorch.ones(2).cuda()[torch.tensor([7]).cuda()]", 0));
  for (const core::Case& test_case : harness::discover({"cases"}).cases)
    EXPECT_FALSE(fails(test_case.source(), test_case.ranks)) << test_case.name;
}

TEST_F(Cuda, GeneratedProgramsConform) {
  const fuzz::Policy distributed = {.features = {"dtensor"}, .ranks = {2, 3, 4, 8}};
  for (std::uint64_t index = 0; index < 1000; ++index) {
    const core::Case program =
        fuzz::generate(index % 4 == 0 ? distributed : fuzz::Policy(), index).test_case;
    EXPECT_TRUE(check(program, *eager_, program.source()));
    if (index >= 50) continue;
    EXPECT_TRUE(check(program, *compiled_, program.source()));
  }
}

TEST_F(Cuda, CallsThatAreSeldomDrawnAgreeToo) {
  check_both(R"(
out = []
for dtype in [torch.int8, torch.int64, torch.bfloat16, torch.float64]:
    a = (torch.arange(24, device=DEVICE) % 7 - 3).to(dtype).reshape(2, 3, 4)
    b = (torch.arange(40, device=DEVICE) % 5 - 1).to(dtype).reshape(2, 5, 4).transpose(1, 2)
    out += [a.bmm(b), a[0].mv(b[1, :, 2]), a[1, 0].dot(b[0, :, 1]),
            torch.addmm(b[0, 0], a[1], b[1], beta=2, alpha=-3),
            a[0].diagonal_scatter(b[0, 0, :3], 1)]
    if dtype.is_floating_point:
        out.append(torch.addmm(b[0, 0], a[1] / 0, b[1], alpha=0))
x = torch.linspace(-3, 3, 9, device=DEVICE, requires_grad=True)
torch.nn.functional.gelu(x.unfold(0, 4, 2), approximate="tanh").sum().backward()
)");
}

TEST_F(Cuda, EveryReductionOverRanksAgrees) {
  check_both(R"(
from torch.distributed.tensor import DTensor, Partial, init_device_mesh
mesh = init_device_mesh(DEVICE, (3,))
local = (torch.arange(6, device=DEVICE) + torch.distributed.get_rank() * 2) * 5 % 7
out = [DTensor.from_local(part, mesh, [Partial(kind)]).full_tensor()
       for part in (local, local * 0.5) for kind in ("sum", "avg", "max", "min")
       if kind != "avg" or part.is_floating_point()]
)",
             3);
}

TEST_F(Cuda, EveryFusedFunctionAgreesOnSpecialValues) {
  check_both(R"(
aten = torch.ops.aten
def f(x, y):
    return [x.clone(), x + y, x.add(y, alpha=3), x - y, x.sub(y, alpha=3), 2 - x,
            torch.rsub(x, 2, 3), x * y, x / y, -x, x.abs(), x.reciprocal(), x.sqrt(), x.exp(),
            x.log(), x.sin(), x.cos(), x.tanh(), x.sigmoid(), x.relu(), x.maximum(y), x.minimum(y),
            torch.where(x < 1, x, y), x == y, x != y, x < y, x <= y, x > y, x >= y,
            aten.threshold_backward(x, y, 0.5), aten.sigmoid_backward(x, y),
            aten.tanh_backward(x, y)]
values = [0.0, -0.0, 0.5, -1.5, 3.0, 0.1, float("inf"), -float("inf"), float("nan")]
out = [torch.compile(f)(torch.tensor([v for v in values for _ in values], dtype=dtype, device=DEVICE),
                        torch.tensor(values * len(values), dtype=dtype, device=DEVICE))
       for dtype in (torch.float32, torch.float64)]
)");
}

TEST_F(Cuda, LongLanesAreSummedInChunks) {
  check_both(R"(
def f(x, bias):
    y = (x * 0.5 + bias).relu()
    return y, y.sum(1), (y * y).mean(1), y.sum(0), y.t().sum()
x = (torch.arange(9003, device=DEVICE) % 17).float().reshape(3001, 3).t()
out = torch.compile(f)(x, torch.tensor([[1.0], [-2.0], [0.25]], device=DEVICE))
)");
}

TEST_F(Cuda, ALoopWithMoreOperandsThanOneKernelCanTakeIsSplit) {
  check_both(R"(
def f(parts):
    return [part * 2 for part in parts]
whole = torch.arange(64.0, device=DEVICE).reshape(2, 2, 2, 2, 2, 2)
out = torch.compile(f)([(whole + i).permute(4, 1, 5, 0, 3, 2) for i in range(60)])
)");
}

TEST_F(Cuda, EveryHalfAndBFloat16RoundsAsOnTheHost) {
  check_both(R"(
def between(dtype):
    values = torch.arange(-32768, 32768, device=DEVICE).to(torch.int16).view(dtype).double()
    middles = (values[1:] + values[:-1]) / 2
    middles = torch.cat([values, middles, middles * 1.00001, middles * 0.99999, values * 1.0004])
    return torch.where(middles.isnan(), 0.0, middles).to(dtype).view(torch.int16)
out = between(torch.float16), between(torch.bfloat16)
)");
}

TEST_F(Cuda, IndicesMayBeNegativeRepeatedOrApart) {
  check_both(R"(
x = torch.arange(60.0, device=DEVICE).reshape(5, 3, 4)
rows = torch.tensor([-1, 0, -5, -2, -1], device=DEVICE)
mask = torch.tensor([True, False, True], device=DEVICE)
out = [x[rows], x[rows[:, None], :, rows[[0, 3]]], x[:, mask, rows[[0, 3]]], x[rows.cpu()],
       x.index_put([rows], x, accumulate=True), x.index_fill(0, rows[3:], 7)]
)");
}

TEST_F(Cuda, SortingIsStable) {
  check_both(R"(
x = (torch.arange(600, device=DEVICE) * 37 % 23).float().reshape(3, 200)
x[1, 5] = x[1, 77] = float("nan")
out = x.sort(1), x.sort(1, descending=True), x.t().sort(0)
)");
}

TEST_F(Cuda, AnOperatorThatRaisesOnItsDataWritesNothing) {
  check_both(R"(
x = torch.tensor([4, 6, 8], device=DEVICE)
raised = []
for write in [lambda: x.floor_divide_(torch.tensor([2, 0, 2], device=DEVICE)),
              lambda: x.index_put_([torch.tensor([0, 3])], torch.tensor(1))]:
    try:
        torch.compile(write)()
    except Exception as error:
        raised.append(type(error).__name__)
assert raised == ["RuntimeError", "IndexError"]
)");
}

TEST_F(Cuda, AFaultInFusionShowsInTheGeneratedKernel) {
  const core::Case test_case{.program = {R"(import torch
x = torch.ones(3, device=DEVICE)
out = torch.compile(lambda x: torch.add(x, x, alpha=3))(x)
)"}};
  const auto faulty = make_target(Fault::kFusedAlphaIgnored, {reference::Device::kCuda, machine});
  EXPECT_EQ(core::judge(test_case, *eager_, *compiled_).verdict, Verdict::kConforms);
  EXPECT_EQ(core::judge(test_case, *eager_, *faulty).verdict, Verdict::kDiverges);
}

}  // namespace
}  // namespace lockstep::compiled
