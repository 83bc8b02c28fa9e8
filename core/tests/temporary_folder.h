#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "core/files.h"

namespace lockstep::core {

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "lockstep-test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] const std::string& path() const { return path_; }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const {
    std::string file = path_ + "/" + name;
    write_file(file, text);
    return file;
  }

 private:
  std::string path_;
};

}  // namespace lockstep::core
