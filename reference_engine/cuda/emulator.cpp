#include "reference_engine/cuda/emulator.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/emulation.h"
#include "reference_engine/cuda/sources.h"

namespace lockstep::reference::cuda {
namespace {

namespace fs = std::filesystem;

/// New memory holds this, so that a kernel that counts on zeros fails.
constexpr char kGarbage = 0x5a;

using Launcher = void (*)(const void* parameter, unsigned blocks, unsigned threads);

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code error;
    path_ = fs::temp_directory_path(error) / "lockstep-kernel-XXXXXX";
    if (error || mkdtemp(path_.data()) == nullptr) {
      throw DeviceError("the emulator cannot make a temporary folder");
    }
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string file(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

void run_compiler(std::vector<std::string> words, const std::string& log) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t process = 0;
  const int error = posix_spawnp(&process, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw DeviceError(fmt::format("the emulator needs a C++ compiler, and cannot start `{}`: {}",
                                  words[0], std::generic_category().message(error)));
  }
  int status = -1;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  if (status == 0) return;
  std::ostringstream text;
  text << std::ifstream(log).rdbuf();
  throw DeviceError(fmt::format("`{}` cannot build a kernel:\n{}", words[0], text.str()));
}

}  // namespace

std::string Emulator::description() const { return core::kEmulated; }

Address Emulator::allocate(std::int64_t size) {
  const std::lock_guard lock(mutex_);
  if (size > free_) {
    throw DeviceError(
        fmt::format("device memory is exhausted: {} bytes were asked for, of {}", size, free_));
  }
  std::vector<char> bytes(size, kGarbage);
  const auto address = std::bit_cast<Address>(bytes.data());
  allocations_.emplace(address, std::move(bytes));
  free_ -= size;
  return address;
}

void Emulator::release(Address address) noexcept {
  const std::lock_guard lock(mutex_);
  free_ += std::ssize(allocations_.extract(address).mapped());
}

void* Emulator::checked(Address address, std::int64_t size) {
  const std::lock_guard lock(mutex_);
  auto holder = allocations_.upper_bound(address);
  if (size > 0 && holder != allocations_.begin()) {
    auto& [start, bytes] = *--holder;
    if (address + size <= start + bytes.size()) return bytes.data() + (address - start);
  }
  throw DeviceError(fmt::format("{} bytes at {:#x} are not device memory", size, address));
}

void Emulator::zero(Address to, std::int64_t size) { std::memset(checked(to, size), 0, size); }

void Emulator::copy(Address to, Address from, std::int64_t size) {
  std::memcpy(checked(to, size), checked(from, size), size);
}

void Emulator::upload(Address to, const void* from, std::int64_t size) {
  std::memcpy(checked(to, size), from, size);
}

void Emulator::download(void* to, Address from, std::int64_t size) {
  std::memcpy(to, checked(from, size), size);
}

void Emulator::launch(Kernel kernel, Grid grid, const void* parameter) {
  if (grid.blocks == 0 || grid.threads == 0) throw DeviceError("a launch without threads");
  reinterpret_cast<Launcher>(kernel.function)(parameter, grid.blocks, grid.threads);
}

void Emulator::multiply(const Gemm& gemm) {
  const auto matrices = [&](Address address, std::int64_t rows, std::int64_t columns) {
    const std::int64_t count = gemm.batches * rows * columns;
    return static_cast<double*>(checked(address, count * std::int64_t{sizeof(double)}));
  };
  const std::int64_t m = gemm.m;
  const std::int64_t n = gemm.n;
  const std::int64_t k = gemm.k;
  const double* a = matrices(gemm.a, m, k);
  const double* b = matrices(gemm.b, k, n);
  double* c = matrices(gemm.c, m, n);
  for (int batch = 0; batch < gemm.batches; ++batch, a += m * k, b += k * n) {
    for (std::int64_t column = 0; column < n; ++column) {
      for (std::int64_t row = 0; row < m; ++row, ++c) {
        *c = 0;
        for (std::int64_t i = 0; i < k; ++i) *c += a[row + (i * m)] * b[i + (column * k)];
      }
    }
  }
}

Kernel Emulator::build(const KernelSource& source) {
  const TemporaryFolder folder;
  const std::string input = folder.file("kernel.cpp");
  const std::string output = folder.file("kernel.so");
  std::ofstream(input) << kernel_file("host_shim.cu") << source.text
                       << fmt::format(R"(
extern "C" __attribute__((visibility("default")))
void emulate(const void* parameter, unsigned blocks, unsigned threads) {{
  run_grid({}, parameter, blocks, threads);
}}
)",
                                      source.name);
  const char* compiler = std::getenv("CXX");
  // Without libraries it links faster, and finds the maths functions in this process.
  run_compiler({compiler != nullptr && *compiler != '\0' ? compiler : "c++", "-std=c++17", "-w",
                "-pipe", "-ffp-contract=off", "-fvisibility=hidden", "-fPIC", "-shared",
                "-nostdlib", input, "-o", output},
               folder.file("log"));
  void* module = dlopen(output.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module == nullptr ? nullptr : dlsym(module, "emulate");
  if (entry == nullptr) throw DeviceError(dlerror());
  return {module, entry};
}

void Emulator::unload(Kernel kernel) noexcept { dlclose(kernel.module); }

}  // namespace lockstep::reference::cuda
