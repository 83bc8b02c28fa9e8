#include "reference_engine/cuda/nvrtc.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <filesystem>

namespace lockstep::reference::cuda {
namespace {

template <typename... Parameters, typename... Arguments>
void check(const api::Function<Parameters...>& function, Arguments... arguments) {
  if (const api::Status status = function.call(arguments...); status != 0) {
    throw DeviceError(fmt::format("{} gave NVRTC error {}", function.name, status));
  }
}

std::string log_of(const api::Nvrtc& nvrtc, api::Handle program) {
  std::size_t size = 0;
  check(nvrtc.nvrtcGetProgramLogSize, program, &size);
  std::string log(size, '\0');
  check(nvrtc.nvrtcGetProgramLog, program, log.data());
  return log.substr(0, log.find('\0'));
}

std::string cubin_of(const api::Nvrtc& nvrtc, api::Handle program, int architecture) {
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  // Division, square roots and subnormals are IEEE by default. Contraction is not.
  const std::array options = {target.c_str(), "--std=c++17", "--fmad=false"};
  const api::Status status =
      nvrtc.nvrtcCompileProgram.call(program, static_cast<int>(options.size()), options.data());
  if (status != 0) {
    throw DeviceError(fmt::format("nvrtcCompileProgram gave NVRTC error {} for sm_{}:\n{}", status,
                                  architecture, log_of(nvrtc, program)));
  }
  std::size_t size = 0;
  check(nvrtc.nvrtcGetCUBINSize, program, &size);
  std::string cubin(size, '\0');
  check(nvrtc.nvrtcGetCUBIN, program, cubin.data());
  return cubin;
}

}  // namespace

void load_builtins(const api::Nvrtc& nvrtc) {
  int major = 0;
  int minor = 0;
  check(nvrtc.nvrtcVersion, &major, &minor);
  Dl_info own{};
  if (dladdr(reinterpret_cast<void*>(nvrtc.nvrtcVersion.call), &own) == 0) return;
  const std::filesystem::path file =
      std::filesystem::path(own.dli_fname)
          .replace_filename(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));
  // If it lies elsewhere NVRTC may still find it, and otherwise says what is missing.
  dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
}

std::string compile_to_cubin(const api::Nvrtc& nvrtc, const KernelSource& source,
                             int architecture) {
  api::Handle program = nullptr;
  const std::string file = source.name + ".cu";
  check(nvrtc.nvrtcCreateProgram, &program, source.text.c_str(), file.c_str(), 0, nullptr, nullptr);
  std::string cubin;
  try {
    cubin = cubin_of(nvrtc, program, architecture);
  } catch (const DeviceError&) {
    check(nvrtc.nvrtcDestroyProgram, &program);
    throw;
  }
  check(nvrtc.nvrtcDestroyProgram, &program);
  return cubin;
}

}  // namespace lockstep::reference::cuda
