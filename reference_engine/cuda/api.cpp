#include "reference_engine/cuda/api.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "reference_engine/cuda/machine.h"

namespace lockstep::reference::cuda::api {
namespace {

/// Where the Python that would run PyTorch has its packages. None if there is no such Python.
std::vector<std::string> package_folders() {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed, and the variable is quoted.
  FILE* python = popen(
      R"sh("${LOCKSTEP_PYTHON:-python3}" -c 'import sys; print(*sys.path, sep="\n")' 2>/dev/null)sh",
      "re");
  if (python == nullptr) return {};
  std::vector<std::string> folders;
  for (std::array<char, 4096> line{}; std::fgets(line.data(), line.size(), python) != nullptr;) {
    const std::string_view folder = line.data();
    if (folder.starts_with('/')) folders.emplace_back(folder.substr(0, folder.find('\n')));
  }
  pclose(python);
  return folders;
}

}  // namespace

Library::Library(const std::vector<std::string>& files) {
  std::string first_error;
  for (const std::string& file : files) {
    handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
    const char* error = dlerror();
    if (first_error.empty()) first_error = error;
  }
  throw DeviceError(first_error);
}

void* Library::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw DeviceError(fmt::format("this CUDA is too old to have {}", name));
  return address;
}

std::vector<std::string> toolkit_files(const std::string& name, int newest_major) {
  constexpr int kOldestMajor = 12;
  std::vector<std::string> folders = {"", "/usr/local/cuda/lib64/"};
  if (const char* home = std::getenv("CUDA_HOME"); home != nullptr && *home != '\0') {
    folders.insert(folders.begin() + 1, std::string(home) + "/lib64/");
  }
  if (newest_major < kOldestMajor) {
    throw DeviceError(fmt::format("the driver is older than CUDA {}", kOldestMajor));
  }
  const std::vector<std::string> packages = package_folders();
  std::vector<std::string> files;
  for (int major = newest_major; major >= kOldestMajor; --major) {
    for (const std::string& folder : folders) {
      files.push_back(fmt::format("{}lib{}.so.{}", folder, name, major));
    }
    // From CUDA 13 on, NVIDIA's wheels share one folder.
    for (const std::string& folder : packages) {
      for (const std::string& wheel : {fmt::format("cu{}", major), name, "cuda_" + name})
        files.push_back(fmt::format("{}/nvidia/{}/lib/lib{}.so.{}", folder, wheel, name, major));
    }
  }
  return files;
}

}  // namespace lockstep::reference::cuda::api
