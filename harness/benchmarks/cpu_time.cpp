#include "harness/benchmarks/cpu_time.h"

#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace lockstep::harness {
namespace {

/// The CPU seconds of the descendants of a process, living or reaped by another of them.
double descendants_seconds(const std::string& process) {
  double seconds = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/" + process + "/task")) {
    std::ifstream children(thread.path() / "children");
    for (std::string child; children >> child;) {
      std::string status;
      std::getline(std::ifstream("/proc/" + child + "/stat"), status);
      std::istringstream fields(status.substr(status.rfind(')') + 1));
      std::string field;
      for (int number = 3; number <= 17 && fields >> field; ++number) {
        seconds += number >= 14 ? std::stod(field) / static_cast<double>(sysconf(_SC_CLK_TCK)) : 0;
      }
      seconds += descendants_seconds(child);
    }
  }
  return seconds;
}

}  // namespace

double cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC + descendants_seconds("self");
}

}  // namespace lockstep::harness
