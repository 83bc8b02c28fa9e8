#include "harness/cli/stored_files.h"

#include <algorithm>
#include <filesystem>

#include "core/files.h"
#include "core/writing.h"

namespace lockstep::harness {

namespace fs = std::filesystem;

constexpr std::string_view kSummaryName = "summary.json";

std::vector<std::string> json_files(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  if (fs::exists(path / fs::path(kSummaryName), error)) return {path / fs::path(kSummaryName)};
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    if (core::extension_of(entry.path()) == ".json") files.push_back(entry.path());
  }
  if (files.empty()) throw core::InputError({path}, "it holds no campaign and no JSON results");
  std::sort(files.begin(), files.end());
  return files;
}

void check_known_file(const std::string& file, bool is_updated) {
  if (!file.empty() && is_updated) core::check_writable(file);
  if (file.empty() || is_updated || fs::exists(file)) return;
  throw core::InputError({file},
                         "there is no such file; `run` or `fuzz` makes it with --update-known");
}

}  // namespace lockstep::harness
