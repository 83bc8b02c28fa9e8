#include "harness/suite/installed_suite.h"

#include <filesystem>

#include "core/files.h"

namespace lockstep::harness {

std::string with_suite_path(std::string argument) {
  namespace fs = std::filesystem;
  const std::string name = "@suite";
  if (argument != name && !argument.starts_with(name + "/")) return argument;
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed = (folder / LOCKSTEP_SUITE_FROM_PROGRAM).lexically_normal();
  // A build folder has the second, as a link to the source's cases.
  for (const fs::path& suite : {installed, folder / "lockstep-suite"}) {
    if (fs::is_directory(suite))
      return fs::canonical(suite).string() + argument.substr(name.size());
  }
  throw core::InputError({name}, "the suite is not installed at " + installed.string());
}

}  // namespace lockstep::harness
