#include <algorithm>
#include <cstdio>
#include <functional>
#include <limits>

#include "compiled_engine/region.h"
#include "reference_engine/cuda/context.h"
#include "reference_engine/cuda/gpu.h"
#include "reference_engine/operators/functions.h"

// A chain of pointwise operators on the GPU: as one fused kernel, as one generated kernel for each
// operator, and on the reference's kernels. Only launches are timed, not allocation.
namespace lockstep::compiled {
namespace {

namespace cuda = reference::cuda;
using reference::op;
using reference::Runtime;
using Function = std::function<Tensor(Tensor)>;

/// Of each tensor: several times the largest L2 cache.
constexpr std::int64_t kDefaultMebibytes = 256;
constexpr int kRepeats = 5;

const std::vector<Function> kChain = {[](Tensor x) { return x * 2; },
                                      [](Tensor x) { return x + 1; },
                                      [](Tensor x) { return x * x; },
                                      [](Tensor x) { return x - 3; },
                                      [](Tensor x) { return op("relu", {x}); },
                                      [](Tensor x) { return x / 4; },
                                      [](Tensor x) { return -x; },
                                      [](Tensor x) { return op("abs", {x}); }};

Tensor whole_chain(Tensor x) {
  for (const Function& step : kChain) x = step(x);
  return x;
}

Tensor run_compiled(const Function& function, Tensor input) {
  const auto tracer = RegionTracer::start(input.runtime(), {});
  tracer->add_output(function(input));
  return tracer->finish()->run({input}, nullptr).value().front();
}

Tensor fused(Tensor x) { return run_compiled(whole_chain, x); }

Tensor unfused(Tensor x) {
  for (const Function& step : kChain) x = run_compiled(step, x);
  return x;
}

/// Prints one row, and returns the bytes of the result.
reference::Bytes measure(cuda::Machine& machine, const char* name, const Function& function,
                         std::int64_t elements) {
  constexpr std::int64_t kUnlimited = std::numeric_limits<std::int64_t>::max();
  double best = std::numeric_limits<double>::infinity();
  std::int64_t launches = 0;
  reference::Bytes result;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    cuda::Context gpu(machine);
    Runtime runtime(
        {.gpu = &gpu, .max_elements = kUnlimited, .max_bytes = kUnlimited, .max_work = kUnlimited});
    const Tensor input = runtime.call("linspace", {-4, 4, elements, {}, {}, "cuda"});
    const cuda::Context::Usage before = gpu.usage();
    const Tensor output = function(input);
    best = std::min(best, (gpu.usage().launch_time - before.launch_time).count());
    launches = gpu.usage().launches - before.launches;
    if (repeat == 0) result = output->storage->memory.buffer().download();
  }
  // Each launch reads one tensor and writes another.
  const double rate = 2.0 * sizeof(float) * static_cast<double>(elements) / best / 1e9;
  fmt::print("{:<10} {:>8} {:>10.3f} {:>12.1f} {:>12.1f}\n", name, launches, best * 1e3,
             rate * static_cast<double>(launches), rate);
  return result;
}

int compare(std::int64_t mebibytes) {
  const std::shared_ptr<cuda::Machine> machine = cuda::open_gpu();
  const std::int64_t elements = (mebibytes << 20) / std::int64_t{sizeof(float)};
  fmt::print("{}: {} operators over {} MiB of float32, best of {}\n", machine->description(),
             kChain.size(), mebibytes, kRepeats);
  fmt::print("{:<10} {:>8} {:>10} {:>12} {:>12}\n", "", "launches", "ms", "moved GB/s",
             "useful GB/s");
  const reference::Bytes expected = measure(*machine, "reference", whole_chain, elements);
  if (measure(*machine, "unfused", unfused, elements) == expected &&
      measure(*machine, "fused", fused, elements) == expected) {
    return 0;
  }
  fmt::print(stderr, "error: that result differs from the reference's\n");
  return 1;
}

}  // namespace
}  // namespace lockstep::compiled

int main(int count, char** arguments) {
  const std::int64_t mebibytes =
      count > 1 ? std::atoi(arguments[1]) : lockstep::compiled::kDefaultMebibytes;
  if (count > 2 || mebibytes <= 0) {
    fmt::print(stderr, "usage: cuda_bandwidth [MEBIBYTES]\n");
    return 2;
  }
  try {
    return lockstep::compiled::compare(mebibytes);
  } catch (const lockstep::reference::cuda::DeviceError& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 3;
  }
}
