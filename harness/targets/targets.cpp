#include "harness/targets/targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <mutex>
#include <sstream>

#include "compiled_engine/engine.h"
#include "core/files.h"
#include "core/needs.h"
#include "core/text.h"
#include "harness/system/parallel.h"
#include "harness/torch/torch_target.h"
#include "reference_engine/cuda/emulator.h"
#include "reference_engine/cuda/gpu.h"
#include "reference_engine/cuda/sources.h"
#include "reference_engine/target.h"

namespace lockstep::harness {
namespace {

namespace cuda = reference::cuda;

constexpr std::string_view kEmulatedCuda = "emulated-cuda";
constexpr std::array<std::string_view, 5> kDevices = {"cpu", "cuda", kEmulatedCuda, "lazy", "xla"};

bool is_torch(const std::string& name) { return declaration_of(name).needs_python(); }

bool is_device(std::string_view name) {
  return std::find(kDevices.begin(), kDevices.end(), name) != kDevices.end();
}

/// `names` has commas between them.
compiled::Faults planted_faults(const std::string& names) {
  compiled::Faults faults;
  std::istringstream stream(names);
  for (std::string name; std::getline(stream, name, ',');) {
    const auto fault = compiled::fault_named(name);
    if (!fault)
      throw core::InputError({},
                             fmt::format("there is no fault `{}`; see `lockstep faults`", name));
    faults.add(*fault);
  }
  return faults;
}

std::string default_python() {
  const char* python = std::getenv("LOCKSTEP_PYTHON");
  return python != nullptr && *python != '\0' ? python : "python3";
}

std::string chosen_device(const TargetOptions& options) {
  if (options.device.empty())
    return compiled::needs_lazy_device(planted_faults(options.fault)) ? "lazy" : "cpu";
  if (is_device(options.device)) return options.device;
  throw core::InputError({}, fmt::format("there is no device `{}`; did you mean `{}`?",
                                         options.device, core::nearest(options.device, kDevices)));
}

/// Targets share a machine while any uses it, with its kernels and the card's one context.
std::shared_ptr<cuda::Machine> shared_machine(bool is_emulated) {
  static std::mutex mutex;
  static std::array<std::weak_ptr<cuda::Machine>, 2> open;
  const std::lock_guard lock(mutex);
  std::weak_ptr<cuda::Machine>& known = open[is_emulated ? 1 : 0];
  if (auto machine = known.lock()) return machine;
  const auto machine = is_emulated ? std::make_shared<cuda::Emulator>() : cuda::open_gpu();
  // A machine that cannot build kernels would otherwise fail every case.
  const cuda::Machine::Lease lease = machine->lease();
  machine->load(cuda::source_of(cuda::KernelId::kPointwise));
  known = machine;
  return machine;
}

reference::TargetDevice cuda_device(const TargetSpec& spec) {
  const bool is_emulated = spec.device == kEmulatedCuda;
  try {
    return {reference::Device::kCuda, shared_machine(is_emulated)};
  } catch (const cuda::DeviceError& error) {
    throw core::TargetError(fmt::format(
        "`{}` cannot use --device {}: {}\n{}", spec.name, spec.device, error.what(),
        is_emulated
            ? "Install g++, or name a compiler in CXX."
            : "It needs an NVIDIA GPU with its driver, and NVRTC and cuBLAS of CUDA 12 or later.\n"
              "--device emulated-cuda runs the same kernels on the host."));
  }
}

reference::TargetDevice engine_device(const TargetSpec& spec) {
  if (spec.device == "cuda" || spec.device == kEmulatedCuda) return cuda_device(spec);
  if (spec.device == "cpu" || spec.device == "lazy") return {*reference::device_named(spec.device)};
  throw core::TargetError(fmt::format("the `{}` engine has no device {}", spec.name, spec.device));
}

PairSpec pair_for(const std::string& name, const std::string& python,
                  const TargetOptions& options) {
  if (options.against == kAgainstWhole) {
    TargetSpec engine{name, is_torch(name) ? python : "", chosen_device(options), options.fault};
    PairSpec sides{engine, engine};
    sides.baseline.whole_check = WholeCheck::kBaseline;
    sides.target.whole_check = WholeCheck::kTarget;
    return sides;
  }
  std::string against = options.against;
  if (against.empty()) against = name == "compiled" ? "reference" : "torch";
  // An eager target is there to check its device; lazy and xla are compilers in themselves.
  const std::string device = chosen_device(options);
  const bool is_held_against_cpu = device == "lazy" || device == "xla" || device == kEmulatedCuda ||
                                   (name == "torch" && options.against.empty());
  // Our engines take their random numbers from the CPU's generator on every device.
  const bool draws_on_cpu = !is_torch(name) || !is_torch(against) || is_held_against_cpu;
  const auto side = [&](const std::string& target, const std::string& place, std::string fault) {
    return TargetSpec{target, is_torch(target) ? python : "", place, std::move(fault),
                      draws_on_cpu && place != "cpu"};
  };
  return {side(against, is_held_against_cpu ? "cpu" : device, ""),
          side(name, device, options.fault)};
}

/// Importing a user's back end may change what eager does, so its baseline starts apart.
bool can_share_process(const PairSpec& pair) {
  TargetSpec eager = pair.target;
  eager.name = "torch";
  const Declaration declared = declaration_of(pair.target.name);
  return pair.baseline == eager && declared.kind == Declaration::Kind::kBackEnd &&
         !declared.is_users;
}

}  // namespace

int TargetOptions::job_count() const { return jobs > 0 ? jobs : available_cores(); }

std::vector<PairSpec> plan_pairs(const TargetOptions& options) {
  const auto or_default = [](const std::vector<std::string>& given, const std::string& fallback) {
    return given.empty() ? std::vector{fallback} : given;
  };
  const std::vector<std::string> names = or_default(options.targets, "compiled");
  if (!options.fault.empty() && std::count(names.begin(), names.end(), "compiled") == 0) {
    throw core::InputError({}, "--fault plants a fault in the target `compiled` alone");
  }
  planted_faults(options.fault);
  std::vector<PairSpec> pairs;
  for (const std::string& python : or_default(options.pythons, default_python())) {
    for (const std::string& name : names) {
      const PairSpec pair = pair_for(name, python, options);
      if (std::none_of(pairs.begin(), pairs.end(), [&](const PairSpec& other) {
            return other.baseline == pair.baseline && other.target == pair.target;
          })) {
        pairs.push_back(pair);
      }
    }
  }
  return pairs;
}

std::string command_line_for(const PairSpec& pair, const TargetOptions& options) {
  std::string line = "--target " + core::shell_quoted(pair.target.name);
  const auto add = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) line += fmt::format(" {} {}", option, core::shell_quoted(value));
  };
  add("--against", options.against);
  add("--python", pair.target.python.empty() ? pair.baseline.python : pair.target.python);
  add("--device", pair.target.device == "cpu" ? "" : pair.target.device);
  add("--fault", pair.target.name == "compiled" ? pair.target.fault : "");
  return options.judge.strict ? line + " --strict" : line;
}

