#include "reference_engine/cuda/api.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>

#include "reference_engine/cuda/machine.h"

namespace lockstep::reference::cuda::api {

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
  std::vector<std::string> files;
  for (int major = newest_major; major >= kOldestMajor; --major) {
    for (const std::string& folder : folders) {
      files.push_back(fmt::format("{}lib{}.so.{}", folder, name, major));
    }
  }
  return files;
}

}  // namespace lockstep::reference::cuda::api
