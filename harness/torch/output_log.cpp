#include "harness/torch/output_log.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <string>

#include "core/text.h"
#include "harness/system/terminal.h"
#include "reports/escape.h"

namespace lockstep::harness {
namespace {

constexpr std::size_t kMostLogBytes = std::size_t{4} << 20;
constexpr std::string_view kSuffix = ".log";

int create_log() {
  std::error_code ignored;
  std::string path =
      std::filesystem::temp_directory_path(ignored) / fmt::format("lockstep.XXXXXX{}", kSuffix);
  const int log = mkostemps(path.data(), kSuffix.size(), O_CLOEXEC);
  print_error(log < 0 ? "cannot make a log for the output of failed processes in " + path
                      : "the output of failed processes is in " + path);
  return log;
}

}  // namespace

void log_output(std::string_view heading, std::string_view output) {
  if (core::trim(output).empty()) return;
  static std::mutex mutex;
  static std::size_t written = 0;
  const std::lock_guard lock(mutex);
  static const int log = create_log();
  if (log < 0 || written > kMostLogBytes) return;
  std::string entry = reports::visible(fmt::format("== {}\n{}\n\n", heading, core::trim(output)));
  written += entry.size();
  if (written > kMostLogBytes) entry = "== the log is full, and later output is dropped\n";
  if (write(log, entry.data(), entry.size()) != std::ssize(entry)) written = kMostLogBytes + 1;
}

}  // namespace lockstep::harness