std::string replay_options_for(const PairSpec& pair, const TargetOptions& options) {
  const TargetOptions usual;
  std::string line = command_line_for(pair, options);
  if (options.judge.timeout_seconds != usual.judge.timeout_seconds)
    line += fmt::format(" --timeout {}", options.judge.timeout_seconds);
  if (options.judge.avoids_forks) line += " --no-fork";
  if (options.memory_mib != usual.memory_mib)
    line += fmt::format(" --memory {}", options.memory_mib);
  return line;
}

void Workload::add(const core::Case& test_case) {
  has_ranks |= test_case.ranks > 0;
  for (const std::string& written : test_case.needs) {
    const std::string need = core::capability_for(written);
    if (core::is_identifier(need) && !is_device(need) &&
        std::count(modules.begin(), modules.end(), need) == 0) {
      modules.push_back(need);
    }
  }
}

TargetPool::TargetPool(const TargetOptions& options, Workload workload)
    : memory_mib_(options.memory_mib), workload_(std::move(workload)) {}

std::shared_ptr<core::Target> TargetPool::find(const TargetSpec& spec) const {
  for (const auto& [started, target] : started_) {
    if (started == spec && !target.expired()) return target.lock();
  }
  return nullptr;
}

std::shared_ptr<core::Target> TargetPool::launch(const TargetSpec& spec) const {
  if (spec.whole_check != WholeCheck::kNone) {
    TargetSpec engine = spec;
    engine.whole_check = WholeCheck::kNone;
    return make_whole_check(launch(engine), spec.whole_check);
  }
  if (spec.name == "reference") return reference::make_target(spec.name, {}, engine_device(spec));
  if (spec.name == "compiled")
    return compiled::make_target(planted_faults(spec.fault), engine_device(spec));
  if (spec.device == kEmulatedCuda) {
    throw core::TargetError(fmt::format("`{}` has no device {}: only `reference` and `compiled` do",
                                        spec.name, spec.device));
  }
  if (declaration_of(spec.name).kind == Declaration::Kind::kAdapter && spec.device != "cpu")
    throw core::TargetError(fmt::format("`{}` runs on the CPU only", spec.name));
  return start_torch({.python = spec.python,
                      .name = spec.name,
                      .device = spec.device,
                      .memory_bytes = static_cast<std::size_t>(memory_mib_) << 20,
                      .draw_on_cpu = spec.draws_on_cpu,
                      .preload_distributed = workload_.has_ranks,
                      .reuse_processes = workload_.is_search,
                      .only_generated = workload_.is_generated,
                      .wanted_modules = workload_.modules});
}

Pair TargetPool::start(const PairSpec& spec) {
  Pair pair{find(spec.baseline), find(spec.target)};
  // PyTorch takes seconds to start, so the two start side by side.
  std::future<std::shared_ptr<core::Target>> baseline;
  const bool shares = can_share_process(spec);
  if (!pair.baseline && spec.baseline != spec.target && !shares) {
    baseline = std::async(std::launch::async, [&] { return launch(spec.baseline); });
  }
  if (!pair.target) {
    pair.target = launch(spec.target);
    started_.emplace_back(spec.target, pair.target);
  }
  if (!pair.baseline) {
    pair.baseline = baseline.valid() ? baseline.get()
                    : shares         ? eager_side_of(*pair.target)
                                     : pair.target;
    started_.emplace_back(spec.baseline, pair.baseline);
  }
  return pair;
}

}  // namespace lockstep::harness
